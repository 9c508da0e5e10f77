import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from tests.report.reviews import AWKWARD, awkward_review, large_review, mail_review
from tests.support import project_of
from toolsift.catalogue.drafts import DraftField
from toolsift.catalogue.tool import Tool
from toolsift.hosts.registry import host_of
from toolsift.ranking.profile_files import builtin_profiles
from toolsift.report.assessment import Assessment
from toolsift.report.markdown import markdown_report, markdown_table
from toolsift.report.rankings import ranking_of_case, ranking_of_prompt
from toolsift.report.render import html_report
from toolsift.suite.case import Case


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def rendered(markdown):
    return Page(MarkdownIt().enable(["table", "strikethrough"]).render(markdown))


def as_read(text):
    return " ".join(text.replace("\u2060", "").encode("utf-8", "backslashreplace").decode().split())


def test_the_verdict_counts_a_case_once_however_many_hosts_move_it():
    review = mail_review()
    review.set_my_hosts([review.find_host(each) for each in ("hermes", "codex", "cursor")])
    assessment = Assessment(review)
    assert assessment.headline == "1 draft: 1 fixed, 1 broken (1 unconfirmed) across 2 hosts"
    assert [each.effects for each in assessment.verdict.by_host] == [{0: "fixed", 1: "broken"}] * 2
    assert "No case is judged on Cursor" in assessment.passes


def test_the_report_is_red_only_for_a_confirmed_break_on_one_of_my_hosts():
    def tone(*hosts):
        # Without stemming, "letter" is not "letters".
        review = mail_review("Finds a letter or an invoice.")
        review.change("Search", review.contents.with_cases([searched]))
        review.set_my_hosts([review.find_host(each) for each in hosts])
        return Assessment(review).tone

    searched = Case(id="letters", prompt="my post", queries=("letters",), expected=("find_mail",))
    assert (tone("codex"), tone("codex", "hermes")) == ("plain", "bad")
    assert Assessment(mail_review()).tone == "warning"


def test_a_broken_case_comes_before_a_fixed_one():
    html = html_report(Assessment(mail_review()))
    assert html.index("<h3>letters</h3>") < html.index("<h3>invoice</h3>")


@pytest.mark.parametrize("profile", [each for each in builtin_profiles() if not each.meaning], ids=lambda each: each.id)
def test_a_word_has_one_colour_before_and_after(profile):
    review = mail_review()
    review.view_host(host_of(profile))
    review.set_prompt("invoice forecast")
    ranking = ranking_of_prompt(Assessment(review))
    bars = [next(row.bar for row in side.rows if row.name == "get_weather") for side in ranking.sides]
    assert [part.series for part in bars[0]] == [part.series for part in bars[1]]
    assert len(set(ranking.legend.values())) == len(ranking.legend)


def test_a_rejected_edit_is_shown_and_left_out_of_the_verdict():
    review = mail_review(decision="rejected", note="Too narrow")
    assessment = Assessment(review)
    assert (assessment.verdict.effects, assessment.after.token_change) == ({}, 0)
    for report in (html_report(Assessment(review)), markdown_report(Assessment(review))):
        assert "Every draft is rejected: 1 of 2 cases pass, 1 unconfirmed on Hermes 0.16" in report
        assert "Too narrow" in report


def test_with_no_drafts_it_is_a_status_report():
    review = mail_review()
    review.revert_all()
    for report in (html_report(Assessment(review)), markdown_report(Assessment(review))):
        assert "No drafts: 1 of 2 cases pass, 1 unconfirmed on Hermes 0.16" in report
        assert re.search(r"[>|] ?unconfirmed ?[<|]", report)


def test_a_new_tool_a_removal_and_a_new_error():
    review = mail_review()
    catalogue = review.catalogue
    catalogue = catalogue.with_draft(catalogue.new_draft(Tool("bad name!", "An invoice.", source="tools")))
    review = project_of(catalogue.with_draft(replace(catalogue.draft(2), removed=True)))
    assert {each.tool.name for each in Assessment(review).new_errors} == {"bad name!"}
    for report in (html_report(Assessment(review)), markdown_report(Assessment(review))):
        assert "1 added, 1 removed, 1 reworded" in report
        assert "new error" in report


@pytest.mark.parametrize("text", AWKWARD, ids=ascii)
def test_markup_stays_text_in_html(text):
    page = Page(html_report(Assessment(awkward_review(text))).encode().decode())
    assert not {"script", "img"} & set(page.tags)
    # The title, a name, a description, a note, the notes, a prompt and the departures.
    assert as_read(page.text).count(as_read(text)) >= 7


@pytest.mark.parametrize("text", AWKWARD, ids=ascii)
def test_markup_stays_text_in_markdown(text):
    report = markdown_report(Assessment(awkward_review(text))).encode().decode()
    page = rendered(report)
    assert not {"script", "img", "a", "code", "pre", "em", "s", "h1"} & set(page.tags)
    assert as_read(page.text).count(as_read(text)) >= 7
    assert "@someone" not in page.text
    assert "#12" not in page.text
    table = rendered(markdown_table([text, "B"], [[text, 2]]))
    assert table.tags == ["table", "thead", "tr", "th", "th", "tbody", "tr", "td", "td"]
    assert as_read(table.text) == as_read(f"{text} B {text} 2")


@pytest.mark.parametrize(("edits", "filler"), [(3, "Plain words. " * 20), (600, "<&> | 字 " * 60)], ids=["few", "many"])
def test_a_large_review_stays_small(edits, filler):
    review = large_review(edits, filler)
    assessment = Assessment(review)
    html, markdown = html_report(assessment), markdown_report(assessment)
    assert len(html.encode()) < 2_000_000
    assert len(markdown) < 60_000
    from_drafts_on = markdown[markdown.index("### Drafts") :]
    assert ("more drafts." in html) == ("left out of this short form" in from_drafts_on) == (edits > 3)


def test_a_fixed_case_is_shown_with_the_search_that_now_finds_its_tool():
    review = mail_review("Finds an invoice, and a forecast.")
    searched = Case(id="a", prompt="bills", queries=("deletes letters", "invoice"), expected=("find_mail",), top=1)
    review.change("Search", review.contents.with_cases([searched]))
    assessment = Assessment(review)
    assert ranking_of_case(assessment, assessment.reviewed_cases.fixed[0]).text == "invoice"


def test_each_draft_has_its_prompt_and_own_effect_before_the_cases_and_the_tally():
    review = mail_review()
    review.set_prompt("will it rain")
    review.choose_slot(1)
    review.type_text(DraftField("description"), "Says if there will be rain.")
    assessment = Assessment(review)
    first = ["find_mail", "invoice", "no score → 1st", "1 fixed, 1 broken"]
    second = ["get_weather", "will it rain", "no score → 1st", "0 fixed, 0 broken"]
    html = html_report(assessment)
    for page in (Page(html[html.index('id="drafts"') :]), rendered(markdown_report(assessment).partition("###")[2])):
        assert re.search(
            ".*".join(map(re.escape, [*first, *second, "Cases", "letters", "Tally"])), page.text, re.DOTALL
        )
    assert "The current prompt" not in html


def test_an_insertion_is_not_underlined_as_a_link_is():
    assert re.search(r"\nins \{[^}]*text-decoration: none", html_report(Assessment(mail_review())))
    assert "<b>an invoice in mail</b>" in markdown_report(Assessment(mail_review()))
