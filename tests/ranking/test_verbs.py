import pytest

from tests.ranking import plain_verb_gate as plain
from toolsift.ranking.verbs import NAME_SEGMENTS, PROMPT_WORDS, Cue, Verb, verb_cues_of, verb_of


@pytest.mark.parametrize(
    ("ours", "specified"), [(PROMPT_WORDS, plain.PROMPT_WORDS), (NAME_SEGMENTS, plain.NAME_SEGMENTS)]
)
def test_the_tables_are_the_hosts(ours, specified):
    assert ours == {word: Verb[verb.upper()] for verb, words in specified.items() for word in words.split()}


@pytest.mark.parametrize(
    ("prompt", "intents"),
    [
        ("what is the weather", ""),
        ("searching lists created", ""),
        ("findMail", ""),
        ("FIND_mail", "List"),
        ("éfind", "List"),
        ("approve, delete, set, find, see, reply, make", "Create Send Read List Update Delete Merge"),
        ("email Sam", "Send"),
        ("DM Sam", "Send"),
        ("emails messages dms", ""),
        ("post a message", "Create Send"),
        ("read a message", "Read"),
        ("find a message", "List"),
        ("edit a message", "Update"),
        ("delete a message", "Delete"),
        ("approve a message", "Merge"),
        ("find the message and forward it", "Send List"),
    ],
)
def test_intents(prompt, intents):
    assert [cue.verb.label for cue in verb_cues_of(prompt)] == intents.split()


def test_an_intent_points_at_the_first_word_that_caused_it():
    assert verb_cues_of("Please Find or search") == [Cue(Verb.LIST, "Find", 7)]
    assert verb_cues_of("a message: reply") == [Cue(Verb.SEND, "reply", 11)]
    assert verb_cues_of("an Email") == [Cue(Verb.SEND, "Email", 3)]
    assert verb_cues_of("İ\U0001f600\ud800 getter éGET") == [Cue(Verb.READ, "GET", 12)]


@pytest.mark.parametrize(
    ("name", "verb"),
    [
        ("list", Verb.LIST),
        ("list_drafts", Verb.LIST),
        ("GMAIL_DRAFTS_LIST", Verb.CREATE),
        ("Gmail_Gets_Mail", Verb.READ),
        ("GMAIL_BATCH_DELETE_MESSAGES", Verb.DELETE),
        ("GMAIL_SETTINGS_GET_IMAP", Verb.READ),
        ("issue_dismiss", Verb.MERGE),
        ("__get", Verb.READ),
        ("a_b_c_get", Verb.NEUTRAL),
        ("mail_getss", Verb.NEUTRAL),
        ("createIssue", Verb.NEUTRAL),
        ("create-issue", Verb.NEUTRAL),
        ("view_issue", Verb.NEUTRAL),
        ("chec\N{KELVIN SIGN}_mail", Verb.NEUTRAL),
        ("", Verb.NEUTRAL),
    ],
)
def test_the_verb_of_a_name(name, verb):
    assert verb_of(name).verb is verb


def test_a_verb_points_at_its_segment():
    assert verb_of("GMAIL_BATCH_DELETE_MESSAGES") == Cue(Verb.DELETE, "DELETE", 12)
