"""Which transcripts in a folder a batch can keep, and whether it may write there at all."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

from toolsift.errors import ToolsiftError
from toolsift.live.records import file_name, load_folder
from toolsift.live.transcript import Transcript

# The fields that must agree for a transcript to be kept, with their words for people.
_SAME_MODEL = {"model": "model"}
_SAME_CATALOGUE = _SAME_MODEL | {"catalogue_fingerprint": "catalogue"}
_SAME_RUN = _SAME_CATALOGUE | {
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
        if name in planned:
            # Nothing is lost with these, so a mistyped model can be put right in the same folder.
            if old.ended in ("provider", "internal"):
                continue
            difference = _first_difference(old, planned[name], _SAME_RUN)
            kept[name] = old
        # One that this batch leaves alone must still be comparable with the rest of the folder.
        elif old.version in by_version:
            difference = _first_difference(old, by_version[old.version], _SAME_CATALOGUE)
        else:
            difference = _first_difference(old, wanted[0], _SAME_MODEL)
        if difference:
            raise ToolsiftError(
                f"{folder} holds a different run: {name} was made with another {difference}. "
                "Choose another folder, or move those transcripts away."
            )
    return kept


def _first_difference(old: Transcript, new: Transcript, fields: dict[str, str]) -> str:
    for field, words in fields.items():
        if getattr(old, field) != getattr(new, field):
            return words
    return ""
