import pytest

from toolsift.catalogue.tool import Tool
from toolsift.lint.rules.name_verbs import FALSE_READ_ONLY, WRONG_VERB
from toolsift.lint.rules.scope import FREE_FORM, UNMARKED_CONTENT


@pytest.mark.parametrize(
    ("text", "name", "schema", "is_broad"),
    [
        ("Executes a SQL query.", "query", {}, True),
        ("Runs a shell command.", "command", {}, True),
        ("Runs Python code.", "code", {}, True),
        ("Runs a shell command.", "command", {"enum": ["ls"]}, False),
        ("Runs a search.", "query", {}, False),
        ("Runs a report for a country.", "code", {}, False),
        ("Formats SQL.", "sql", {}, False),
    ],
)
def test_only_free_text_that_is_run_is_broad(text, name, schema, is_broad):
    assert bool(list(FREE_FORM.check(Tool("tool", text, {"properties": {name: schema}})))) == is_broad


def test_a_false_label_is_found_in_the_text_and_the_annotations():
    violations = list(FALSE_READ_ONLY.check(Tool("delete_row", "Read-only.", annotations={"readOnlyHint": True})))
    assert [(violation.path, violation.span) for violation in violations] == [
        ("description", (0, 9)),
        ("annotations", None),
    ]
    assert all("enforces nothing" in violation.message for violation in violations)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("create_key", "Creates a read-only key."),
        ("post_get", "Gets a post. Read-only."),
        ("create_flow", "Creates a flow. Leave out its ID, as it is read-only."),
        ("merge_status", "Shows whether it merged. Read-only."),
    ],
)
def test_a_true_label_is_left_alone(name, text):
    assert not list(FALSE_READ_ONLY.check(Tool(name, text)))


def test_the_fix_marks_written_content_once():
    (violation,) = UNMARKED_CONTENT.check(Tool("list_issue_comments", "Lists comments"))
    assert violation.fix.tool.description.startswith("Lists comments. The result")
    assert not list(UNMARKED_CONTENT.check(violation.fix.tool))
    assert not list(UNMARKED_CONTENT.check(Tool("list_issue_labels", "Lists the labels of an issue.")))
    assert not list(UNMARKED_CONTENT.check(Tool("create_view_comment", "Adds a comment to a view.")))


@pytest.mark.parametrize(
    ("name", "text", "is_misread"),
    [
        ("post_get", "Gets a post.", True),
        ("draft_delete", "", True),
        ("post_list", "Lists posts.", True),
        ("post_list", "Posts a list.", False),
        ("post_update", "Posts a status update.", False),
        ("update_list_entry", "[Login] Update an entry on the user's list", False),
        ("search_and_delete", "Deletes what matches.", False),
    ],
)
def test_a_noun_that_is_taken_for_the_verb(name, text, is_misread):
    assert bool(list(WRONG_VERB.check(Tool(name, text)))) == is_misread
