"""The window's menus, each as a list of records."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from toolsift.catalogue.samples import samples
from toolsift.project.history import UndoStep
from toolsift.ranking.selection import Stage
from toolsift.text.wording import shortened
from toolsift.ui.hosts.dialog import MyHostsDialog
from toolsift.ui.review.sharing import copy_image, copy_markdown, main_table
from toolsift.ui.sidebar.sample_guide import TOUR_SEEN
from toolsift.ui.theme import APPEARANCES
from toolsift.ui.widgets.controls import without_mnemonic
from toolsift.ui.widgets.menu import Keys, MenuAction, MenuEntry, MenuFiller, Submenu, enabled_actions, pop_up
from toolsift.ui.widgets.shortcuts import BACK_KEYS, PRESENT_KEYS
from toolsift.ui.window import MainWindow, open_windows

_FIND_KEYS = "Ctrl+K"


def add_menus(window: MainWindow) -> None:
    for title, entries in _menus(window).items():
        MenuFiller(window.menuBar().addMenu(title), entries)
    table = window.explorer.table.view
    table.customContextMenuRequested.connect(partial(pop_up, table.viewport(), entries=_tool_entries(window)))


def _menus(window: MainWindow) -> dict[str, list[MenuEntry]]:
    return {
        "&File": _file_menu(window),
        "&Edit": _edit_menu(window),
        "&View": _view_menu(window),
        "&Suite": _suite_menu(window),
        "&Review": _review_menu(window),
        "&Help": _help_menu(window),
    }


def _find_anything(window: MainWindow) -> None:
    from toolsift.ui.quick_find import Findable, QuickFind

    context = window.context
    catalogue, cases = context.project.catalogue, context.project.contents.cases
    entries = (entry for entries in _menus(window).values() for entry in entries)
    commands = list({action.text: action for action in enabled_actions(entries) if action.keys != _FIND_KEYS}.values())
    tools = [catalogue.tool(slot) for slot in range(catalogue.slot_count)]

    def keys_of(at: int) -> str:
        return "".join(each.toString(QKeySequence.SequenceFormat.NativeText) for each in commands[at].shortcuts[:1])

    kinds = (
        Findable("Command", [each.text for each in commands], keys_of, lambda at: commands[at].run()),
        Findable(
            "Tool",
            [tool.name for tool in tools],
            lambda at: tools[at].source,
            lambda at: context.show_tool(catalogue.key(at)),
        ),
        Findable("Case", [case.prompt for case in cases], lambda at: ", ".join(cases[at].expected), window.show_case),
    )
    QuickFind(window, kinds).show()


def _open_notes(window: MainWindow) -> None:
    from toolsift.ui.project.notes_dialog import NotesDialog

    NotesDialog(window.context).open()


def _open_preferences(window: MainWindow) -> None:
    from toolsift.ui.preferences import Preferences

    Preferences(window.context).open()


def _quit() -> None:
    """Each window asks about its own unsaved work."""
    for window in open_windows():
        window.close()


def _file_menu(window: MainWindow) -> list[MenuEntry]:
    opener = window.sources.opener
    saving = window.saving
    drafts = window.drafts

    def sample_entries() -> list[MenuEntry]:
        return [MenuAction(sample.title, partial(opener.open_sample, sample)) for sample in samples()]

    def recent() -> list[MenuEntry]:
        names = window.context.settings.texts("recent")
        entries: list[MenuEntry] = [
            MenuAction(without_mnemonic(name), partial(opener.open_paths, [Path(name)])) for name in names
        ]
        return entries or [MenuAction("Nothing yet", lambda: None, enabled=lambda: False)]

    return [
        MenuAction("&New Project", window.projects.new, Keys.New),
        *window.sources.entries_to_add(),
        Submenu("Open &Recent", recent),
        MenuAction("Recover Unsaved &Work", window.projects.recover, enabled=window.projects.can_recover),
        Submenu("Sa&mples", sample_entries),
        None,
        MenuAction("R&eload", window.reload, "Ctrl+R; F5", window.can_reload),
        Submenu("So&urce", window.sidebar.source_entries),
        None,
        MenuAction("&Save Project", saving.save, Keys.Save),
        MenuAction("Save Project &As…", saving.save_as, "Ctrl+Shift+S"),
        MenuAction("Project No&tes…", partial(_open_notes, window)),
        None,
        MenuAction("S&hip Drafts…", window.ship, "Ctrl+Shift+E", drafts.has_drafts),
        MenuAction(
            "Undo the Last Appl&y", window.applier.undo_and_tell, enabled=lambda: window.applier.patch is not None
        ),
        MenuAction(
            "Set Up CI…", window.set_up_ci, enabled=lambda: drafts.has_source() and not window.context.project.is_sample
        ),
        MenuAction("&Import Drafts…", saving.load_edits, enabled=drafts.has_source),
        MenuAction("Export &Drafts…", saving.save_edits_as, enabled=drafts.has_drafts),
        None,
        MenuAction("&Quit", _quit, "Ctrl+Q"),
    ]


def _edit_menu(window: MainWindow) -> list[MenuEntry]:
    context = window.context
    drafts = window.drafts

    def titled(verb: str, steps: list[UndoStep]) -> str:
        return f"{verb} {steps[-1].label}" if steps else verb

    def is_in_code() -> bool:
        found = context.project.current and window.sources.places.of(context.project.current)
        return bool(found and found.place)

    def open_in_editor() -> None:
        if key := context.project.current:
            window.sources.places.open_tool(key)

    undo = MenuAction(
        "&Undo",
        lambda: context.project.undo(),
        Keys.Undo,
        enabled=lambda: bool(context.project.history.done),
        title=lambda: titled("&Undo", context.project.history.done),
    )
    redo = MenuAction(
        "&Redo",
        lambda: context.project.redo(),
        Keys.Redo,
        enabled=lambda: bool(context.project.history.undone),
        title=lambda: titled("&Redo", context.project.history.undone),
    )

    return [
        undo,
        redo,
        None,
        MenuAction("Paste Tools or Cases", window.paste, Keys.Paste),
        None,
        *_tool_entries(window),
        MenuAction("Open in Your &Editor", open_in_editor, "F4", is_in_code),
        None,
        MenuAction("Ask an Assistant for a Re&wording…", partial(_ask, window, "rewording"), enabled=drafts.has_source),
        MenuAction("&New Tool", drafts.add, "Ctrl+T", drafts.has_source),
        MenuAction("Revert &All Drafts", drafts.revert_all, enabled=drafts.has_drafts),
        None,
        MenuAction("Preference&s…", partial(_open_preferences, window), "Ctrl+,"),
    ]


def _ask(window: MainWindow, kind: str) -> None:
    window.cases.ask_assistant(kind, window.drafts.slot if window.drafts.has_tool() else None)


def _tool_entries(window: MainWindow) -> list[MenuEntry]:
    """Also the table's context menu."""
    drafts = window.drafts
    cases = window.cases
    editor = window.explorer.editor

    def edit(start: Callable[[], None]) -> None:
        drafts.show_in_explorer()
        start()

    return [
        MenuAction(
            "S&tar as the Tool That Should Win",
            cases.toggle_star,
            "Ctrl+B",
            _over_prompt(window, cases.can_star),
            cases.is_starred,
        ),
        MenuAction(
            "Starred Tool Must &Beat This", cases.beat_current, enabled=_over_prompt(window, cases.can_beat_current)
        ),
        MenuAction("&Edit Description", partial(edit, editor.edit_description), "Ctrl+E", drafts.has_tool),
        MenuAction("Rena&me Tool", partial(edit, editor.edit_name), enabled=drafts.has_tool),
        MenuAction("&Duplicate Tool", drafts.duplicate, "Ctrl+D", drafts.has_tool),
        MenuAction("Rem&ove or Restore Tool", drafts.remove_or_restore, enabled=drafts.has_tool),
        MenuAction("Re&vert Tool", drafts.revert, enabled=drafts.has_draft),
        None,
        MenuAction("&Copy Name", drafts.copy_name, enabled=drafts.has_selection),
        MenuAction("Copy De&finition", drafts.copy_definition, enabled=drafts.has_selection),
    ]


