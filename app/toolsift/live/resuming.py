"""Which transcripts in a folder a batch can keep, and whether it may write there at all."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

from toolsift.errors import ToolsiftError
from toolsift.live.records import file_name, load_folder
from toolsift.live.transcript import Transcript

_SAME = {
    "model": "model",
    "catalogue_fingerprint": "catalogue",
    "scenario_id": "scenario",
    "prompt": "prompt",
    "profile": "profile",
    "case_fingerprint": "version of the case or the profile",
}


def name_of(transcript: Transcript) -> str:
    return file_name(transcript.scenario_id, transcript.mode, transcript.version, transcript.repeat)


def already_done(folder: Path, wanted: Sequence[Transcript]) -> dict[str, Transcript]:
    """By file name. This makes the folder, so that a bad path is found before anything is paid for."""
    planned = {name_of(blank): blank for blank in wanted}
    if len({name.casefold() for name in planned}) < len(wanted):
        raise ToolsiftError("Two cases have ids so alike that they would share a file. Give each an id of its own.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
        present = {path.name for path in folder.glob("*__*.json")}
    except OSError as error:
        raise ToolsiftError(f"Cannot write transcripts to {folder}: {error.strerror or error}.") from error
    found = {name_of(each): each for each in load_folder(folder).transcripts} if present else {}
    if unread := sorted(present & planned.keys() - found.keys()):
        raise ToolsiftError(f"{folder / unread[0]} is not this run's transcript. Move it, or choose another folder.")
    by_version = {blank.version: blank for blank in wanted}
    kept = {}
    for name, old in found.items():
        # Nothing is lost with these, so a mistyped model can be put right in the same folder.
        if name in planned and old.ended in ("provider", "internal"):
            continue
        # One that this batch leaves alone must still be comparable with the rest of the folder.
        new = planned.get(name) or by_version.get(old.version)
        fields = list(_SAME)[: None if name in planned else 2 if new else 1]
        if differs := next((each for each in fields if getattr(old, each) != getattr(new or wanted[0], each)), None):
            raise ToolsiftError(
                f"{folder} holds a different run: {name} was made with another {_SAME[differs]}. "
                "Choose another folder, or move those transcripts away."
            )
        if name in planned:
            kept[name] = old
    return kept
