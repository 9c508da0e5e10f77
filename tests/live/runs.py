"""Transcripts made on the spot, and the kept samples, which are made up too."""

from pathlib import Path

from toolsift.live.transcript import RecordedCall, Transcript, TranscriptStep

SAMPLES = Path(__file__).parent / "samples"


def search(query, *found, fault=""):
    return TranscriptStep(kind="search", name="tool_search", queries=(query,), found=found, fault=fault)


def call(name, fault=""):
    return TranscriptStep(kind="call", name=name, fault=fault)


def run_of(*steps, **fields):
    """A run with search on that should call `send`."""
    usual = {
        "scenario_id": "s",
        "tool_search_enabled": True,
        "expected_underlying_tools": ["send"],
        "steps": steps,
        "bridge_calls": [RecordedCall(name=step.name) for step in steps if step.kind == "search"],
        "underlying_tool_calls": [RecordedCall(name=step.name) for step in steps if step.kind == "call"],
    }
    return Transcript(**{**usual, **fields})
