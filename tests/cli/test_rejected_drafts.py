from dataclasses import replace
from pathlib import Path

from tests.support import catalogue_of
from toolsift.catalogue.drafts import Draft, Drafts
from toolsift.project.file import save_project
from toolsift.project.project import Project
from toolsift.project.workspace import Workspace
from toolsift.ranking.profile_files import load_profile


def test_a_rejected_draft_is_in_no_patch_and_no_export(toolsift):
    base = catalogue_of(pay="Pays a bill.", ping="Pings a host.")
    drafts = Drafts(
        Draft(base.key(slot), tool, replace(tool, description=f"Was {decision}."), decision=decision)
        for slot, (tool, decision) in enumerate(zip(base, ("accepted", "rejected"), strict=True))
    )
    save_project(Path("p.toolsift"), Project(Workspace(base.sources, drafts=drafts), load_profile("verb-gate")))
    Path("code").mkdir()
    Path("code/server.py").write_text('PAY = "Pays a bill."\nPING = "Pings a host."\n')

    assert toolsift("export", "p.toolsift", "--output", "out.json").status == 0
    for text in (toolsift("patch", "p.toolsift", "--code", "code").out, Path("out.json").read_text()):
        assert "Was accepted." in text
        assert "Was rejected." not in text
