"""Seeded random sequences in the real window. What it shows must be what the command line computes."""

import json
import random

import pytest
from PySide6.QtTest import QTest

from tests.support import definition, json_lines, write_json
from toolsift.catalogue.edits import save_edits
from toolsift.cli.application import run
from toolsift.ranking.profile_files import builtin_profiles
from toolsift.suite.files import save_suite
from toolsift.text.wording import number
from toolsift.ui.sliced_job import SlicedJob

WORDS = ["find", "send", "get", "delete", "mail", "order", "invoice", "user", "draft", "money", "the", "list"]
HOSTS = [profile.id for profile in builtin_profiles() if not profile.meaning]
MOVES = [
    "load",
    *["type", "edit"] * 3,
    "reshape",
    "pin",
    "undo",
    "undo",
    "redo",
    "host",
    "view",
    "reload",
    "save",
    "close",
]


class Sequence:
    def __init__(self, seed, open_window, choose_file, folder, qtbot):
        self.random, self.open_window, self.choose_file = random.Random(seed), open_window, choose_file
        self.folder, self.qtbot, self.files = folder, qtbot, []
        self.author = open_window()
        self.load()

    def words(self, most):
        return " ".join(self.random.choices(WORDS, k=self.random.randint(1, most)))

    def write(self, path):
        names = self.random.sample([f"{verb}_{noun}" for verb in WORDS[:4] for noun in WORDS[4:7]], 9)
        write_json(path, [definition(name, self.words(6)) for name in names])

    def load(self):
        self.files.append(self.folder / f"source{len(self.files)}.json")
        self.write(self.files[-1])
        self.choose_file(self.files[-1])
        self.author.menu("File", "Open…")
        self.settle()
        # Undoing the first would bring back the sample, which is no file of this folder.
        if len(self.files) == 1:
            self.author.project.history.clear()

    def type(self):
        self.author.menu("View", "Go to Prompt")
        QTest.keyClicks(self.author.prompt, self.words(4))

    def pick(self):
        self.author.window.show_explorer()
        self.author.pick(self.random.choice(self.author.names()))

    def edit(self):
        self.pick()
        self.author.type(self.author.draft, f" {self.words(3)}", at="end")

    def reshape(self):
        self.pick()
        self.author.menu("Edit", self.random.choice(["Duplicate", "Remove"]))

    def pin(self):
        self.author.window.cases.pin()

    def undo(self):
        self.author.project.history.undo()

    def redo(self):
        self.author.project.history.redo()

    def host(self):
        self.author.project.set_host(self.author.project.hosts[self.random.choice(HOSTS)])

    def view(self):
        self.author.window.show_view(self.random.choice(self.author.window.views))

    def reload(self):
        """Twice without waiting, so that the first result comes late."""
        for _ in range(2):
            self.write(self.random.choice(self.files))
            self.author.menu("File", "Reload")
            QTest.qWait(self.random.randint(0, 2))
        self.settle()

    def save(self):
        self.choose_file(self.folder / "work.toolsift")
        self.author.menu("File", "Save Project")

    def close(self):
        self.save()
        assert self.author.window.close()
        self.author = self.open_window()

    def settle(self):
        window = self.author.window
        self.qtbot.waitUntil(
            lambda: not (window.context.tasks.subjects or any(each.is_busy for each in window.findChildren(SlicedJob))),
            timeout=60_000,
        )

    def agrees(self, capsys):
        self.settle()
        author, session = self.author, self.author.project
        save_edits(self.folder / "edits.json", session.workspace.drafts)
        arguments = [str(source.address.path) for source in session.workspace.sources]
        arguments += ["--edits", str(self.folder / "edits.json"), "--profile", session.hosts.name, "--json"]
        assert run(["rank", *arguments, "--prompt", session.prompt], None) == 0
        (ranking,) = json_lines(capsys.readouterr().out)
        if session.prompt:
            rows = zip(author.names(), author.column("Score"), author.column("Stage"), strict=True)
            shown = [(name, score) for name, score, stage in rows if stage.startswith("Sent")]
            assert shown == [(hit["name"], number(hit["score"])) for hit in ranking["ranked"]]
        if session.workspace.cases:
            save_suite(self.folder / "cases.jsonl", session.workspace.cases)
            run(["check", *arguments, "--suite", str(self.folder / "cases.jsonl")], None)
            by_case = [case["passed"] for case in json.loads(capsys.readouterr().out)["cases"]]
            assert by_case == [verdict.passed for verdict in author.checks.suite.verdict.after.by_case]


@pytest.mark.parametrize("seed", range(3))
def test_the_window_agrees_with_the_command_line(seed, open_window, choose_file, tmp_path, qtbot, capsys):
    sequence = Sequence(seed, open_window, choose_file, tmp_path, qtbot)
    for _ in range(12):
        # Several moves before each look, so that background work is overtaken.
        for move in sequence.random.choices(MOVES, k=3):
            getattr(sequence, move)()
        sequence.agrees(capsys)
