"""Reviews made on the spot."""

from dataclasses import replace

from tests.support import catalogue_of, project_of
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.suite.case import Case

AWKWARD = [
    "<script>alert(1)</script>",
    '"><img src=/picture onerror=alert(1)>',
    "{{ 7 * 7 }} {% raw %}",
    "`code` ``` a|b \\| **bold** _it_ ~~x~~",
    "[x](y) ![x](y) &amp; $x$",
    "@someone #12",
    "one\n\n# two\r\n- three",
    "half \ud800 pair",
]


def edited(catalogue, name, description, **more):
    draft = catalogue.draft(catalogue.find(name))
    return catalogue.with_draft(replace(draft, tool=replace(draft.tool, description=description), **more))


def mail_review(description="Finds an invoice in mail.", **more):
    """The edit fixes the invoice case and breaks the letters case."""
    base = catalogue_of(find_mail="Finds letters.", get_weather="Gives a forecast.", delete_mail="Deletes letters.")
    cases = [
        Case(id="invoice", prompt="invoice", expected=("find_mail",)),
        Case(id="letters", prompt="letters", expected=("find_mail",)),
    ]
    catalogue = edited(DraftedCatalogue(base), "find_mail", description, **more)
    return project_of(catalogue, "hermes", "invoice", cases=tuple(cases))


def awkward_review(text):
    base = catalogue_of(**{text: "Old words.", "other": "Else."})
    catalogue = edited(DraftedCatalogue(base), text, text, note=text)
    cases = [Case(id=text, prompt=f"old {text}", expected=(text,))]
    project = project_of(catalogue, "hermes", text, cases=tuple(cases), notes=text)
    project.change("Rename Source", project.contents.with_source_renamed("tools", text))
    return project


def large_review(edits, filler):
    base = catalogue_of(**{f"get_thing_{n}": f"Gets item{n}. {filler}" for n in range(1000)})
    catalogue = DraftedCatalogue(base)
    for n in range(edits):
        catalogue = edited(catalogue, f"get_thing_{n}", f"{filler[::-1]} Gets item{n + 1}.", note=filler)
    cases = [Case(id=f"case-{n}", prompt=f"get item{n}", expected=(f"get_thing_{n}",)) for n in range(500)]
    return project_of(catalogue, "verb-gate", "get item1", cases=tuple(cases))
