"""Invented logs and workbooks, and a short way to import them."""

import json
import zipfile
from xml.sax.saxutils import escape

from tests.support import source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.importing.files import CaseReader
from toolsift.importing.proposals import propose
from toolsift.importing.tool_names import ToolFinder

POND = Catalogue([source_of("pond", list_fish="Lists the fish.", feed_fish="Drops pellets.", shell="Finds a shell.")])


def finder_of(catalogue=POND):
    return ToolFinder(DraftedCatalogue(catalogue))


def imported(path, content=None, suite=(), catalogue=POND, fields=None):
    """The preview for a file, which is first written if there is a text, a document or bytes for it."""
    if content is not None:
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    finder = finder_of(catalogue)
    return propose([CaseReader(finder, suite, fields).read_file(path)], suite, finder)


def rows(preview):
    return [(each.case.prompt, list(each.case.queries), list(each.case.expected)) for each in preview.proposals]


def pairs(preview):
    return [(each.case.prompt, *each.case.expected) for each in preview.proposals]


def lines(*objects):
    return "".join(f"{json.dumps(each)}\n" for each in objects)


def user(content, **more):
    return {"type": "user", "sessionId": "s", "message": {"role": "user", "content": content}, **more}


def used(name, arguments=None, **more):
    block = {"type": "tool_use", "id": "t", "name": name, "input": arguments or {}}
    return {"type": "assistant", "sessionId": "s", "message": {"role": "assistant", "content": [block]}, **more}


def searched(query, **more):
    return used("ToolSearch", {"query": query}, **more)


def result(text):
    return user([{"type": "tool_result", "tool_use_id": "t", "content": text}])


def span(trace, name, time=0, **attributes):
    """In the names of attributes, two underscores stand for a dot."""
    listed = [
        {"key": key.replace("__", "."), "value": value if isinstance(value, dict) else {"stringValue": value}}
        for key, value in attributes.items()
    ]
    return {"traceId": trace, "name": name, "startTimeUnixNano": str(time), "attributes": listed}


def chat(trace, *prompts, time=0):
    messages = [{"role": "user", "parts": [{"type": "text", "content": prompt}]} for prompt in prompts]
    return span(trace, "chat", time, gen_ai__operation__name="chat", gen_ai__input__messages=json.dumps(messages))


def executed(trace, tool, time=0, **more):
    return span(trace, "call", time, gen_ai__operation__name="execute_tool", gen_ai__tool__name=tool, **more)


def export(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]}


def write_workbook(path, sheets, merged="", used_range="A1"):
    """The least that an .xlsx file can be. `merged` is a range of the first sheet."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def relationships(*entries):
        inner = "".join(f'<Relationship Id="r{at}" Type="{kinds}/{kind}" Target="{to}"/>' for at, kind, to in entries)
        namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{namespace}">{inner}</Relationships>'

    def cell(place, value):
        if isinstance(value, int):
            return f'<c r="{place}"><v>{value}</v></c>'
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else ""

    def row(number, values):
        cells = "".join(cell(f"{chr(65 + at)}{number}", value) for at, value in enumerate(values))
        return f'<row r="{number}">{cells}</row>'

    with zipfile.ZipFile(path, "w") as archive:
        listed = "".join(f'<sheet name="{name}" sheetId="{at + 1}" r:id="r{at}"/>' for at, name in enumerate(sheets))
        archive.writestr("_rels/.rels", relationships((0, "officeDocument", "xl/workbook.xml")))
        archive.writestr("xl/workbook.xml", f'<workbook {main} xmlns:r="{kinds}"><sheets>{listed}</sheets></workbook>')
        parts = [(at, "worksheet", f"worksheets/{at}.xml") for at in range(len(sheets))]
        archive.writestr("xl/_rels/workbook.xml.rels", relationships(*parts))
        for at, table in enumerate(sheets.values()):
            data = "".join(row(number, values) for number, values in enumerate(table, 1))
            merges = f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>' if merged and not at else ""
            body = f'<dimension ref="{used_range}"/><sheetData>{data}</sheetData>{merges}'
            archive.writestr(f"xl/worksheets/{at}.xml", f"<worksheet {main}>{body}</worksheet>")
    return path
