"""The right of a slide: what a draft or a case comes to, the original beside the draft, and the decision."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from toolsift.catalogue.drafts import Decision, Draft
from toolsift.project.review import CaseEffects, MovedCase
from toolsift.report.draft_diffs import changed_texts
from toolsift.suite.verdict import Effect
from toolsift.text.wording import joined, shortened, token_change
from toolsift.ui.context import WindowContext
from toolsift.ui.editor.side_by_side import SideBySide
from toolsift.ui.widgets.controls import ElidedLabel, button, label, named, set_role, showable
from toolsift.ui.widgets.layouts import column, panel, row
from toolsift.ui.widgets.shortcuts import key_name

_MOST_CASES_NAMED = 3
_VERBS: dict[Decision, str] = {"accepted": "Accept", "rejected": "Reject"}
# By `Draft.kind`.
_DRAFT_HEADINGS = {"edited": "Draft", "new": "Draft: a new tool", "removed": "Draft: removes the tool"}


class DraftPane(QWidget):
    """Shows a draft to decide on, or a case with the draft that moved it."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        self._draft: Draft | None = None
        self.heading = ElidedLabel("heading")
        self.effect = label(wrap=True)
        self.effect.setMinimumWidth(1)
        self.cases = [ElidedLabel() for _ in range(_MOST_CASES_NAMED)]
        self.texts = SideBySide("text")
        self.texts.draft.setReadOnly(True)
        self._original_heading = ElidedLabel("heading")
        self._original_heading.say("Original")
        self._draft_heading = ElidedLabel("heading")
        self.decisions: dict[Decision, QPushButton] = {
            "accepted": button(_VERBS["accepted"], partial(self._decide, "accepted"), key_name("Alt+A"), "check"),
            "rejected": button(_VERBS["rejected"], partial(self._decide, "rejected"), key_name("Alt+R"), "close"),
        }
        self.note = named(QLineEdit(placeholderText=f"A note on this draft ({key_name('Alt+N')})"), "Note")
        self.note.textEdited.connect(self._annotate)
        self._decision_row = panel(row(*self.decisions.values(), (self.note, 1)))
        headings = row((self._original_heading, 1), (self._draft_heading, 1))
        texts = column(headings, (self.texts, 1), gap=4)
        summary = column(self.heading, self.effect, *self.cases, gap=2)
        self.setLayout(column(summary, (texts, 1), self._decision_row, gap=10))

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._scroll_to_changes)

    def show_draft(self, draft: Draft, effects: CaseEffects | None) -> None:
        """`effects` is None while the cases are being judged."""
        self._draft = draft
        self.heading.say(f"This draft alone · {token_change(draft.token_change)}")
        self.effect.setText(showable(effects.text if effects else "Judging the cases…"))
        self._name_cases(effects.cases if effects else [])
        self._show_texts(draft)
        self._decision_row.show()
        for decision, each in self.decisions.items():
            is_chosen = draft.decision == decision
            set_role(each, decision if is_chosen else "")
            each.setText(f"{_VERBS[decision]}ed" if is_chosen else _VERBS[decision])
        if self.note.text() != showable(draft.note):
            self.note.setText(showable(draft.note))

    def show_case(self, move: MovedCase, causes: Sequence[Draft], own: Draft | None) -> None:
        """`causes` are the drafts that each do this to the case alone. With none, its `own` tool's text is shown."""
        self._draft = None
        names = joined((draft.tool.name for draft in causes), most=3)
        self.heading.say(f"Caused by the draft of {names}" if causes else f"Result on {move.verdicts[0].host.title}")
        self.effect.setText(showable(shortened(move.drafted.reason, 300)))
        self._name_cases([])
        self._show_texts(causes[0] if causes else own)
        self._decision_row.hide()

    def _name_cases(self, cases: Sequence[tuple[Effect, str]]) -> None:
        lines = [(f"{effect.capitalize()}: {case}", "error" if effect == "broken" else "") for effect, case in cases]
        last = len(self.cases) - 1
        if len(lines) > len(self.cases):
            lines[last:] = [(f"and {len(lines) - last:,} more", "muted")]
        for at, case_label in enumerate(self.cases):
            case_label.setVisible(at < len(lines))
            if at < len(lines):
                case_label.say(*lines[at])

    def _show_texts(self, draft: Draft | None) -> None:
        is_changed = draft is not None and not draft.changes_nothing
        has_original = is_changed and draft is not None and draft.original is not None
        self._original_heading.setVisible(has_original)
        self.texts.show_original(has_original)
        self._draft_heading.say(_DRAFT_HEADINGS[draft.kind] if draft and is_changed else "Description")
        texts = _whole_texts(draft) if draft else ("", "")
        if texts != (self.texts.original.text, self.texts.draft.text):
            QTimer.singleShot(0, self, self._scroll_to_changes)
        self.texts.show_texts(draft and draft.key, *texts)

    def _scroll_to_changes(self) -> None:
        """Nobody scrolls on a projector, and a change may be at the end of a long description."""
        original, draft = self.texts.original, self.texts.draft
        original.verticalScrollBar().setValue(draft.verticalScrollBar().value())
        # The original follows the draft, unless it has a removal of its own to show.
        for side in (draft, original) if original.extraSelections() else (draft,):
            cursor = side.textCursor()
            cursor.setPosition(min((each.cursor.selectionStart() for each in side.extraSelections()), default=0))
            side.setTextCursor(cursor)
            side.centerCursor()

    def _decide(self, decision: Decision) -> None:
        if draft := self._draft:
            self._context.project.decide(draft, "" if draft.decision == decision else decision)

    def _annotate(self, note: str) -> None:
        if self._draft:
            self._context.project.annotate(self._draft, note)


def _whole_texts(draft: Draft) -> tuple[str, str]:
    """The original's and the draft's: any other changed fields, and then the description."""
    old, new = draft.change
    others = [each for each in changed_texts(draft) if each.label != "Description"] if old and new else []
    heading = "Description: " if others else ""
    original = [f"{each.label}: {each.old}" for each in others] + [heading + old.description if old else ""]
    drafted = [f"{each.label}: {each.new}" for each in others] + [heading + new.description if new else ""]
    return "\n\n".join(original), "\n\n".join(drafted)
