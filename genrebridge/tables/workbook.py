"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Set
from typing import TYPE_CHECKING

import polars as pl

from genrebridge.errors import InputError
from genrebridge.tables.cells import as_text
from genrebridge.tables.header import SAMPLE_ROWS, Header, find_header
from genrebridge.tables.names import clean_names, listed
from genrebridge.tables.streams import refusing_damage

if TYPE_CHECKING:
    from fastexcel import ExcelReader

MAX_SHEET_CELLS = 100_000_000


def read_workbook(data: bytes, sheet: str | None, expected: Set[str], name: str) -> pl.DataFrame:
    """The named sheet, as text, or else the one visible sheet whose header has expected names."""
    header, cells = _choose_sheet(data, sheet, expected, name)
    body = cells.slice(header.index + 1)
    used = [index for index, column in enumerate(body) if column.null_count() < len(column)]
    width = max(len(header.cells), max(used, default=0) + 1)
    body = body.select(body.columns[:width])
    body.columns = clean_names([*header.cells, *[""] * (width - len(header.cells))], name)
    return body


def with_types(cells: pl.DataFrame) -> pl.DataFrame:
    """Columns of numbers, dates and times as such, so that they are written back as they were."""
    return pl.DataFrame([_typed(column) for column in cells])


def _typed(text: pl.Series) -> pl.Series:
    if text.null_count() == len(text):
        return text
    if text.str.contains(r"^1899-12-31 \d\d:\d\d:\d\d$").all():  # a time is a moment of day zero
        return text.str.slice(11).str.to_time(strict=False)
    if text.str.contains(r"^\d{4}-\d\d-\d\d 00:00:00$").all():
        dates = text.str.head(10).str.to_date("%Y-%m-%d", strict=False)
        return dates if dates.null_count() == text.null_count() else text
    numbers = (text.cast(dtype, strict=False) for dtype in (pl.Int64, pl.Float64))
    return next((column for column in numbers if as_text(column).equals(text)), text)


def workbook_preamble(data: bytes, sheet: str | None, expected: Set[str], name: str) -> list[list[str]]:
    """The rows above the header."""
    header, cells = _choose_sheet(data, sheet, expected, name)
    return [list(row) for row in cells.head(header.index).fill_null("").rows()]


def workbook_rows(data: bytes, sheet: str | None, expected: Set[str], name: str) -> list[list[str]]:
    """Every row as it stands."""
    return [list(row) for row in _choose_sheet(data, sheet, expected, name)[1].fill_null("").rows()]


def _choose_sheet(
    data: bytes, sheet: str | None, expected: Set[str], name: str
) -> tuple[Header, pl.DataFrame]:
    import fastexcel

    _refuse_vast_sheets(data, name)
    try:
        tables = _tables(fastexcel.read_excel(data), sheet, expected, name)
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{name} cannot be read as a workbook: {cause}", [name]) from error
    if not tables:
        raise InputError(f"{name} is empty", [name])
    most = max(header.known for header, _ in tables.values())
    best = [title for title, (header, _) in tables.items() if header.known >= min(most, 2)]
    if len(best) > 1:
        raise InputError(
            f"{name} has a table on each of the sheets {listed(best)}: name one, as in '{name}#{best[0]}'",
            best,
        )
    return tables[best[0]]


def _refuse_vast_sheets(data: bytes, name: str) -> None:
    """The library lays out the whole rectangle, so one far-off cell could fill the memory."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    with refusing_damage(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.namelist():
            xml = archive.read(member) if member.startswith("xl/worksheets/") else b""
            if wide := set(re.findall(rb' r="([A-Z]{2,3})\d', xml)):
                letters = max(wide, key=lambda letters: (len(letters), letters))
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
                rows = max(map(int, re.findall(rb' r="[A-Z]{1,3}(\d{1,7})', xml)))
                if rows * columns > MAX_SHEET_CELLS:
                    raise InputError(
                        f"{name} has a sheet that reaches to {letters.decode()}{rows}, more than "
                        f"{MAX_SHEET_CELLS:,} cells: clear what lies outside the table"
                    )


def _tables(
    book: "ExcelReader", sheet: str | None, expected: Set[str], name: str
) -> dict[str, tuple[Header, pl.DataFrame]]:
    if sheet is not None and sheet not in book.sheet_names:
        raise InputError(f"{name} has no sheet '{sheet}'. Its sheets are {listed(book.sheet_names)}", [sheet])
    tables = {}
    for title in book.sheet_names if sheet is None else [sheet]:
        loaded = book.load_sheet(title, header_row=None, dtypes="string")
        if sheet is None and loaded.visible != "visible":
            continue
        cells = loaded.to_polars()
        if header := find_header(cells.head(SAMPLE_ROWS).fill_null("").rows(), expected):
            tables[title] = header, cells
    return tables
