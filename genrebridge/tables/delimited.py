"""CSV, TSV and their like, a block at a time."""

import csv
import io
import re
from collections.abc import Iterator, Set
from itertools import chain, islice, takewhile

import polars as pl

from genrebridge.errors import InputError
from genrebridge.tables.formulas import GUARDED
from genrebridge.tables.header import SAMPLE_ROWS, Header, find_header
from genrebridge.tables.names import clean_names
from genrebridge.tables.quoting import requote
from genrebridge.tables.streams import Stream
from genrebridge.tables.text import utf8_blocks

_SEPARATORS = "\t,;|"
_SAMPLE_BYTES = 1 << 18
_LONGEST_CELL = 16 << 20


def read_delimited(stream: Stream, expected: Set[str]) -> Iterator[pl.DataFrame]:
    """Frames of text, at least one. Short rows are filled, and rows with too many cells are refused."""
    blocks = utf8_blocks(stream)
    first = next(blocks, b"")
    separator, header, line = _find_layout(first, expected, stream.name)
    schema = dict.fromkeys(clean_names(header.cells, stream.name), pl.String)
    yield pl.DataFrame(schema=schema)
    rest = b""
    for block in chain([b"".join(first.split(b"\n", line)[line:])], blocks):
        records, rest = requote(rest + block, separator.encode())
        if records:
            frame = _parse(records, separator, schema, line, stream.name)
            lines = records.count(b"\n")
            if frame.width > 1 and (lines > frame.height or frame[:, -1].has_nulls()):
                _refuse_stray_quotes(frame, records, separator, line, stream.name)
            if frame.width > 1 and frame[:, 1].has_nulls():
                _refuse_other_separators(frame, separator, line, stream.name)
            yield _unguard(frame)
            line += lines
        if len(rest) > _LONGEST_CELL:
            break
    if rest:
        raise _unclosed_quote(stream.name, line + 1)


def delimited_preamble(stream: Stream, expected: Set[str]) -> list[list[str]]:
    """The rows above the header."""
    first = next(utf8_blocks(stream), b"")
    separator, _, line = _find_layout(first, expected, stream.name)
    top = [text.decode() for text in first.split(b"\n", line)[: line - 1]]
    return [row for text in top for _, row in _rows(text, separator)]


def delimited_rows(stream: Stream) -> list[list[str]]:
    """Every row as it stands, split at the separator that gives most of them several cells."""
    text = b"".join(utf8_blocks(stream)).decode()

    def fit(separator: str) -> tuple[int, int]:
        widths = [len(row) for _, row in islice(_rows(text, separator), SAMPLE_ROWS) if len(row) > 1]
        return len(widths), -len(set(widths))

    rows = _rows(text, max("\t;,|", key=fit))
    return [[cell[1:] if re.match(GUARDED, cell) else cell for cell in row] for _, row in rows]


def delimited_separator(stream: Stream, expected: Set[str]) -> str:
    return _find_layout(next(utf8_blocks(stream), b""), expected, stream.name)[0]


