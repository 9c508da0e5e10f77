"""One run: a conversation with the model, from the prompt to its answer or to a cap."""

import time
from typing import Any

from toolsift.catalogue.tokens import estimate
from toolsift.io.json_text import compact
from toolsift.live.client import ChatClient
from toolsift.live.desk import Desk, parsed_arguments
from toolsift.live.names import mended
from toolsift.live.plan import Plan, Run
from toolsift.live.replies import ProviderError, Reply, ToolCall
from toolsift.live.transcript import Ending, Step, Transcript, Usage

_NUDGE = "Your reply was empty. Continue with the request."
_MOST_EMPTY_IN_A_ROW = 2


async def run_scenario(plan: Plan, run: Run, model: ChatClient) -> Transcript:
    """Whatever goes wrong is in the transcript. Only cancellation is raised."""
    started, conversation = time.monotonic(), _Conversation(plan, run, model)
    try:
        ended, error = await conversation.hold()
    except ProviderError as failure:
        ended, error = "provider", str(failure)
    except Exception as failure:  # One failure never ends the batch.
        ended, error = "internal", model.redacted(f"Toolsift failed: {type(failure).__name__}: {failure}")
    outcome = {"ended": ended, "error": error, "elapsed_seconds": round(time.monotonic() - started, 2)}
    return run.blank.model_copy(update=conversation.record() | outcome)


class _Conversation:
    def __init__(self, plan: Plan, run: Run, model: ChatClient) -> None:
        self._plan, self._run, self._model = plan, run, model
        # No system prompt, so that the definitions are all that the model has to go by.
        self._messages: list[dict[str, Any]] = [{"role": "user", "content": run.case.prompt}]
        self._desk: Desk | None = None
        self._replies: list[Reply] = []
        self._call_ids: set[str] = set()

    async def hold(self) -> tuple[Ending, str | None]:
        plan, run = self._plan, self._run
        desk = self._desk = Desk(run.stock, run.case, run.blank.mode, plan.profile_for(run.blank.mode))
        spent = empties = 0

        def retrying(fault: str) -> None:
            desk.steps.append(Step(kind="retry", iteration=len(self._replies) + 1, fault=fault))

        for iteration in range(1, plan.max_iterations + 1):
            if spent >= plan.max_tokens:
                return "tokens", f"Stopped at the cap of {plan.max_tokens:,} tokens."
            reply = await self._model.reply(
                self._messages, desk.tools, retrying=retrying, longest=plan.max_reply_tokens
            )
            self._replies.append(reply)
            # The cap must hold even where the endpoint reports no usage.
            used = reply.usage.prompt_tokens + reply.usage.completion_tokens
            spent += used or estimate(compact([self._messages, desk.tools, reply.text, reply.calls]))
            if reply.calls:
                empties = 0
                await self._answer(desk, reply, iteration)
            elif reply.text.strip():
                return "answer", None
            else:
                desk.steps.append(Step(kind="empty", iteration=iteration, fault="The reply was empty."))
                if (empties := empties + 1) == _MOST_EMPTY_IN_A_ROW:
                    return "empty", "The model kept sending empty replies."
                # Some chat templates insist that roles alternate, and some providers refuse empty content.
                self._messages += [{"role": "assistant", "content": "(empty)"}, {"role": "user", "content": _NUDGE}]
        return "iterations", f"Stopped at the cap of {plan.max_iterations} iterations."

    async def _answer(self, desk: Desk, reply: Reply, iteration: int) -> None:
        calls = [self._identified(call) for call in reply.calls]
        message = {"role": "assistant", "content": reply.text or None, "tool_calls": [_echo(call) for call in calls]}
        if reply.reasoning_details:
            message["reasoning_details"] = reply.reasoning_details
        self._messages.append(message)
        for call in calls:
            result = await desk.answer(call, iteration)
            self._messages.append({"role": "tool", "tool_call_id": call.id, "content": result})

    def _identified(self, call: ToolCall) -> ToolCall:
        if not call.id or call.id in self._call_ids:
            call = call._replace(id=f"ts{len(self._call_ids):07}")
        self._call_ids.add(call.id)
        return call

    def record(self) -> dict[str, Any]:
        if (desk := self._desk) is None:
            return {}
        replies = self._replies
        usage = Usage(
            prompt_tokens=sum(reply.usage.prompt_tokens for reply in replies),
            completion_tokens=sum(reply.usage.completion_tokens for reply in replies),
        )
        return {
            "bridge_calls": tuple(desk.bridge_calls),
            "underlying_tool_calls": tuple(desk.underlying_calls),
            "final_response": replies[-1].text if replies and not replies[-1].calls else "",
            "n_iterations": len(replies),
            "offered": desk.offered,
            "steps": tuple(desk.steps),
            "usage": None if usage == Usage() else usage,
        }


def _echo(call: ToolCall) -> dict[str, Any]:
    """Providers parse the history too, and refuse all of it over one malformed call."""
    arguments = compact(parsed_arguments(call.arguments)[0])
    return {"id": call.id, "type": "function", "function": {"name": mended(call.name), "arguments": arguments}}
