from tests.support import catalogue_of, composio, project_of
from toolsift.ranking.semantic.availability import HOW_TO_GET_EXTRA
from toolsift.ranking.semantic.queue import EmbeddingQueue

DEFECT = "find job opportunities from the last 5 days"
TOOLS = catalogue_of(refund="Gives a customer their money back.", weather="Forecasts rain and sun.", ping="Pings.")


def test_why_not_and_compare_say_where_sift_finds_what_a_host_misses(open_window, qtbot):
    author = open_window(composio("gmail"), DEFECT)
    author.pick("GMAIL_FETCH_EMAILS")
    qtbot.waitUntil(lambda: "Toolsift’s own ranker, Sift, puts it" in author.why)
    author.press("Ctrl+2")
    author.click(author.window.compare.columns.all_hosts)
    qtbot.waitUntil(lambda: "but missed by" in author.window.compare.key.text())
    found, _, missed = author.window.compare.key.text().partition("but")
    assert ("Sift" in found, "Verb gate" in missed) == (True, True)


def test_nothing_is_downloaded_unasked(open_window, monkeypatch):
    monkeypatch.setattr("toolsift.project.hosts.is_ready", lambda profile: not profile.meaning)
    author = open_window(TOOLS)
    author.choose_host("hybrid")
    assert "downloaded once" in author.question().text()
    author.answer("Cancel")
    assert (author.window.prompt_bar.hosts.currentText(), author.window.context.tasks.subjects) == ("Verb gate", [])


def test_without_the_extra_the_window_says_how_to_get_it(open_window, monkeypatch):
    monkeypatch.setattr("toolsift.project.hosts.is_ready", lambda profile: not profile.meaning)
    monkeypatch.setattr("toolsift.ui.embeddings.has_extra", lambda: False)
    author = open_window(TOOLS, "money", "semantic")
    assert (author.notice, author.names()[0]) == (HOW_TO_GET_EXTRA, "refund")


def test_hybrid_ranks_by_meaning_and_follows_an_edit(embedding_model, open_window, qtbot):
    author = open_window(TOOLS, profile="hybrid")

    def settled():
        return not author.window.context.session.embedding_queue.is_behind and not author.window.context.tasks.subjects

    author.type(author.prompt, "do I need an umbrella")
    qtbot.waitUntil(lambda: settled() and author.names()[0] == "weather", timeout=30_000)
    qtbot.waitUntil(lambda: "Forecasts rain and sun" in author.why.partition("worked out")[2], timeout=30_000)
    author.pick("ping")
    before = float(author.cell("ping", "Score").replace("−", "-"))
    author.type(author.draft, "Says whether to take an umbrella.")
    qtbot.waitUntil(lambda: settled() and float(author.cell("ping", "Score")) > before + 0.05, timeout=30_000)


def test_the_selection_follows_the_final_ranking_however_soon_the_prompt_is_embedded(embedding_model):
    project = project_of(TOOLS, "hybrid")
    queue = EmbeddingQueue(lambda: queue.catch_up())
    project.attach(lambda _: None, queue)
    assert project.current.name == "refund"
    project.set_prompt("will it be wet outside tomorrow")
    assert project.current.name == "refund"
    project.take_new_embeddings()
    assert project.current.name == "weather"
