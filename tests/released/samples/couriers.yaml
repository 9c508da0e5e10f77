# Comments like this one survive `apply`.
openapi: 3.1.0
info: {title: Couriers, version: "1"}
paths:
  /parcels/{id}:
    get:
      operationId: getParcel
      description: Tracks a parcel on its way to the customer.
      parameters:
        - {name: id, in: path, required: true, description: The parcel's number., schema: {type: string}}
  /pickups:
    post:
      operationId: bookPickup
      description: Books a courier to collect an order.
