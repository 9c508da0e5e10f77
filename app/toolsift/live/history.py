"""Where batches of runs are saved, and which earlier ones are there."""

import contextlib
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from toolsift.errors import ToolsiftError
from toolsift.live.folder import transcript_files


class EarlierBatch(NamedTuple):
    """A folder that holds transcripts, and when a file was last added to it."""

    folder: Path
    saved: datetime


def default_runs_folder() -> Path:
    return user_data_path("toolsift") / "runs"


def new_batch_folder() -> Path:
    return default_runs_folder() / f"{datetime.now():%Y-%m-%d-%H%M%S}"


def earlier_batches(elsewhere: Iterable[Path]) -> list[EarlierBatch]:
    """Those in the default folder, and those of `elsewhere` that are still there, newest first."""
    folders = set(elsewhere)
    with contextlib.suppress(OSError):
        folders.update(default_runs_folder().iterdir())
    batches = []
    for folder in folders:
        with contextlib.suppress(OSError, ValueError, OverflowError, ToolsiftError):
            if transcript_files(folder):
                batches.append(EarlierBatch(folder, datetime.fromtimestamp(folder.stat().st_mtime)))
    return sorted(batches, key=lambda batch: (batch.saved, batch.folder), reverse=True)
