"""Keeps text from being run as a formula when it lands in a spreadsheet."""

_FORMULA_STARTS = "=+-@\t\r"


def as_text_cell(text: str, also: str = "") -> str:
    return f"'{text}" if text.lstrip("' ").startswith(tuple(_FORMULA_STARTS + also)) else text


def from_text_cell(cell: str) -> str:
    """The inverse of `as_text_cell`."""
    return cell[1:] if cell == as_text_cell(cell[1:]) and cell.startswith("'") else cell
