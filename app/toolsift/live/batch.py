"""Runs a plan, a few scenarios at a time, saving each transcript as it finishes."""

import asyncio
from collections.abc import Callable, Iterator

from toolsift.live.client import ChatClient
from toolsift.live.endpoints import key_for
from toolsift.live.plan import Plan, Run
from toolsift.live.records import SUMMARY, save
from toolsift.live.resuming import already_done, name_of
from toolsift.live.scenario import run_scenario
from toolsift.live.transcript import Transcript
from toolsift.runtime.garbage_collection import collecting_here

__all__ = ["Plan", "run_batch"]


async def run_batch(
    plan: Plan,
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
            done[name_of(transcript)] = transcript
            report(transcript)

        async def work(waiting: Iterator[Run]) -> None:
            for run in waiting:
                keeping = asyncio.ensure_future(keep(await run_scenario(plan, run, model)))
                try:
                    await asyncio.shield(keeping)
                finally:
                    # It has been paid for, so it is saved even if the batch is being cancelled.
                    await keeping

        report(*done.values())
        if left := [run for run in runs if name_of(run.blank) not in done]:
            waiting = iter(left)
            try:
                async with model, asyncio.TaskGroup() as group:
                    for _ in range(min(plan.concurrency, len(left))):
                        group.create_task(work(waiting))
            except ExceptionGroup as failures:
                # A run's own failures are in its transcript. This is a full disk, or the like.
                raise failures.exceptions[0] from None
    return [done[name_of(run.blank)] for run in runs]


def _check_outputs(plan: Plan, runs: list[Run]) -> None:
    """Refuse to overwrite an input before anything is paid for."""
    plan.guard.check(plan.folder / SUMMARY)
    for run in runs:
        plan.guard.check(plan.folder / name_of(run.blank))
