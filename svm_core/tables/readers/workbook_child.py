"""A script: an xlsx file on standard input, its cells as JSON Lines on standard output.

A line is a sheet's name, or one of its rows as [number, cells]. Visible sheets come first.
"""

import io
import json
import sys
from contextlib import suppress

EXIT_TOO_LARGE = 3


def main(max_cells: int, memory_bytes: int) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with suppress(ImportError, ValueError, OSError):  # Not every system has this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    spanned = 0  # Blank cells count too: a few bytes can stand for millions.
    for about in sorted(sheets, key=lambda about: about.visible != SheetVisibleEnum.Visible):
        sheet = book.get_sheet_by_name(about.name)
        last_row, last_column = sheet.end or (-1, -1)
        spanned += (last_row + 1) * (last_column + 1)
        if spanned > max_cells:
            sys.exit(EXIT_TOO_LARGE)
        print(json.dumps(about.name))
        for number, row in enumerate(sheet.to_python(skip_empty_area=False), 1):
            if row.count("") < len(row):
                print(json.dumps([number, [*map(_text, row)]]))


def _text(value: object) -> str:
    text = str(value)
    if not isinstance(value, float):
        return text
    # A fourth decimal keeps a stored 1.234 from ever being read as 1234.
    return text + "0" if text[-4:-3] == "." else text.removesuffix(".0")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
