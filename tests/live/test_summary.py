import pytest

from tests.live.runs import call, run_of, search
from toolsift.live.results import SummaryColumn, summarise
from toolsift.live.transcript import TokenUsage


@pytest.mark.parametrize(
    ("passes", "total", "text"),
    [
        (3, 5, "3 of 5 (23–88%)"),
        (0, 5, "0 of 5 (0–43%)"),
        (5, 5, "5 of 5 (57–100%)"),
        (1, 1, "1 of 1"),
        (0, 0, "not run"),
    ],
)
def test_rates(passes, total, text):
    summary = summarise(run_of(call("send" if at < passes else "other"), repeat=at + 1) for at in range(total))
    assert summary.rate("s", SummaryColumn("enabled")).text == summary.rate(None, SummaryColumn("enabled")).text == text


def test_order():
    off = run_of(tool_search_enabled=False, scenario_id="a")
    summary = summarise([run_of(repeat=10), off, run_of(version="original"), run_of(repeat=2)])
    assert [column.title for column in summary.columns] == ["Search on", "Search on, originals", "Search off"]
    assert summary.scenarios == ["a", "s"]
    assert [run.repeat for run in summary.runs("s", summary.columns[0])] == [2, 10]
    assert summary.overhead("s") is None


@pytest.mark.parametrize(("tokens", "text"), [(2000, "+1 call, −1,500 tokens, +2.5 s"), (0, "+1 call, +2.5 s")])
def test_overhead(tokens, text):
    on = run_of(search("q"), call("send"), elapsed_seconds=3.5, usage=TokenUsage(prompt_tokens=500))
    off = run_of(call("send"), tool_search_enabled=False, elapsed_seconds=1, usage=TokenUsage(prompt_tokens=tokens))
    assert summarise([on, off]).overhead("s").text == text
