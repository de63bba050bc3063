"""One writer of Polars frames for each format."""

import io
import shutil
import tempfile
import traceback
from collections.abc import Callable, Iterator
from datetime import date, time
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl

from genrebridge.errors import InputError
from genrebridge.files import start_flushing
from genrebridge.tables.cells import as_text, cell_text
from genrebridge.tables.formulas import HARMLESS, RISKY

Batches = Iterator[pl.DataFrame]

_SHEET_ROWS = 1_048_576
_SHEET_COLUMNS = 16_384
_FIRST_DAY = date(1900, 3, 1)  # a sheet has no earlier year, and a leap day too many in this one
_CELL_LENGTH = 32_767
_EXACT_IN_A_SHEET = 10**15


def write_delimited(batches: Batches, stream: BinaryIO, format: str, separator: str) -> None:
    first = next(batches)
    for batch in chain([pl.DataFrame([first.columns], orient="row"), first], batches):
        guarded = pl.DataFrame([_guarded(column, format) for column in batch])
        # Through a buffer, so that a full disk or a closed pipe raises Python's own error.
        buffer = io.BytesIO()
        guarded.write_csv(buffer, include_header=False, separator=separator)
        stream.write(buffer.getbuffer())
        start_flushing(stream)


def _guarded(column: pl.Series, format: str) -> pl.Series:
    if column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Date):
        return column
    text = as_text(column)
    if not text.str.contains(RISKY).any():
        return text
    risky = text.str.contains(RISKY) & ~text.str.contains(HARMLESS[format])
    return ("'" + text).zip_with(risky, text).alias(column.name)


def _json_lines(batch: pl.DataFrame) -> str:
    """JSON has no bytes, so a column that holds any becomes text."""
    columns = [as_text(column) if "Binary" in str(column.dtype) else column for column in batch]
    return pl.DataFrame(columns).write_ndjson()


def _write_json_lines(batches: Batches, stream: BinaryIO) -> None:
    for batch in batches:
        stream.write(_json_lines(batch).encode())


def _write_json(batches: Batches, stream: BinaryIO) -> None:
    opening = "["
    for batch in batches:
        if batch.height:
            stream.write((opening + _json_lines(batch)[:-1].replace("\n", ",\n")).encode())
            opening = ",\n"
    stream.write(b"[]\n" if opening == "[" else b"]\n")


def _write_parquet(batches: Batches, stream: BinaryIO) -> None:
    """Polars cannot append to a Parquet file, so the batches wait on disk."""
    with tempfile.TemporaryDirectory() as folder:
        parts = []
        for number, batch in enumerate(batches):
            parts.append(Path(folder, f"{number}.arrow"))
            batch.write_ipc(parts[-1], compression="lz4")
        whole = Path(folder, "whole.parquet")
        pl.scan_ipc(parts).sink_parquet(whole)
        with whole.open("rb") as written:
            shutil.copyfileobj(written, stream)


def _write_workbook(batches: Batches, stream: BinaryIO) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    table, buffer = _fitting_a_sheet(batches), io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        book = xlsxwriter.Workbook(buffer, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        _fill_sheet(book, table)
        try:
            book.close()
        except FileCreateError as error:
            cause = error.args[0]  # the system's own error, such as a full disk
            traceback.clear_frames(cause.__traceback__)  # lets the library's zip close before its buffer
            raise cause from None
    stream.write(buffer.getbuffer())


def _fitting_a_sheet(batches: Batches) -> pl.DataFrame:
    """The whole table. One that a sheet cannot hold is refused before the slow work of writing it."""
    parts, rows = [], 1
    for batch in batches:
        parts.append(batch)
        rows += batch.height
        for what, count, most in (("columns", batch.width, _SHEET_COLUMNS), ("rows", rows, _SHEET_ROWS)):
            if count > most:
                raise InputError(f"a sheet holds {most:,} {what}, and there are more: write CSV or Parquet")
    return pl.concat(parts, how="vertical_relaxed")


def _fill_sheet(book: Any, table: pl.DataFrame) -> None:
    sheet = book.add_worksheet()
    moments = {
        date: book.add_format({"num_format": "yyyy-mm-dd"}),
        time: book.add_format({"num_format": "hh:mm:ss"}),
    }
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, table.width - 1, 22)
    for number, row in enumerate(chain([table.columns], table.iter_rows())):
        for place, cell in enumerate(row):
            if type(cell) in (int, float) and abs(cell) < _EXACT_IN_A_SHEET:
                sheet.write_number(number, place, cell)
            elif type(cell) is time or (type(cell) is date and cell >= _FIRST_DAY):
                sheet.write_datetime(number, place, cell, moments[type(cell)])
            elif text := cell_text(cell):
                if len(text) > _CELL_LENGTH:
                    raise InputError(
                        f"row {number + 1} has more text than a cell holds: write CSV or Parquet"
                    )
                if text.startswith("<r>") and text.endswith(
                    "</r>"
                ):  # the library would take it for its own XML
                    sheet.write_rich_string(number, place, text[0], text[1], text[2:])
                else:
                    sheet.write_string(number, place, text)


WRITERS: dict[str, Callable[[Batches, BinaryIO], None]] = {
    "json": _write_json,
    "jsonl": _write_json_lines,
    "parquet": _write_parquet,
    "xlsx": _write_workbook,
}