def _over_prompt(window: MainWindow, is_possible: Callable[[], bool]) -> Callable[[], bool]:
    """For a command on the prompt or its ranking, which must not act from a view that does not show them."""
    return lambda: window.prompt_bar.isVisible() and is_possible()


def _view_menu(window: MainWindow) -> list[MenuEntry]:
    table = window.explorer.table
    context = window.context
    appearance = context.appearance

    def has_ranker() -> bool:
        return context.project.hosts.viewed.has_ranker

    def has_searches() -> bool:
        return not window.prompt_bar.searches.isHidden()

    def go_to_search() -> None:
        start_typing(window.prompt_bar.searches.edits[context.project.working.search_at])

    def go_to_filter() -> None:
        if field := window.view.filter_field():
            start_typing(field)

    def shows_gated() -> bool:
        return context.project.is_indexed and context.project.filtered.stage is Stage.GATED

    def toggle_gated() -> None:
        table.show_stage(None if shows_gated() else Stage.GATED)

    def is_chosen(choice: str) -> bool:
        return appearance.choice == choice

    def appearances() -> list[MenuEntry]:
        return [
            MenuAction(each.capitalize(), partial(appearance.choose, each), checked=partial(is_chosen, each))
            for each in APPEARANCES
        ]

    def set_prompt(prompt: str) -> None:
        context.project.set_prompt(prompt)

    def earlier_prompts() -> list[MenuEntry]:
        entries: list[MenuEntry] = []
        for prompt in window.prompt_history.prompts:
            entries.append(MenuAction(without_mnemonic(shortened(prompt, 80)), partial(set_prompt, prompt)))
        return entries or [MenuAction("None yet", lambda: None, enabled=lambda: False)]

    def start_typing(field: QLineEdit | QPlainTextEdit) -> None:
        if not field.isVisible():
            window.show_explorer()
        field.setFocus()
        field.selectAll()

    views = [
        MenuAction(title, partial(window.show_titled, title), f"Ctrl+{number}", checked=partial(window.is_on, title))
        for number, (title, _, _) in enumerate(window.entries)
    ]
    return [
        MenuAction("Find a &Command, Tool or Case…", partial(_find_anything, window), _FIND_KEYS),
        None,
        *views,
        MenuAction("&Back", window.navigation.go_back, BACK_KEYS, window.navigation.can_go_back),
        None,
        Submenu("&Earlier Prompts", earlier_prompts),
        MenuAction("Go to &Prompt", partial(start_typing, window.prompt_bar.prompt), "Ctrl+L"),
        MenuAction("Go to Searc&h", go_to_search, "Ctrl+Shift+L", has_searches),
        MenuAction("&Filter This View", go_to_filter, Keys.Find, lambda: window.view.filter_field() is not None),
        MenuAction("&Gated-out Tools", toggle_gated, "Ctrl+G", table.isVisible, shows_gated),
        None,
        MenuAction("&What If…", window.prompt_bar.open_what_if, "Ctrl+I", _over_prompt(window, has_ranker)),
        MenuAction(
            "&Reset What If",
            lambda: context.project.reset_overrides(),
            enabled=lambda: bool(context.project.hosts.overrides),
        ),
        MenuAction("&Open a Host’s Profile…", window.profiles.choose),
        MenuAction("&Save This Host as a Profile…", window.profiles.save, enabled=has_ranker),
        None,
        Submenu("&Appearance", appearances),
    ]


