"""Tables out: by format name or suffix, to a stream or, whole or not at all, to a file."""

import gzip
import json
import math
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from genrebridge.errors import InputError
from genrebridge.files import PathLike, atomic_write
from genrebridge.tables.formulas import guard
from genrebridge.tables.streams import COMPRESSED_SUFFIXES

if TYPE_CHECKING:
    import polars as pl

FORMATS = ("tsv", "csv", "json", "jsonl", "parquet", "xlsx")
SEPARATORS = {"tsv": "\t", "csv": ","}
_SUFFIXES = {f".{name}": name for name in FORMATS} | {
    ".txt": "tsv",
    ".tab": "tsv",
    ".ndjson": "jsonl",
    "": "tsv",
}

Destination = PathLike | BinaryIO | None  # None and "-" are standard output


def output_format(destination: Destination, format: str | None = None) -> str:
    """`format` where it is given, or else what the file's suffix says. A stream gets TSV.

    >>> output_format("scores.CSV.gz"), output_format(None)
    ('csv', 'tsv')
    """
    choices = ", ".join(FORMATS)
    if format is not None:
        if format not in FORMATS:
            raise InputError(f"'{format}' is not a table format: choose from {choices}", [format])
        return format
    if not isinstance(destination, str | os.PathLike):
        return "tsv"
    suffix = Path(os.fspath(destination).lower().removesuffix(".gz")).suffix
    if suffix not in _SUFFIXES:
        raise InputError(
            f"cannot tell the format of {destination}: end its name in one of {choices}", [suffix]
        )
    return _SUFFIXES[suffix]


def write_rows(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    destination: Destination = None,
    format: str | None = None,
) -> None:
    """Write rows of text, numbers and None. The text formats do not load Polars."""
    format = output_format(destination, format)
    if format in ("parquet", "xlsx"):
        import polars as pl

        frame = pl.DataFrame(list(rows), list(header), orient="row", infer_schema_length=None, strict=False)
        write_table(frame, destination, format)
        return
    if format in SEPARATORS:
        text = "".join(delimited_line(row, format) for row in (header, *rows))
    else:
        records = [_json_record(header, row) for row in rows]
        text = "[" + ",\n".join(records) + "]\n" if format == "json" else "".join(f"{r}\n" for r in records)
    with opened(destination) as stream:
        stream.write(text.encode())


def write_table(frame: "pl.DataFrame", destination: Destination = None, format: str | None = None) -> None:
    """Write a Polars frame."""
    write_batches([frame], destination, format)


def write_batches(
    batches: Iterable["pl.DataFrame"],
    destination: Destination = None,
    format: str | None = None,
    *,
    csv_separator: str = ",",
) -> None:
    """Write one or more frames with the same columns as one table, each as it comes."""
    from genrebridge.tables.batch_writers import WRITERS, write_delimited

    format = output_format(destination, format)
    with opened(destination) as stream:
        if format in SEPARATORS:
            write_delimited(iter(batches), stream, format, csv_separator if format == "csv" else "\t")
        else:
            WRITERS[format](iter(batches), stream)


def delimited_line(row: Sequence[object], format: str) -> str:
    r"""One line of `csv` or `tsv`.

    >>> delimited_line(["Folk, World", None, 0.5, "=A1"], "csv")
    '"Folk, World",,0.5,\'=A1\n'
    """
    separator = SEPARATORS[format]
    special = {separator, '"', "\n", "\r"}
    cells = (guard(c, format) if isinstance(c, str) else "" if c is None else str(c) for c in row)
    quoted = (cell if special.isdisjoint(cell) else '"' + cell.replace('"', '""') + '"' for cell in cells)
    return separator.join(quoted) + "\n"


def _json_record(header: Sequence[str], row: Sequence[object]) -> str:
    cells = (None if isinstance(cell, float) and not math.isfinite(cell) else cell for cell in row)
    return json.dumps(dict(zip(header, cells, strict=True)), ensure_ascii=False, default=_plain)


def _plain(value: object) -> object:
    return value.item() if hasattr(value, "item") else str(value)  # NumPy's numbers are not JSON's


@contextmanager
def opened(destination: Destination, kind: str | None = None) -> Iterator[BinaryIO]:
    """A destination as a stream. A file, of the `kind` given, is written as by `atomic_write`."""
    if destination is None or str(destination) == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif not isinstance(destination, str | os.PathLike):
        yield destination
    elif Path(destination).suffix.lower() == ".gz":
        with atomic_write(destination, kind) as file, gzip.GzipFile("", "wb", 3, file, mtime=0) as packed:
            yield cast(BinaryIO, packed)
    elif (suffix := Path(destination).suffix.lower()) in COMPRESSED_SUFFIXES:
        raise InputError(f"cannot write {destination}: output can be packed as .gz, not {suffix}", [suffix])
    else:
        with atomic_write(destination, kind) as file:
            yield file
