"""Takes what the window shows to people who do not have it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from toolsift.live.transcript import Transcript
from toolsift.ranking.overrides import tunables_of
from toolsift.text.wording import joined, plural
from toolsift.ui.context import WindowContext
from toolsift.ui.tasks import in_thread
from toolsift.ui.widgets.table import Table, copy_text, selected_rows

_MOST_ROWS = 50


def choose_report(context: WindowContext, title: str, transcripts: Sequence[Transcript]) -> None:
    kinds = "Web page (*.html);;Markdown, for a pull request (*.md)"
    name, kind = QFileDialog.getSaveFileName(context.window, "Write a Report", "review", kinds)
    if name:
        path = Path(name if Path(name).suffix else name + (".md" if "*.md" in kind else ".html"))
        context.tasks.start(path, "Writing the report", _write(context, path, title, transcripts), context.notice.fail)


async def _write(context: WindowContext, path: Path, title: str, transcripts: Sequence[Transcript]) -> None:
    from toolsift.report.review import Review
    from toolsift.report.writing import write_report

    session, workspace, changed = context.session, context.session.workspace, context.session.departures
    review = Review(
        session.catalogue,
        session.profile,
        profiles=[host for host in session.hosts.values() if host is not session.host and not host.meaning],
        cases=workspace.cases,
        prompt=session.selection.query.prompt,
        lint=workspace.lint,
        transcripts=transcripts,
        notes=workspace.notes,
        title=title,
        departures=joined(
            each.describe(changed[each.path]) for each in tunables_of(session.host) if each.path in changed
        ),
    )
    await in_thread(write_report, path, review)
    context.notice.say(
        f"Wrote {path}.", offer=("Open It", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path.absolute())))
    )


def copy_image(context: WindowContext, view: QWidget) -> None:
    QGuiApplication.clipboard().setPixmap(view.grab())
    context.notice.say("Copied the view as an image.", passing=True)


def main_table(view: QWidget) -> Table | None:
    tables = [table for table in view.findChildren(Table) if table.isVisible() and table.model().rowCount()]
    return max(tables, key=lambda table: (table.hasFocus(), table.width() * table.height()), default=None)


def copy_markdown(context: WindowContext, view: QWidget) -> None:
    """The selected rows if there are several, and else the first ones."""
    from toolsift.report.markdown import markdown_table

    if (table := main_table(view)) is None:
        return
    model, chosen = table.model(), selected_rows(table)
    rows = chosen if len(chosen) > 1 else range(min(model.rowCount(), _MOST_ROWS))
    columns = [at for at in range(model.columnCount()) if not table.isColumnHidden(at)]
    header = [str(model.headerData(at, Qt.Orientation.Horizontal)).replace("\n", " ") for at in columns]
    copy_text(markdown_table(header, [[str(model.index(row, at).data() or "") for at in columns] for row in rows]))
    context.notice.say(f"Copied {len(rows):,} of {plural(model.rowCount(), 'row')} as Markdown.", passing=True)
