"""What the tests of locating and patching share."""

from tests.support import source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.edits import apply_edits, parse_edits
from toolsift.code.locating import locate
from toolsift.runtime.steps import run_to_end
from toolsift.shipping.placing import Placing


def write_files(folder, files):
    for name, code in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(code if isinstance(code, bytes) else code.encode())
    return folder


def read_files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in folder.rglob("*") if path.is_file()
    }


def located(folder, *definitions):
    found = run_to_end(locate(folder, [source_of("tools", *definitions)], lambda share: None))
    return {tool.name: in_code for tool, in_code in found.items()}


def patch_of(folder, definitions, *edits, agrees=False):
    catalogue = Catalogue([source_of("tools", *definitions)])
    drafts = apply_edits(DraftedCatalogue(catalogue), parse_edits(list(edits)))
    placing = run_to_end(Placing.find(folder, catalogue.sources, list(drafts), lambda share: None))
    return run_to_end(placing.patch(lambda edit: agrees))
