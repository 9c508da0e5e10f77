- id: open-orders
  prompt: list my open orders
  expected: [list_orders]
  any_of: [get_order, shop/list_orders]
  never: [delete_order]
  outranks: [[list_orders, list_customers]]
  top: 3
  queries: [list orders, "orders, open"]
  tags: [smoke, orders]
  core: [list_customers]
  results: {"list_orders":{"orders":["A-17"]}}
- id: money-back
  prompt: give the customer their money back
  expected: [refund]
  top: 2
- id: plants
  prompt: search plants with red leaves
  expected: [search_plants]
- id: cancel
  prompt: delete the order for Café Grün
  expected: [delete_order]
- id: formula
  prompt: "=send the \"receipt\", please"
  expected: []
  any_of: [send_receipt]
- id: chat
  prompt: good morning
  expected: []
