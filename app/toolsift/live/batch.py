"""Runs a plan, a few conversations at a time, saving each transcript as it finishes."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from typing import Any

from toolsift.catalogue.tokens import estimate
from toolsift.io.json_text import compact
from toolsift.live.client import ChatClient, ModelReply, ProviderError, ToolCall
from toolsift.live.endpoints import key_for
from toolsift.live.folder import SUMMARY, already_done, save, transcript_name
from toolsift.live.plan import LivePlan, PlannedRun
from toolsift.live.simulated_host import SimulatedHost, parsed_arguments
from toolsift.live.toolset import valid_name
from toolsift.live.transcript import Ending, TokenUsage, Transcript, TranscriptStep
from toolsift.runtime.garbage_collection import collecting_here

log = logging.getLogger(__name__)

_AFTER_EMPTY_REPLY = "Your reply was empty. Continue with the request."
_MOST_EMPTY_IN_A_ROW = 2


async def run_batch(
    plan: LivePlan,
    *,
    progress: Callable[[int, int], None] | None = None,
    finished: Callable[[Transcript], None] | None = None,
) -> list[Transcript]:
    """All the plan's transcripts, in its order. `finished` hears of those kept from before too, and first."""
    plan.check()
    with collecting_here():
        key = await asyncio.to_thread(key_for, plan.endpoint)
        model = ChatClient(plan.endpoint, key)
        runs = await asyncio.to_thread(plan.runs)
        await asyncio.to_thread(_check_outputs, plan, runs)
        done = await asyncio.to_thread(already_done, plan.folder, [run.blank for run in runs])
        left = [run for run in runs if transcript_name(run.blank) not in done]
        log.info("Starting %d of %d runs, %d at a time", len(left), len(runs), plan.concurrency)
        saving = asyncio.Lock()

        def report(*transcripts: Transcript) -> None:
            if finished:
                for transcript in transcripts:
                    finished(transcript)
            if progress:
                progress(len(done), len(runs))

        async def keep(transcript: Transcript) -> None:
            # One at a time, because each rewrites the summary.
            async with saving:
                await asyncio.to_thread(save, plan.folder, transcript, plan.guard)
            done[transcript_name(transcript)] = transcript
            report(transcript)

        async def work(waiting: Iterator[PlannedRun]) -> None:
            for run in waiting:
                transcript = await _run_one(plan, run, model)
                keeping = asyncio.ensure_future(keep(transcript))
                try:
                    await asyncio.shield(keeping)
                finally:
                    # It has been paid for, so it is saved even if the batch is being cancelled.
                    await keeping

        report(*done.values())
        if left:
            # The workers share one iterator, so each run is taken once.
            waiting = iter(left)
            try:
                async with model, asyncio.TaskGroup() as group:
                    for _ in range(min(plan.concurrency, len(left))):
                        group.create_task(work(waiting))
            except ExceptionGroup as failures:
                # A run's own failures are in its transcript. This is a full disk, or the like.
                raise failures.exceptions[0] from None
    return [done[transcript_name(run.blank)] for run in runs]


def _check_outputs(plan: LivePlan, runs: list[PlannedRun]) -> None:
    """Refuse to overwrite an input before anything is paid for."""
    plan.guard.check(plan.folder / SUMMARY)
    for run in runs:
        plan.guard.check(plan.folder / transcript_name(run.blank))


async def _run_one(plan: LivePlan, run: PlannedRun, model: ChatClient) -> Transcript:
    """Whatever goes wrong is in the transcript. Only cancellation is raised."""
    started = time.monotonic()
    conversation = _Conversation(plan, run, model)
    try:
        ended, error = await conversation.converse()
    except ProviderError as failure:
        ended, error = "provider", str(failure)
    except Exception as failure:  # One failure never ends the batch.
        log.info("A run failed with %s", type(failure).__name__)
        ended, error = "internal", model.redacted(f"Toolsift failed: {type(failure).__name__}: {failure}")
    seconds = round(time.monotonic() - started, 2)
    log.debug("A run in mode %s ended with %s after %.2f s", run.blank.mode, ended, seconds)
    ending = {"ended": ended, "error": error, "elapsed_seconds": seconds}
    return run.blank.model_copy(update=conversation.transcript_fields() | ending)


