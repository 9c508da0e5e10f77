"""Checks the user's own files against pydantic models, and words the mistakes for people."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from toolsift.errors import ReadError
from toolsift.text.wording import shortened

_MOST_MISTAKES = 5


class StrictModel(BaseModel):
    """The base of every model that is read from a file: immutable, and an unknown field is an error."""

    # Deferred, so that a run pays only for the validators that it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


M = TypeVar("M", bound=BaseModel)


def validated(model: type[M], data: object) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        mistakes = [_message(model, details) for details in error.errors()[:_MOST_MISTAKES]]
        raise ReadError(" ".join(mistakes)) from error


def _message(model: type[BaseModel], details: ErrorDetails) -> str:
    location = [step for step in details["loc"] if step != "[key]"]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location).lstrip(".")
    match details["type"]:
        case "missing":
            return f"{place} is missing."
        case "extra_forbidden":
            return f"{place} is not a known field. Use one of: {', '.join(_fields_at(model, location[:-1]))}."
        case "value_error":
            return f"{place}: {details['ctx']['error']}".removeprefix(": ")
        case "model_type" | "dict_type":
            wanted = "should be an object with named fields"
        case _:
            wanted = details["msg"].removeprefix("Input ").removeprefix("String ")
    return f"{place or 'it'} {wanted}, not {shortened(repr(details['input']), 40)}."


def _fields_at(model: type[BaseModel], location: list[int | str]) -> list[str]:
    for step in location:
        if isinstance(step, str) and step in model.model_fields:
            model = _model_within(model.model_fields[step].annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_within(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_within, getattr(annotation, "__args__", ()))), None)