def _suite_menu(window: MainWindow) -> list[MenuEntry]:
    cases = window.cases

    failures = window.explorer.failures
    can_pin = _over_prompt(window, cases.can_pin)
    can_step = _over_prompt(window, failures.has_failures)

    def find_edits() -> None:
        window.show_view(window.suite)
        window.suite.show_page(window.suite.fixes)
        window.suite.fixes.find_edits()

    def run_live() -> None:
        window.show_view(window.live)
        window.live.set_up()

    return [
        MenuAction("My &Hosts and Tools…", lambda: MyHostsDialog(window.context).open()),
        None,
        MenuAction("&Pin Prompt as a Case", cases.pin, "Ctrl+P", can_pin),
        MenuAction("Starred Tool Must Be &First", cases.toggle_first, enabled=can_pin, checked=cases.must_be_first),
        MenuAction("&New Case…", lambda: window.suite.cases.new()),
        MenuAction("P&aste Cases", cases.paste),
        None,
        MenuAction("Ne&xt Failure", failures.go_on, "F8", can_step),
        MenuAction("Pre&vious Failure", failures.go_back, "Shift+F8", can_step),
        MenuAction("Find E&dits", find_edits, enabled=lambda: bool(cases.cases)),
        None,
        MenuAction("&Import Cases…", cases.choose_file),
        MenuAction("&Export Cases…", cases.export, enabled=lambda: bool(cases.cases)),
        None,
        MenuAction(
            "Ask an Assistant for Pr&ompts…", partial(_ask, window, "prompts"), enabled=window.drafts.has_source
        ),
        MenuAction(
            "Ask an Assistant for &Searches…", partial(_ask, window, "searches"), enabled=lambda: bool(cases.cases)
        ),
        MenuAction("&Run on a Model…", run_live),
    ]


def _review_menu(window: MainWindow) -> list[MenuEntry]:
    context = window.context

    return [
        MenuAction("&Present", window.present, PRESENT_KEYS),
        MenuAction("Write a &Report…", window.write_report, "Ctrl+Shift+R", window.drafts.has_source),
        None,
        MenuAction("Copy View as an &Image", lambda: copy_image(context, window.work), "Ctrl+Shift+C"),
        MenuAction(
            "Copy Table as &Markdown",
            lambda: copy_markdown(context, window.view),
            "Ctrl+Shift+M",
            lambda: main_table(window.view) is not None,
        ),
    ]


def _help_menu(window: MainWindow) -> list[MenuEntry]:
    pages = {"Suite": "suites", "Findings": "findings", "Live runs": "live", "Compare": "hosts", "Overview": "overview"}

    def page() -> str:
        is_fixing = window.is_on("Suite") and window.suite.fixes.isVisible()
        return "fixing" if is_fixing else pages.get(window.view.title, "explorer")

    def open_manual(name: str) -> None:
        from toolsift.ui.help import Manual

        Manual(window, name).open()

    def open_shortcuts() -> None:
        from toolsift.ui.help import show_shortcuts

        show_shortcuts(window)

    def open_about() -> None:
        from toolsift.ui.help import show_about

        show_about(window)

    def tour() -> None:
        window.context.settings.keep(TOUR_SEEN, "")
        window.sources.opener.open_sample(samples()[0])

    return [
        MenuAction("&Help for This View", lambda: open_manual(page()), "F1"),
        MenuAction("Take the &Tour", tour),
        MenuAction("T&utorial", partial(open_manual, "tutorial")),
        MenuAction("&Keyboard Shortcuts", open_shortcuts, "Ctrl+/"),
        None,
        MenuAction("&About Toolsift", open_about),
    ]