def _find_layout(block: bytes, expected: Set[str], name: str) -> tuple[str, Header, int]:
    """The separator, the header, and the number of the header's last line."""
    sample = block[: block.find(b"\n", _SAMPLE_BYTES) + 1 or None].decode()
    comments = takewhile(lambda text: text.startswith(("#", '"#')), io.StringIO(sample))
    notes = max(0, len(list(comments)) - SAMPLE_ROWS // 2)  # long metadata must not fill the sample
    sample = sample.split("\n", notes)[-1]
    readings = []
    for separator in _SEPARATORS:
        rows = list(islice(_rows(sample, separator), SAMPLE_ROWS))
        header = find_header([row for _, row in rows], expected)
        if header and (separator != "|" or header.known > 1 or header.index == 0):
            readings.append((separator, header, notes + rows[header.index][0]))
    if not readings or not any(cell.strip(_SEPARATORS + " ") for cell in readings[0][1].cells):
        raise InputError(f"{name} is empty", [name])
    # With one column, a comma is text (`Folk, World, & Country`): the tab comes first and wins the tie.
    return max(readings, key=lambda reading: reading[1].rank)


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row, after the number of its last line."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader)


def _parse(
    records: bytes, separator: str, schema: dict[str, type[pl.String]], line: int, name: str
) -> pl.DataFrame:
    try:
        # A full first row, because the parser takes the width and any compression from the first bytes.
        top = separator.join(["_"] * len(schema)).encode() + b"\n"
        return pl.read_csv(top + records, has_header=False, separator=separator, schema=schema).slice(1)
    except pl.exceptions.PolarsError:
        rows = []
    for number, row in _rows(records.decode(), separator):
        if any(cell.strip() for cell in row[len(schema) :]):
            raise InputError(
                f"{name}, line {line + number}: {len(row)} cells under a header of {len(schema)}. "
                f"Name every column, and put quotes around a cell that holds {separator!r}",
                [row],
            )
        rows.append([cell or None for cell in row[: len(schema)]] + [None] * (len(schema) - len(row)))
    return pl.DataFrame(rows, schema=schema, orient="row")


def _refuse_stray_quotes(frame: pl.DataFrame, records: bytes, separator: str, line: int, name: str) -> None:
    """Two stray quotes parse as one cell that holds all between them. Whole rows in it give them away."""
    suspect = pl.all().str.contains(separator, literal=True)
    if separator != "\t":
        suspect &= pl.all().str.contains("\n", literal=True)
    if not any(frame.select(suspect.any()).row(0)):
        return
    text, start = records.decode(), 0
    lines = text.split("\n")
    for end, row in _rows(text, separator):
        if _holds_rows(row, lines[start:end], separator, frame.width):
            raise _unclosed_quote(name, line + start + 1)
        start = end


def _holds_rows(row: list[str], lines: list[str], separator: str, width: int) -> bool:
    """Whether a row's `lines` are whole rows as they stand, with their quotes taken for text."""
    cells = [cell for cell in row if separator in cell and (separator == "\t" or "\n" in cell)]
    if not cells:
        return False
    whole = [text.count(separator) == width - 1 for text in lines if text.strip()]
    if separator == "\t":
        return any(whole[1:]) or (any(whole) and len(row) < width)
    # Prose has commas at random, but with a space after them.
    return sum(whole) > 1 and all(whole) and not any(f"{separator} " in cell for cell in cells)


def _refuse_other_separators(frame: pl.DataFrame, separator: str, line: int, name: str) -> None:
    cells = [pl.nth(index) for index in range(frame.width)]
    breaks = pl.sum_horizontal(cell.str.count_matches("\n", literal=True) for cell in cells).cast(pl.Int64)
    number = (breaks + 1).cum_sum() - breaks + line
    gaps = frame.width - 1
    alone = pl.all_horizontal(cell.is_null() for cell in cells[1:])
    for other in "\t;".replace(separator, ""):
        fits = alone & (cells[0].str.count_matches(other, literal=True) == gaps)
        if (found := frame.select(number.filter(fits).first()).item()) is not None:
            raise InputError(
                f"{name}, line {found}: the cells are separated by {other!r}, "
                f"and the header's by {separator!r}"
            )


def _unclosed_quote(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line}: a cell opens with a quote that it does not close, or that takes in other cells. "
        'Close it, or write a quote that is part of the text as "" inside a quoted cell. '
        "If the cell is as you mean it, save the table as .xlsx or JSON"
    )


def _unguard(frame: pl.DataFrame) -> pl.DataFrame:
    marked = frame.select(pl.all().str.starts_with("'").any()).row(0)
    columns = [pl.nth(index) for index, is_marked in enumerate(marked) if is_marked]
    return frame.with_columns(
        pl.when(text.str.contains(GUARDED)).then(text.str.slice(1)).otherwise(text) for text in columns
    )
