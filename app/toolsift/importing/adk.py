"""The eval sets of Google's Agent Development Kit, whose keys are in snake case or in camel case."""

from collections.abc import Iterator
from typing import Any

from pydantic.alias_generators import to_camel

from toolsift.importing.found import FoundCases, object_in, objects_in, text_in
from toolsift.importing.messages import texts_of
from toolsift.suite.fields import case_from
from toolsift.text.wording import plural


def is_eval_set(document: Any) -> bool:
    cases = (case for top in objects_in(document) for case in objects_in(_get(top, "eval_cases") or top))
    return any(_get(turn, "user_content") for case in cases for turn in _turns(case))


def read_eval_set(document: Any) -> FoundCases:
    """A case for each turn of each conversation."""
    found = FoundCases("an ADK eval set", "evaluation")
    without_prompt = 0
    for top in objects_in(document):
        for eval_case in objects_in(_get(top, "eval_cases") or top):
            for turn in _turns(eval_case):
                if prompt := "\n".join(texts_of(object_in(_get(turn, "user_content")))).strip():
                    record = {"id": text_in(_get(eval_case, "eval_id")), "prompt": prompt, "expected": [*_calls(turn)]}
                    found.cases.append(case_from(record, needs_expected=False))
                else:
                    without_prompt += 1
    if without_prompt:
        found.notes.append(f"Skipped {plural(without_prompt, 'turn')} with no text from the user.")
    return found


def _turns(eval_case: dict[str, Any]) -> list[dict[str, Any]]:
    """Of a conversation that is left to a simulated user, only the first prompt is known."""
    first = _get(object_in(_get(eval_case, "conversation_scenario")), "starting_prompt")
    return objects_in(eval_case.get("conversation")) or [{"user_content": first and {"content": first}}]


def _calls(turn: dict[str, Any]) -> Iterator[str]:
    steps = object_in(_get(turn, "intermediate_data"))
    calls = objects_in(_get(steps, "tool_uses"))
    for event in objects_in(_get(steps, "invocation_events")):
        parts = objects_in(object_in(event.get("content")).get("parts"))
        calls += [object_in(_get(part, "function_call")) for part in parts]
    return filter(None, (text_in(call.get("name")) for call in calls))


def _get(holder: dict[str, Any], key: str) -> Any:
    return holder.get(key, holder.get(to_camel(key)))
