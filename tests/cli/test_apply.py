from pathlib import Path

from tests.support import write_json

EDIT = {"tool": "get_mail", "description": "Reads one."}


def test_apply_can_write_over_its_source(toolsift):
    before = Path("mail.json").read_text()
    write_json(Path("edits.json"), {"edits": [EDIT]})
    assert toolsift("apply", "mail.json", "--edits", "edits.json", "--output", "mail.json").status == 0
    assert Path("mail.json").read_text() == before.replace("Gets one.", "Reads one.")


def test_apply_writes_nothing_when_it_cannot_be_faithful(toolsift):
    Path("printed.txt").write_text("[{'name': 'get_mail', 'description': 'Gets one.'}]")
    write_json(Path("edits.json"), {"edits": [EDIT]})
    result = toolsift("apply", "printed.txt", "--edits", "edits.json", "--output", "out.txt")
    assert (result.status, Path("out.txt").exists()) == (2, False)
    assert "printed Python" in result.err


def test_patch_prints_the_patch_and_lists_the_rest(toolsift):
    Path("server.py").write_text('GET = "Gets one."\nTool(name="get_mail", description=GET)\n')
    write_json(Path("edits.json"), {"edits": [EDIT, {"tool": "list_mail", "name": "find_mail"}]})
    result = toolsift("patch", "mail.json", "--edits", "edits.json", "--code", ".")
    assert result.status == 0
    assert '+GET = "Reads one."' in result.out
    assert "find_mail" in result.err