class _Conversation:
    """One run, from the prompt to the model's answer or to a cap."""

    def __init__(self, plan: LivePlan, run: PlannedRun, model: ChatClient) -> None:
        self._plan = plan
        self._run = run
        self._model = model
        # No system prompt, so that the definitions are all that the model has to go by.
        self._messages: list[dict[str, Any]] = [{"role": "user", "content": run.case.prompt}]
        self._host: SimulatedHost | None = None
        self._replies: list[ModelReply] = []
        self._call_ids: set[str] = set()

    async def converse(self) -> tuple[Ending, str | None]:
        """How it ended, and the error if it did not end with an answer."""
        plan = self._plan
        run = self._run
        host = SimulatedHost(run.toolset, run.case, run.blank.mode, plan.profile_for(run.blank.mode))
        self._host = host
        spent = 0
        empties = 0

        def retrying(fault: str) -> None:
            host.steps.append(TranscriptStep(kind="retry", iteration=len(self._replies) + 1, fault=fault))

        for iteration in range(1, plan.max_iterations + 1):
            if spent >= plan.max_tokens:
                return "tokens", f"Stopped at the limit of {plan.max_tokens:,} tokens."
            reply = await self._model.reply(
                self._messages, host.tools, retrying=retrying, max_reply_tokens=plan.max_reply_tokens
            )
            self._replies.append(reply)
            # The cap must hold even where the endpoint reports no usage.
            used = reply.usage.prompt_tokens + reply.usage.completion_tokens
            spent += used or estimate(compact([self._messages, host.tools, reply.text, reply.calls]))
            if reply.calls:
                empties = 0
                await self._answer(host, reply, iteration)
            elif reply.text.strip():
                return "answer", None
            else:
                host.steps.append(TranscriptStep(kind="empty", iteration=iteration, fault="The reply was empty."))
                empties += 1
                if empties == _MOST_EMPTY_IN_A_ROW:
                    return "empty", "The model kept sending empty replies."
                # Some chat templates insist that roles alternate, and some providers refuse empty content.
                self._messages += [
                    {"role": "assistant", "content": "(empty)"},
                    {"role": "user", "content": _AFTER_EMPTY_REPLY},
                ]
        return "iterations", f"Stopped at the limit of {plan.max_iterations} turns."

    async def _answer(self, host: SimulatedHost, reply: ModelReply, iteration: int) -> None:
        calls = [self._with_unique_id(call) for call in reply.calls]
        message = {
            "role": "assistant",
            "content": reply.text or None,
            "tool_calls": [_as_history(call) for call in calls],
        }
        if reply.reasoning_details:
            message["reasoning_details"] = reply.reasoning_details
        self._messages.append(message)
        for call in calls:
            result = await host.answer(call, iteration)
            self._messages.append({"role": "tool", "tool_call_id": call.id, "content": result})

    def _with_unique_id(self, call: ToolCall) -> ToolCall:
        if not call.id or call.id in self._call_ids:
            call = call._replace(id=f"ts{len(self._call_ids):07}")
        self._call_ids.add(call.id)
        return call

    def transcript_fields(self) -> dict[str, Any]:
        host = self._host
        if host is None:
            return {}
        replies = self._replies
        usage = TokenUsage(
            prompt_tokens=sum(reply.usage.prompt_tokens for reply in replies),
            completion_tokens=sum(reply.usage.completion_tokens for reply in replies),
        )
        return {
            "bridge_calls": tuple(host.bridge_calls),
            "underlying_tool_calls": tuple(host.underlying_calls),
            "final_response": replies[-1].text if replies and not replies[-1].calls else "",
            "n_iterations": len(replies),
            "offered": host.offered,
            "steps": tuple(host.steps),
            "usage": None if usage == TokenUsage() else usage,
        }


def _as_history(call: ToolCall) -> dict[str, Any]:
    """Providers parse the history too, and refuse all of it over one malformed call."""
    arguments = compact(parsed_arguments(call.arguments)[0])
    return {"id": call.id, "type": "function", "function": {"name": valid_name(call.name), "arguments": arguments}}
