"""A folder of transcripts, laid out as Hermes' live test lays out its own: saving, loading, and resuming a batch."""

import hashlib
import math
import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from toolsift.errors import ReadError, ToolsiftError
from toolsift.io.files import read_text, reading
from toolsift.io.guard import WriteGuard, check_can_write_in
from toolsift.io.json_text import parse_json, pretty, unfenced
from toolsift.io.validation import validated
from toolsift.live.transcript import MISHAPS, PLAIN_BRIDGE, Mode, Transcript, Version, shortened_arguments
from toolsift.secrets.redaction import without_model_keys

FORMAT = 1
SUMMARY = "_summary.json"

# Windows takes `con.anything` for a device.
_SAFE_ID = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)\.)\w[\w.-]{0,99}", re.ASCII | re.IGNORECASE)
# The fields that must agree for a transcript to be kept, with their words for people.
_SAME_MODEL = {"model": "model", "api": "API", "extra_fields": "set of extra fields"}
_SAME_CATALOGUE = _SAME_MODEL | {"catalogue_fingerprint": "catalogue"}
_SAME_RUN = _SAME_CATALOGUE | {
    "scenario_id": "case",
    "prompt": "prompt",
    "profile": "host",
    "bridge": "set of search tools",
    "case_fingerprint": "version of the case or of the host's profile",
}


class LoadedTranscripts(NamedTuple):
    """What `load_folder` could read, and what it could not."""

    transcripts: list[Transcript]
    # A sentence for each file that was left out.
    problems: list[str]


class _CachedRow(NamedTuple):
    """A file's row in the summary, or None if it is no transcript. It holds while the file's stamp is the same."""

    stamp: tuple[int, ...]
    row: dict[str, Any] | None


# The summary's rows for the folder last saved to, so that a batch reads no file twice.
_row_cache: dict[Path, dict[str, _CachedRow]] = {}
_saving = threading.Lock()


def file_name(scenario_id: str, mode: Mode, version: Version = "drafts", repeat: int = 1) -> str:
    stem = scenario_id if _SAFE_ID.fullmatch(scenario_id) else _hashed_stem(scenario_id)
    return f"{stem}{_name_suffix(mode, version, repeat)}"


def _name_suffix(mode: Mode, version: Version, repeat: int) -> str:
    suffix = f"__{mode}"
    if version == "original":
        suffix += "_original"
    if repeat != 1:
        suffix += f"_{repeat}"
    return f"{suffix}.json"


def _hashed_stem(scenario_id: str) -> str:
    """No safe id has a plus sign, so this is never another's name."""
    digest = hashlib.sha256(scenario_id.encode("utf-8", "surrogatepass")).hexdigest()[:16]
    readable = re.sub("[^A-Za-z0-9]+", "_", scenario_id).strip("_")[:60]
    return f"{readable}+{digest}"


def save(folder: Path, transcript: Transcript, guard: WriteGuard | None = None) -> Path:
    """Write the transcript, and the folder's summary anew."""
    guard = guard or WriteGuard()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ToolsiftError(f"Cannot make the folder {folder}: {(error.strerror or str(error)).lower()}.") from error
    with _saving:
        seen = _summary_rows(folder)
        path = folder / _free_name(transcript, seen)
        guard.write(path, f"{pretty(_stored_form(transcript))}\n")
        seen[path.name] = _CachedRow(_stamp(path), _summary_row(transcript))
        rows = [seen[name].row for name in sorted(seen) if seen[name].row]
        guard.write(folder / SUMMARY, f"{pretty(rows)}\n")
    return path


def _free_name(run: Transcript, seen: dict[str, _CachedRow]) -> str:
    """Ids that differ only in case would share a file on Windows and macOS, so the later one gets a digest."""
    usual = file_name(run.scenario_id, run.mode, run.version, run.repeat)
    other = f"{_hashed_stem(run.scenario_id)}{_name_suffix(run.mode, run.version, run.repeat)}"
    rows = (each.row for name, each in seen.items() if name.lower() == usual.lower())
    is_usual_taken = any(row and row["scenario"] != run.scenario_id for row in rows)
    return other if other in seen or is_usual_taken else usual


def _summary_rows(folder: Path) -> dict[str, _CachedRow]:
    before = _row_cache.get(folder, {})
    now = {}
    for path in transcript_files(folder):
        stamp = _stamp(path)
        known = before.get(path.name)
        if known and known.stamp == stamp:
            now[path.name] = known
            continue
        try:
            now[path.name] = _CachedRow(stamp, _summary_row(load_transcript(path)))
        except ToolsiftError:
            now[path.name] = _CachedRow(stamp, None)
    _row_cache.clear()
    _row_cache[folder] = now
    return now


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_mtime_ns, status.st_size


