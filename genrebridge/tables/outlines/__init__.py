"""Vocabularies that are not RDF: lists, trees and tables. Only tables load polars."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeAlias, cast

from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.tables.entry import Entry
from genrebridge.tables.outlines import lines, trees
from genrebridge.tables.outlines.documents import parse_json, parse_yaml
from genrebridge.tables.streams import display_name, open_stream, plain_name, rereadable
from genrebridge.tables.text import read_text, utf8_blocks

if TYPE_CHECKING:
    from genrebridge.tables.layout import ItemColumns
    from genrebridge.tables.reading import Frame, TableSource

__all__ = ["OUTLINE_SUFFIXES", "OutlineSource", "read_outline"]

OutlineSource: TypeAlias = "PathLike | Iterable[object] | Frame"
_TableReader = Callable[[object], list[Entry]]

_TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".parquet", ".arrow", ".feather"),
    *(".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"),
)
OUTLINE_SUFFIXES = (*_TABLE_SUFFIXES, ".txt", ".stats", ".yaml", ".yml", ".json")


def read_outline(
    source: OutlineSource,
    system: str | None = None,
    columns: "ItemColumns | None" = None,
    tag_column: str | None = None,
) -> list[Entry]:
    """The tags of a file, a list, nested dicts and lists, or a data frame, sorted by path.

    An item table gives its distinct tags with their counts. `system` picks one of several systems in it,
    and `columns` names its columns where they cannot be guessed. `tag_column` holds the tags, in
    a table of either kind.

    >>> [entry.path for entry in read_outline(["Rock > Punk", "Pop/Rock"])]
    [('Pop/Rock',), ('Rock',), ('Rock', 'Punk')]
    """
    name = display_name(source) if isinstance(source, str | os.PathLike) else "the vocabulary"
    try:
        entries = _read(source, partial(_read_table, system, columns, tag_column))
    except InputError as error:
        if name in str(error) or str(error).startswith("cannot write"):
            raise
        raise InputError(f"cannot read {name}: {error}", error.offenders) from error
    if not entries:
        raise InputError(f"{name} holds no tags", [name])
    return entries


def _read(source: object, read_table: _TableReader) -> list[Entry]:
    if isinstance(source, str | os.PathLike):
        with rereadable(source):
            return _read_file(source, read_table)
    if hasattr(source, "columns"):
        return read_table(source)
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(f"give a path, a list, a dict or a data frame, not {type(source).__name__}")
    return _read_tree(source if isinstance(source, Mapping) else list(source), read_table)


def _read_file(path: PathLike, read_table: _TableReader) -> list[Entry]:
    suffix = plain_name(path).suffix.lower()
    if suffix.partition("#")[0] in _TABLE_SUFFIXES and not _lacks_header(path, suffix):
        return read_table(path)
    text = read_text(path)
    if suffix in (".yaml", ".yml"):
        return _read_tree(parse_yaml(text), read_table)
    if suffix == ".json" or re.match(r'\s*(\[\s*["{]|\{\s*")', text):
        return _read_tree(parse_json(text), read_table)
    filled = lines.filled_lines(text)
    if lines.starts_with_iri(text):
        return lines.entries_from_iri_lines(filled)
    if lines.is_plain_stats(filled):
        return lines.entries_from_stats(filled)
    if not lines.is_table(filled):
        return lines.entries_from_indented(text) or lines.entries_from_list(filled)
    return read_table(path)


def _lacks_header(path: PathLike, suffix: str) -> bool:
    if suffix not in (".csv", ".tsv", ".tab"):
        return False
    with open_stream(path) as stream, suppress(InputError):  # a workbook may have such a suffix
        return lines.starts_with_iri(next(utf8_blocks(stream), b"").decode())
    return False


def _read_tree(document: object, read_table: _TableReader) -> list[Entry]:
    if trees.is_scalar(document) and document is not None:
        raise InputError("it holds one value, not a list. A plain list, with one tag a line, is a .txt file")
    tree = trees.unwrapped(document)
    records = trees.as_records(tree)
    return read_table(records) if records else trees.entries_from_tree(tree)


def _read_table(
    system: str | None, columns: "ItemColumns | None", tag_column: str | None, table: object
) -> list[Entry]:
    from genrebridge.tables.outlines.frames import entries_from_table

    return entries_from_table(cast("TableSource", table), system, columns, tag_column)
