"""Results on standard output or in a file, and messages on standard error."""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.cells import cell_len

from genrebridge.tables.writing import opened, write_rows

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def show_rows(
    header: Sequence[str], rows: Iterable[Sequence[object]], format: str | None, output: Path | None = None
) -> None:
    """Write rows in a format, in the one that the file's suffix names, or else as an aligned table."""
    if format != "table" and (format or output):
        write_rows(header, rows, output, format)
    elif output and str(output) != "-":
        with opened(output) as stream:
            stream.write(aligned(header, rows).encode())
    else:
        sys.stdout.write(aligned(header, rows))


def aligned(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table for people. Nothing is cut or wrapped."""
    cells = [[_cell(value) for value in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return "".join(
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        + "\n"
        for row in cells
    )


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def printable(text: str) -> str:
    """Text in which no character can steer the terminal."""
    return "\n".join(_CONTROL.sub(" ", line) for line in text.split("\n"))


def _cell(value: object) -> str:
    return (
        "" if value is None else f"{value:.3f}" if isinstance(value, float) else _CONTROL.sub(" ", str(value))
    )
