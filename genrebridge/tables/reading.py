"""The one reader of tables: any format, file, standard input or data frame."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import Protocol

import polars as pl

from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.tables import libraries
from genrebridge.tables.cells import as_text, trimmed
from genrebridge.tables.delimited import (
    delimited_preamble,
    delimited_rows,
    delimited_separator,
    read_delimited,
)
from genrebridge.tables.frames import frame_batches
from genrebridge.tables.names import HEADER_NAMES, clean_names, find_column, fold_name, need_column
from genrebridge.tables.records import read_json
from genrebridge.tables.streams import Stream, damaged, display_name, open_stream, plain_name
from genrebridge.tables.workbook import read_workbook, with_types, workbook_preamble, workbook_rows


class Frame(Protocol):
    """A Polars, pandas, Dask or Arrow table."""

    @property
    def columns(self) -> object: ...


TableSource = PathLike | Frame | Sequence[Mapping[str, object]] | Mapping[str, object]
Progress = Callable[[float], None]

_ARROW = b"ARROW1\0"
_COLUMNAR = (b"PAR1\x15", _ARROW)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    source: TableSource,
    *,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    expected: Iterable[str] = (),
) -> pl.DataFrame:
    """A whole table, with each cell as trimmed text, or null where it is empty.

    Columns named in `required` or `optional` get that spelling, however the header has it, and the others
    keep their own. `expected` names further columns by which the header can be told from a title.

    >>> read_table([{" Tag ": "NA", "Plays": 311}], required=["tag"]).rows(named=True)
    [{'tag': 'NA', 'Plays': '311'}]
    """
    batches = read_batches(source, expected=[*required, *optional, *expected])
    table = pl.concat(pl.DataFrame([as_text(column) for column in batch]) for batch in batches)
    names = {need_column(table.columns, name, table_name(source)): name for name in required}
    names |= {found: name for name in optional if (found := find_column(table.columns, name))}
    return table.select(trimmed(pl.all())).rename(names)


def read_batches(
    source: TableSource, *, expected: Iterable[str] = (), progress: Progress | None = None
) -> Iterator[pl.DataFrame]:
    """A table in parts, at least one, with its cells as they are stored: typed, and not trimmed.

    `progress` is told the share of a file that has been read.
    """
    if not isinstance(source, str | os.PathLike):
        yield from (_with_clean_names(batch, table_name(source)) for batch in frame_batches(source))
        return
    path, sheet = path_and_sheet(source)
    with open_stream(path) as stream:
        names = _header_names(expected)
        for batch in _file_batches(stream, plain_name(path).suffix.lower(), sheet, names):
            yield _with_clean_names(batch, stream.name)
            if progress:
                progress(stream.fraction_read)


def read_preamble(path: PathLike, *, expected: Iterable[str] = ()) -> list[list[str]]:
    """The rows that `read_table` skips above the header of a sheet or of delimited text, such as metadata."""
    path, sheet = path_and_sheet(path)
    names = _header_names(expected)
    with open_stream(path) as stream:
        if stream.peek(4) in _WORKBOOKS:
            return workbook_preamble(stream.read_all(), sheet, names, stream.name)
        return [] if stream.peek(8).startswith(_COLUMNAR) else delimited_preamble(stream, names)


def read_rows(path: PathLike, *, expected: Iterable[str] = ()) -> list[list[str]]:
    """Every row of a small table that may have no header. `expected` names help to choose a sheet."""
    file, sheet = path_and_sheet(path)
    with open_stream(file) as stream:
        if stream.peek(4) in _WORKBOOKS:
            return workbook_rows(stream.read_all(), sheet, set(map(fold_name, expected)), stream.name)
        if not stream.peek(8).startswith(_COLUMNAR):
            return delimited_rows(stream)
    table = read_table(path).fill_null("")
    return [table.columns, *map(list, table.rows())]


def csv_separator(source: TableSource) -> str:
    """The separator for a CSV that stands in for `source`: a semicolon if that is a CSV file with them."""
    if (
        isinstance(source, str | os.PathLike)
        and plain_name(source).suffix.lower() == ".csv"
        and Path(source).is_file()
    ):
        with open_stream(source) as stream:
            if (
                not stream.peek(8).startswith(_WORKBOOKS + _COLUMNAR)
                and delimited_separator(stream, HEADER_NAMES) == ";"
            ):
                return ";"
    return ","


def table_name(source: TableSource) -> str:
    """What messages call a table."""
    return display_name(source) if isinstance(source, str | os.PathLike) else "the table"


def path_and_sheet(source: PathLike) -> tuple[PathLike, str | None]:
    """The two parts of `book.xlsx#Sheet`. Any other path has no sheet."""
    book, _, sheet = os.fspath(source).rpartition("#")
    names_sheet = Path(book).suffix.lower().startswith((".xls", ".ods")) and not Path(source).exists()
    return (book, sheet) if names_sheet else (source, None)


def _header_names(expected: Iterable[str]) -> Set[str]:
    return HEADER_NAMES | {fold_name(name) for name in expected}


def _file_batches(stream: Stream, suffix: str, sheet: str | None, names: Set[str]) -> Iterator[pl.DataFrame]:
    start = stream.peek(256)
    if start.startswith(_COLUMNAR) or suffix == ".parquet":
        return _columnar_batches(stream, is_arrow=start.startswith(_ARROW))
    if start.startswith(_WORKBOOKS):
        return iter([with_types(_data_rows(read_workbook(stream.read_all(), sheet, names, stream.name)))])
    opening = start.translate(None, b"\0\xef\xbb\xbf\xfe\xff \t\r\n")  # without any byte-order mark
    if opening.startswith(libraries.OPENINGS):
        return iter([libraries.read_library(stream)])
    if suffix in (".json", ".jsonl", ".ndjson") or opening.startswith((b'{"', b"[{")):
        return read_json(stream)
    return map(_data_rows, read_delimited(stream, names))


def _columnar_batches(stream: Stream, *, is_arrow: bool) -> Iterator[pl.DataFrame]:
    content = stream.read_all() if stream.is_packed else stream.file
    try:
        table = pl.scan_ipc(content) if is_arrow else pl.scan_parquet(content)
        yield from frame_batches(table.drop("__index_level_0__", strict=False))
    except (pl.exceptions.PolarsError, OSError) as error:
        raise damaged(stream.name, error) from error


def _with_clean_names(batch: pl.DataFrame, name: str) -> pl.DataFrame:
    if not batch.width:
        raise InputError(f"{name} has no columns", [name])
    return batch.rename(dict(zip(batch.columns, clean_names(batch.columns, name), strict=True)))


def _data_rows(batch: pl.DataFrame) -> pl.DataFrame:
    """Without empty rows, Markdown fences, and the header again where files were joined end to end."""
    last = pl.nth(batch.width - 1).str.strip_chars().fill_null("")
    if batch.width > 1 and not batch.select(last.is_in(["", batch.columns[-1]]).any()).item():
        return batch
    cells = [pl.nth(index).str.strip_chars(" \t\xa0\ufeff").fill_null("") for index in range(batch.width)]
    empty = pl.all_horizontal(cells[0].is_in(["", "```"]), *(cell == "" for cell in cells[1:]))
    header = pl.all_horizontal(cell == name for cell, name in zip(cells, batch.columns, strict=True))
    return batch.filter(~(empty | header if batch.width > 1 else empty))