def _stored_form(transcript: Transcript) -> dict[str, Any]:
    record = transcript.model_dump()
    record["elapsed_seconds"] = round(transcript.elapsed_seconds, 2)
    record["format"] = FORMAT
    for call in (*record["bridge_calls"], *record["underlying_tool_calls"], *(record["steps"] or ())):
        if isinstance(call["args"], dict):
            call["args"] = shortened_arguments(call["args"])
    for field in ("final_response", "error"):
        if record[field]:
            record[field] = without_model_keys(record[field])
    return record


def _summary_row(run: Transcript) -> dict[str, Any]:
    return {
        "scenario": run.scenario_id,
        "enabled": run.tool_search_enabled,
        "n_bridge": len(run.bridge_calls),
        "n_underlying": len(run.underlying_tool_calls),
        "elapsed": round(run.elapsed_seconds, 2),
        "error": bool(run.error),
        "underlying_tools_called": [call.name for call in run.underlying_tool_calls],
        "expected": run.expected_underlying_tools,
        "mode": run.mode,
        "version": run.version,
        "repeat": run.repeat,
    }


def load_folder(folder: Path) -> LoadedTranscripts:
    records = LoadedTranscripts([], [])
    for path in transcript_files(folder):
        try:
            records.transcripts.append(load_transcript(path))
        except ToolsiftError as error:
            records.problems.append(str(error))
    if not records.transcripts:
        causes = records.problems[:5] or ["They are files such as ID__enabled.json, which `toolsift live` writes."]
        raise ToolsiftError("\n".join([f"There are no transcripts in {folder}.", *causes]))
    return records


def transcript_files(folder: Path) -> list[Path]:
    with reading(folder):
        names = sorted(path.name for path in folder.iterdir())
    # macOS leaves a hidden `._` twin beside each file that it copies.
    return [folder / name for name in names if name.lower().endswith(".json") and name != SUMMARY and name[0] != "."]


def load_transcript(path: Path) -> Transcript:
    with reading(path):
        if not path.is_file():
            raise ReadError("it is not a file.")
        record = parse_json(unfenced(read_text(path)))
        if not isinstance(record, dict) or "scenario_id" not in record:
            raise ReadError("it is not a transcript, which is an object with a scenario_id.")
        written = str(record.get("format"))
        if written.isdecimal() and float(written) > FORMAT:
            raise ReadError(f"it has format {written}, and this Toolsift reads up to {FORMAT}. Update Toolsift.")
        # Left out, it would read as "no tool is needed", and fail a good run.
        if record.get("expected_underlying_tools") is None:
            raise ReadError("expected_underlying_tools is missing.")
        run = validated(Transcript, {name: value for name, value in record.items() if value is not None})
        if not math.isfinite(run.elapsed_seconds):
            raise ReadError("elapsed_seconds should be a finite number.")
        return run


def transcript_name(transcript: Transcript) -> str:
    return file_name(transcript.scenario_id, transcript.mode, transcript.version, transcript.repeat)


def already_done(folder: Path, wanted: Sequence[Transcript]) -> dict[str, Transcript]:
    """By file name. This makes the folder, so that a bad path is found before anything is paid for."""
    planned = {transcript_name(blank): blank for blank in wanted}
    if len({name.casefold() for name in planned}) < len(wanted):
        raise ToolsiftError("Two cases have ids so alike that they would share a file. Give each an id of its own.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        check_can_write_in(folder)
        present = {path.name for path in folder.glob("*__*.json")}
    except OSError as error:
        raise ToolsiftError(f"Cannot write transcripts to {folder}: {error.strerror or error}.") from error
    found = {transcript_name(each): each for each in load_folder(folder).transcripts} if present else {}
    if unread := sorted(present & planned.keys() - found.keys()):
        raise ToolsiftError(f"{folder / unread[0]} is not this run's transcript. Move it, or choose another folder.")
    by_version = {blank.version: blank for blank in wanted}
    kept = {}
    for name, old in found.items():
        # Nothing is lost with these, so a mistyped model can be put right in the same folder.
        if old.ended in MISHAPS and name in planned:
            continue
        if name in planned:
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
        # A batch that was begun with the plain bridge goes on with it.
        is_exempt = field == "bridge" and old.bridge in ("", PLAIN_BRIDGE)
        if getattr(old, field) != getattr(new, field) and not is_exempt:
            return words
    return ""
