"""The rule about schemas that no value can satisfy. It knows the usual slips, and is silent where it is not sure."""

from collections.abc import Iterator
from typing import Any

from toolsift.catalogue.schema import (
    forms_of,
    label_of,
    listed,
    path_of,
    properties_of,
    required_of,
)
from toolsift.catalogue.tool import Pointer, Schema, Tool
from toolsift.io.json_text import compact
from toolsift.lint.rule import ToolRule, Violation
from toolsift.lint.rules.examples import ORDER_NUMBER, order_tool
from toolsift.text.wording import quoted, shortened

_TYPES = frozenset(("string", "integer", "number", "boolean", "array", "object", "null"))
_TYPES_OF_VALUES = {str: "string", int: "integer", bool: "boolean", list: "array", dict: "object", type(None): "null"}
_RANGES = {"string": ("minLength", "maxLength"), "array": ("minItems", "maxItems")}
_RANGES["object"] = "minProperties", "maxProperties"
# A schema with none of these allows some value.
_NARROWING = frozenset(
    {"enum", "const", "not", "allOf", "anyOf", "oneOf", "$ref", "required", "items"}
    | {"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}
)
_DEEPEST = 30
_MOST_SCHEMAS = 5000

# Where, and a clause that follows the name of that place.
_Contradiction = tuple[Pointer, str]


def _types_allowed(forms: list[Schema]) -> frozenset[str]:
    """Here "number" stands for those that are not whole. A type that is misspelt has its own rule."""
    allowed = _TYPES
    for form in forms:
        kind = form.get("type")
        names = {str(each) for each in (kind if isinstance(kind, list) else [kind])}
        if names and names <= _TYPES:
            allowed &= names | {"integer" for name in names if name == "number"}
            allowed |= {"null"} if form.get("nullable") is True else set()
    return allowed


def _type_of(value: Any) -> str:
    if isinstance(value, float):
        return "integer" if value.is_integer() else "number"
    return _TYPES_OF_VALUES[type(value)]


def _numbers(forms: list[Schema], keyword: str) -> list[float]:
    return [form[keyword] for form in forms if type(form.get(keyword)) in (int, float)]


def _empty_range(forms: list[Schema], kind: str) -> str:
    is_number = kind in ("integer", "number")
    pairs = [("minimum", "maximum")] if is_number else [_RANGES[kind]] if kind in _RANGES else []
    if is_number:
        pairs += [("exclusiveMinimum", "maximum"), ("minimum", "exclusiveMaximum")]
        pairs.append(("exclusiveMinimum", "exclusiveMaximum"))
    for lower, upper in pairs:
        if (lows := _numbers(forms, lower)) and (highs := _numbers(forms, upper)):
            low, high = max(lows), min(highs)
            if low > high or (low == high and "exclusive" in lower + upper):
                return f"has {lower} {low} and {upper} {high}"
    return ""


class _Checker:
    """Looks for contradictions in the parts of one input schema."""

    def __init__(self, root: Schema) -> None:
        self._root = root
        self._schemas_left = _MOST_SCHEMAS

    def contradiction(self, schema: Any, place: Pointer, depth: int = 0) -> _Contradiction | None:
        self._schemas_left -= 1
        if schema is False:
            return place, "allows no value"
        if not isinstance(schema, dict) or _NARROWING.isdisjoint(schema) or depth > _DEEPEST or self._schemas_left < 0:
            return None
        forms = forms_of(schema, self._root, combiners=("allOf",))
        types = _types_allowed(forms)
        if clause := _fault_in_values(forms, types):
            return place, clause
        for form in forms:
            for keyword in ("anyOf", "oneOf"):
                branches = listed(form.get(keyword))
                if branches and all(self.contradiction(each, place, depth + 1) for each in branches):
                    return place, f"has an {keyword} of which no branch allows a value"
            texts = [compact(each) for each in listed(form.get("oneOf"))]
            if len(texts) > 1 and len(set(texts)) == 1:
                return place, "has a oneOf whose branches are all the same, so no value fits just one"
        first = None
        for kind in sorted(types):
            found = self._contradiction_as(kind, forms, place, depth)
            if found is None:
                return None
            first = first or found
        return first

    def _contradiction_as(self, kind: str, forms: list[Schema], place: Pointer, depth: int) -> _Contradiction | None:
        if clause := _empty_range(forms, kind):
            return place, clause
        if kind == "array" and max(_numbers(forms, "minItems"), default=0) > 0:
            items = (form.get("items") for form in forms if "prefixItems" not in form)
            return next(filter(None, (self.contradiction(each, (*place, "items"), depth + 1) for each in items)), None)
        if kind != "object":
            return None
        for name in dict.fromkeys(name for form in forms for name in required_of(form)):
            for form in forms:
                properties = properties_of(form)
                if name in properties:
                    if found := self.contradiction(properties[name], (*place, "properties", name), depth + 1):
                        return found
                elif form.get("additionalProperties") is False and "patternProperties" not in form:
                    return place, f"requires {quoted(shortened(name))}, and allows no such key"
        return None

    def optional_contradictions(self) -> Iterator[_Contradiction]:
        """Those of inputs that may be left out. One that is forbidden in so many words is meant to be."""
        waiting: list[tuple[Pointer, Schema]] = [((), self._root)]
        seen = set()
        for place, schema in waiting:
            for form in forms_of(schema, self._root, combiners=("allOf",)):
                if id(form) in seen:
                    continue
                seen.add(id(form))
                children = [((*place, "properties", name), each) for name, each in properties_of(form).items()]
                for inner, child in (*children, ((*place, "items"), form.get("items"))):
                    if not isinstance(child, dict) or "not" in child:
                        continue
                    if found := self.contradiction(child, inner):
                        yield found
                    elif not _NARROWING.isdisjoint(child) or "properties" in child:
                        waiting.append((inner, child))


def _fault_in_values(forms: list[Schema], types: frozenset[str]) -> str:
    if not types:
        return "must be of two types at once"
    if any(form.get("not") in ({}, True) for form in forms):
        return "allows no value"
    choices = [form["enum"] for form in forms if isinstance(form.get("enum"), list)]
    choices += [[form["const"]] for form in forms if "const" in form]
    if not choices:
        return ""
    common = [value for value in choices[0] if all(value in others for others in choices[1:])]
    if not common:
        return "has an empty enum" if [] in choices else "must equal two different values"
    if not any(_type_of(value) in types for value in common):
        return f"allows only values such as {shortened(compact(common[0]))}, which are not of its type"
    return ""


def _check_satisfiable(tool: Tool) -> Iterator[Violation]:
    checker = _Checker(tool.input_schema)
    if found := checker.contradiction(tool.input_schema, ()):
        yield Violation(f"{label_of(found[0])} {found[1]}, so every call fails.", path_of(found[0]))
        return
    for place, clause in checker.optional_contradictions():
        message = f"{label_of(place)} {clause}, so a call that gives it fails."
        yield Violation(message, path_of(place), severity="warning")


UNSATISFIABLE = ToolRule(
    id="unsatisfiable-schema",
    severity="error",
    title="No value can satisfy the schema",
    why="The tool loads, and the model can choose it, but a server that checks the arguments refuses them on any host.",
    remedy="Correct one of the two keywords that contradict each other.",
    good=order_tool(root={"required": ["order"], "additionalProperties": False}),
    bad=order_tool({"order": {**ORDER_NUMBER, "minLength": 8, "maxLength": 6}}, {"required": ["order"]}),
    check=_check_satisfiable,
)
