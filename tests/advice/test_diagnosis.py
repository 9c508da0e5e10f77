import pytest

from tests.support import catalogue_of, definition, select
from toolsift.advice.diagnosis import diagnose, false_intents, leaks, unmatched_subjects
from toolsift.text.english import exclusion_clauses


def notes(catalogue, prompt, profile="verb-gate"):
    return " ".join(diagnose(select(catalogue, prompt, profile), 0).notes)


def test_a_gated_tool_is_told_the_word_and_its_rank_without_the_gate():
    catalogue = catalogue_of(FORUM_CREATE_COMMENT="Reply to a comment.", FORUM_SEND_INVITE="Invite someone.")
    reason = diagnose(select(catalogue, "reply to that comment"), 0).reason
    assert reason == (
        "Gated out: the host drops it because its name says Create, but the prompt wants to Send (“reply”). "
        "Without that rule it would be 1st."
    )


def test_holders_and_gap():
    selection = select(catalogue_of(mail_box="mail box", mail="mail", other="mail"), "mail box", top=2)
    assert [diagnose(selection, slot).tools_ahead for slot in range(3)] == [[], [0], [0, 1]]
    assert "the last tool sent, mail, scores" in diagnose(selection, 2).gap
    assert diagnose(selection, 1).gap == ""


@pytest.mark.parametrize("profile", ["verb-gate", "hermes"])
def test_ascii_hosts_find_no_usable_word(profile):
    assert "no usable words" in notes(catalogue_of(invoice="创建发票"), "请帮我创建发票", profile)


@pytest.mark.parametrize(
    ("prompt", "word"),
    [("any new mail?", "new"), ("open my draft", "draft"), ("the blog post", "post"), ("that message", "message")],
)
def test_a_noun_taken_for_an_intent(prompt, word):
    assert f"misread the prompt: “{word}”" in notes(catalogue_of(list_mail=""), prompt)


@pytest.mark.parametrize("prompt", ["create a new page", "post a note", "message the team", "send a message"])
def test_a_true_intent_is_no_misreading(prompt):
    assert "misread" not in notes(catalogue_of(list_mail=""), prompt)


def test_a_misread_name():
    assert "takes “post” for the verb, not “delete”" in notes(catalogue_of(post_delete="Deletes one."), "delete it")


def test_words_that_the_host_cannot_find():
    assert "only inside the name" in notes(catalogue_of(listPayRuns=""), "pay runs")
    assert "only in the input descriptions" in notes(catalogue_of(definition("a", "", id="The invoice")), "invoice")


def test_a_weak_match_has_its_unmatched_words():
    catalogue = catalogue_of(book_meeting_room="Book a meeting room.")
    assert unmatched_subjects(select(catalogue, "book a flight to Oslo"), 0) == ["flight", "Oslo"]
    assert "weak match" in notes(catalogue, "book a flight to Oslo")
    assert unmatched_subjects(select(catalogue, "book a quiet room in Oslo for the launch"), 0) == []


def test_leaked_words_are_marked_with_the_margin_to_the_rival():
    text = "Not for draft invoices; see get_draft_invoice"
    catalogue = catalogue_of(get_paid_invoice=text, get_draft_invoice="Gets a draft invoice.")
    selection = select(catalogue, "draft invoice", "hermes")
    assert [text[start:end] for start, end in leaks(selection, 0)] == ["draft", "draft", "invoice"]
    margin = abs(selection.scores[0] - selection.scores[1])
    (note,) = diagnose(selection, 0).notes
    assert "“draft” only in a sentence that says what it is not for" in note
    assert f"{margin:.2f}" in note
    assert note.endswith("get_draft_invoice.")


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("Lists mail, not for drafts. Is paged.", ["not for drafts"]),
        ("Lists mail. For drafts, use list_drafts.", ["For drafts, use list_drafts"]),
        ("Unlike search, it lists all mail.", ["Unlike search"]),
        ("Use this instead of guessing. Use it to see mail.", []),
    ],
)
def test_clauses_that_point_away(text, clauses):
    assert [text[start:end] for start, end in exclusion_clauses(text)] == clauses


@pytest.mark.parametrize("description", ["Discards an unsent draft.", "Scraps the post.", "A tool to delete a draft."])
def test_the_object_of_a_description_is_not_taken_for_its_verb(description):
    assert "misread" not in notes(catalogue_of(MAIL_DELETE_DRAFT_POST=description), "delete it")


@pytest.mark.parametrize("profile", ["verb-gate", "sift"])
@pytest.mark.parametrize("prompt", ["help me check the weather", "let me update weather data"])
def test_a_verb_after_help_me_is_not_called_a_misreading(prompt, profile):
    assert false_intents(select(catalogue_of(get_weather="Gets the weather."), prompt, profile)) == []


@pytest.mark.parametrize("word", ["café", "c++", "天气"])
def test_a_word_that_misses_on_its_boundary_is_named(word):
    selection = select(catalogue_of(find=f"Finds a {word} nearby"), word, "claude-code")
    assert diagnose(selection, 0).notes[0].startswith(f"The description has “{word}”, but this host misses")
