"""Reads the sheets of a workbook as rows of text."""

import io
import re
import zipfile
import zlib
from typing import NamedTuple

from toolsift import limits
from toolsift.errors import ReadError

_MOST_CELLS = 10_000_000
_USED_RANGE = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')
_UNREADABLE = "it is not a spreadsheet that can be read, or it has a password. Save it as .xlsx or CSV."


class Sheet(NamedTuple):
    """A sheet's name and its cells, from A1 on."""

    name: str
    rows: list[list[str]]


def read_sheets(data: bytes) -> list[Sheet]:
    """A formula gives its saved value. A cell that is merged over several rows is in each of them."""
    from python_calamine import CalamineError, CalamineWorkbook

    sheets = []
    try:
        if data.startswith(b"PK"):
            _check_size(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            for name in workbook.sheet_names:
                sheet = workbook.get_sheet_by_name(name)
                rows = [list(map(_cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
                for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
                    for row in rows[top + 1 : bottom + 1]:
                        row[left : left + 1] = rows[top][left : left + 1]
                sheets.append(Sheet(name, rows))
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError) as error:
        raise ReadError(_UNREADABLE) from error
    return sheets


def _check_size(data: bytes) -> None:
    """The parser unpacks whole sheets, and makes room for every cell of their used range."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.FILE_BYTES:
            raise ReadError(f"unpacked, {limits.FILE_TOO_LARGE}.")
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = _USED_RANGE.search(part.read(4096))
            if corner and _column_number(corner[1]) * int(corner[2]) > _MOST_CELLS:
                cell = (corner[1] + corner[2]).decode()
                raise ReadError(f"a sheet reaches to {cell}, which is over the limit of {_MOST_CELLS:,} cells.")


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number


def _cell_text(value: object) -> str:
    # A workbook has no whole numbers.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
