"""Vocabularies that are plain lines of text."""

import csv
import re
from collections.abc import Iterator
from itertools import dropwhile

from genrebridge.errors import InputError
from genrebridge.limits import MAX_CONCEPTS
from genrebridge.tables.entry import Entry
from genrebridge.tables.names import HEADER_NAMES
from genrebridge.tables.outlines import fields
from genrebridge.tables.outlines.collecting import Collector, Row, too_large
from genrebridge.tables.outlines.columns import entries_from_columns
from genrebridge.tables.outlines.paths import SEPARATORS, entries_from_paths
from genrebridge.tables.outlines.rows import as_iri

_STATS_HEADER = "genre/subgenre\t"
_HEADER_NAMES = HEADER_NAMES | fields.HEADER
_TOP_LINES = 30
_OPENING = 4096  # characters
_AFTER_IRI = re.compile(r'"?(?:<\w+:[^\s>]+>|https?://[^\s",;]+)"?\s*?([\t,;])')


def filled_lines(text: str) -> list[str]:
    """The stripped lines, without empty ones and `# comments`."""
    lines = [line for raw in text.split("\n") if (line := raw.strip()) and line.split(None, 1)[0] != "#"]
    if len(lines) > MAX_CONCEPTS:
        raise too_large()
    return lines


def entries_from_list(lines: list[str]) -> list[Entry]:
    """One tag a line. It is not CSV: quotes and commas are part of the tag."""
    return entries_from_paths([Row(line) for line in lines])


def entries_from_indented(text: str) -> list[Entry] | None:
    r"""A list whose lines are indented in even steps under their parents. None for any other, or for stray spaces.

    >>> [entry.path for entry in entries_from_indented("Rock\n  Punk\n  Prog\nJazz")]
    [('Jazz',), ('Rock',), ('Rock', 'Prog'), ('Rock', 'Punk')]
    """
    if "\n  " not in text and "\n\t" not in text:
        return None
    lines = [line for line in text.expandtabs(4).split("\n") if filled_lines(line)]
    indents = [len(line) - len(line.lstrip()) for line in lines]
    step = next(filter(None, indents), 0)
    if step < 2 or indents[0] or len(indents) - indents.count(0) < 2:
        return None
    collector, path = Collector(), tuple[str, ...]()
    for line, indent in zip(lines, indents, strict=True):
        if indent % step or indent // step > len(path) or any(mark in line for mark in SEPARATORS):
            return None
        path = (*path[: indent // step], line.strip())
        collector.add(path, Row(path[-1]))
    return collector.entries()


def is_table(lines: list[str]) -> bool:
    """Whether text that has no telling suffix has columns: it has tabs, or a header near its top."""
    return any(
        "\t" in line
        or len({fields.field_name(cell.strip('"')) for cell in re.split("[,;]", line)} & _HEADER_NAMES) > 1
        for line in lines[:_TOP_LINES]
    )


def is_plain_stats(lines: list[str]) -> bool:
    """Whether it is AcousticBrainz statistics as published. A copy from a spreadsheet is read as a table."""
    return (
        bool(lines)
        and lines[0].startswith(_STATS_HEADER)
        and all(line.count("\t") == lines[0].count("\t") and line[0] != '"' for line in lines)
    )


def entries_from_stats(lines: list[str]) -> list[Entry]:
    """A header, then a path and its counts on each line."""
    header, *rows = ([cell.strip() for cell in line.split("\t")] for line in lines)
    rows = [row for row in rows if row != header]
    return entries_from_columns({name: [row[at] for row in rows] for at, name in enumerate(header)})


def starts_with_iri(text: str) -> bool:
    """Whether it is a table with no header, as Annif writes: an IRI, a label and perhaps a notation."""
    first = next(_below_title(filled_lines(text[:_OPENING])), "")
    match = _AFTER_IRI.match(first)
    return match is not None and "://" not in first[match.end() :]


def _below_title(lines: list[str]) -> Iterator[str]:
    return dropwhile(lambda line: not re.search(r"[\t,;].*\w", line), lines)


def entries_from_iri_lines(lines: list[str]) -> list[Entry]:
    lines = list(_below_title(lines))
    separator = _AFTER_IRI.findall(lines[0])[0]
    if too_long := [line for line in lines if len(line) > csv.field_size_limit()]:
        raise InputError(f"the line {too_long[0][:40]!r}... is too long to be a tag", too_long)
    rows = [[cell.strip() for cell in next(csv.reader([line], delimiter=separator))] for line in lines]
    rows = [row for row in rows if any(row)]
    if odd := next((row for row in rows if any(row[3:]) or not as_iri(row[0])), None):
        raise InputError(
            f"it has no header, so each row must be an IRI, a label and perhaps a notation, unlike {odd}",
            [odd],
        )
    names = ("uri", "label", "notation")
    return entries_from_columns({name: [[*row, "", ""][at] for row in rows] for at, name in enumerate(names)})
