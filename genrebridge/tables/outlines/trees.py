"""Nested lists and dicts, from YAML, JSON or Python: each key is a tag, and its value lists its children."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from genrebridge.errors import InputError
from genrebridge.limits import MAX_CONCEPTS, MAX_DEPTH
from genrebridge.tables.entry import Entry, LabelPath
from genrebridge.tables.names import ITEM_NAMES, fold_name, listed
from genrebridge.tables.outlines import fields
from genrebridge.tables.outlines.collecting import Collector, Row, too_deep, too_large
from genrebridge.tables.outlines.documents import MAX_NESTING
from genrebridge.tables.outlines.paths import entries_from_paths
from genrebridge.tables.outlines.rows import Columns, by_language, is_translated, main_labels, read_rows

Record = Mapping[object, object]

_MOST_WORDS = 6  # in a tag that is the only child of its parent
_COLUMN_NAMES = (*fields.LABEL, *fields.PATH, *ITEM_NAMES)


def unwrapped(tree: object) -> object:
    """The list inside {"genres": [...]}. Metadata beside it, and keys that hold one value, describe the file."""
    for _ in range(MAX_NESTING):
        if not isinstance(tree, Mapping) or (label_of(tree) and children_of(tree) and not _wrappers(tree)):
            break
        nested = [key for key, value in tree.items() if not is_scalar(value)]
        content = [key for key in nested if fold_name(str(key)) not in fields.METADATA]
        if len(content) != 1 or not (content[0] in _wrappers(tree) or _has_metadata(tree)):
            break
        tree = tree[content[0]]
    return tree


def _wrappers(tree: Record) -> list[object]:
    def last_word(key: str) -> str:
        return fold_name(re.split(r"[_-]|(?<=[a-z])(?=[A-Z])", key)[-1])

    return [key for key in tree if last_word(str(key)) in fields.WRAPPERS]


def _has_metadata(tree: Record) -> bool:
    return any(key in ("metadata", "meta") and isinstance(value, Mapping) for key, value in tree.items())


def as_records(tree: object) -> list[dict[str, object]]:
    """The rows, if it is a table written as dicts, none of which holds children other than by their ids."""
    if isinstance(tree, Mapping) and all(isinstance(row, Mapping) and label_of(row) for row in tree.values()):
        if not any(fields.find(map(str, row), (*fields.PARENT, *fields.CHILD_IDS)) for row in tree.values()):
            return []
        tree = [row if _field(row, fields.ID) else {"id": key, **row} for key, row in tree.items()]
    if not isinstance(tree, list | tuple) or not all(isinstance(row, Mapping) for row in tree):
        return []
    if not all(fields.find(map(str, row), _COLUMN_NAMES) or label_of(row) for row in tree):
        return []
    ids = {id for row in tree for id in _field(row, fields.ID)}
    return [] if any(_has_children(row, ids) for row in tree) else list(map(_as_cells, tree))


def _has_children(row: Record, ids: set[str]) -> bool:
    def cites_rows(value: object) -> bool:
        return (
            bool(ids) and isinstance(value, list) and all(is_scalar(v) and as_text(v) in ids for v in value)
        )

    is_item = fields.find(map(str, row), ("item", "artist", "track", "album"))
    return not (is_item or all(map(cites_rows, children_of(row))))


def _as_cells(record: Record) -> dict[str, object]:
    return {
        str(key): json.dumps(value, default=str) if is_translated(str(key), value) else _as_cell(value)
        for key, value in record.items()
    }


def _as_cell(value: object) -> object:
    """Lists stay one level deep, so a cell is as small as it looks. A parent may be a record itself."""
    if isinstance(value, Mapping):
        return next(iter(_field(value, fields.ID)), _plain_label(value))
    if not isinstance(value, list | tuple):
        return value
    return [
        _plain_label(one) or _as_cell(one) if isinstance(one, Mapping) else as_text(one)
        for one in value
        if not isinstance(one, list | tuple)
    ]


def _as_columns(record: Record) -> Columns:
    """The fields that describe a tag, as a table of one row."""
    known = {
        key: value
        for key, value in record.items()
        if fields.field_name(str(key)) in fields.HEADER or fields.in_languages([str(key)])
    }
    return by_language(
        {
            name: [json.dumps(cell) if isinstance(cell, list) else "".join(texts_in(cell))]
            for name, cell in _as_cells(known).items()
        }
    )


def entries_from_tree(tree: object) -> list[Entry]:
    """
    >>> [entry.path for entry in entries_from_tree({"rock": ["punk"]})]
    [('rock',), ('rock', 'punk')]
    """
    walk = _Walk()
    walk.visit(tree, (), 0)
    if not any(above for above, _ in walk.found):
        return entries_from_paths([row for _, row in walk.found])
    collector = Collector()
    for above, row in walk.found:
        collector.add((*above, row.text), row)
    return collector.entries()


def is_scalar(value: object) -> bool:
    return isinstance(value, str | bytes) or not isinstance(value, Iterable)


def as_text(value: object) -> str:
    """A scalar as a tag; empty for a missing value."""
    if isinstance(value, str):
        return str(value).replace("\0", "").strip()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return str(value)
    raise InputError(f"a tag must be text, not {type(value).__name__}", [value])


def texts_in(value: object) -> list[str]:
    """The texts of a field that holds one or a list of them."""
    values = value if isinstance(value, list | tuple) else [value]
    return [text for one in values if is_scalar(one) and (text := as_text(one))]


def label_of(record: Record) -> str:
    """The name in a record such as {"name": "Rock", "children": [...]}; empty if it is no record."""
    if label := _plain_label(record):
        return label
    translated = {
        key: value
        for key, value in record.items()
        if is_translated(str(key), value) or (is_scalar(value) and fields.in_languages([str(key)]))
    }
    return (main_labels(_as_columns(translated)) or [""])[0] if translated else ""


def _plain_label(record: Record) -> str:
    key = fields.find(
        (key for key, value in record.items() if isinstance(key, str) and is_scalar(value)), fields.LABEL
    )
    return as_text(record[key]) if key else ""


def children_of(record: Record) -> list[object]:
    """The fields of a record that list its children: by their name, or because they hold more records."""
    return [
        value
        for key, value in record.items()
        if fields.field_name(str(key)) in fields.CHILDREN
        or (
            isinstance(value, list)
            and fold_name(str(key)) not in (*fields.ALIASES, *fields.PARENT)
            and any(isinstance(one, Mapping) and label_of(one) for one in value)
        )
    ]


def _field(record: Record, names: tuple[str, ...]) -> list[str]:
    key = fields.find((key for key in record if isinstance(key, str)), names)
    return texts_in(record[key]) if key else []


def _describes_one_tag(record: Record) -> bool:
    """Whether a dict holds the fields of the tag whose key it follows: rock: {id: 1, children: [...]}."""
    if any(fold_name(str(key)) in (*fields.ALIASES, "id", "description") for key in record):
        return True
    return len(record) == 1 and any(record.get(name) for name in fields.CHILDREN)  # `Children` is a genre


def _is_note(value: object) -> bool:
    """Whether the value of a key is no child, but a count, a switch or a sentence: Rock: 17, Rock: true."""
    text = as_text(value) if is_scalar(value) else ""
    return text.isdecimal() or text in ("true", "false") or len(text.split()) > _MOST_WORDS


class _Walk:
    def __init__(self) -> None:
        self.found: list[tuple[LabelPath, Row]] = []
        self._visits = 0

    def visit(self, node: object, above: LabelPath, nesting: int) -> None:
        self._visits += 1
        if self._visits > 4 * MAX_CONCEPTS or len(self.found) > MAX_CONCEPTS:
            raise too_large()
        if nesting > MAX_NESTING or len(above) > MAX_DEPTH:
            raise too_deep()
        if isinstance(node, Mapping):
            self._visit_mapping(node, above, nesting + 1)
        elif isinstance(node, Iterable) and not is_scalar(node):
            for child in node:
                self.visit(child, above, nesting + 1)
        elif label := as_text(node):
            self.found.append((above, Row(label)))

    def _visit_mapping(self, mapping: Record, above: LabelPath, nesting: int) -> None:
        if label := label_of(mapping):
            self._visit_record(label, "", mapping, above, nesting)
            return
        if "id" in mapping and is_scalar(mapping["id"]):
            raise InputError(f"a record with the fields {listed([str(key) for key in mapping])} has no name")
        numbered = all(as_text(key).isdecimal() and is_scalar(value) for key, value in mapping.items())
        for key, value in mapping.items():
            name = as_text(key)
            if isinstance(value, Mapping) and (label := label_of(value)):  # "21": {"name": "Rock"}
                self._visit_record(label, name, value, above, nesting)
            elif not name:
                self.visit(value, above, nesting)
            elif isinstance(value, Mapping) and _describes_one_tag(value):
                self._visit_record(name, "", value, above, nesting)
            elif numbered and as_text(value):  # "17": "Rock"
                self.found.append((above, Row(as_text(value), name)))
            elif _is_note(value):
                self.found.append((above, Row(name)))
            else:
                self.found.append((above, Row(name)))
                self.visit(value, (*above, name), nesting)

    def _visit_record(self, label: str, key: str, record: Record, above: LabelPath, nesting: int) -> None:
        (row,) = read_rows(_as_columns(record), [label])
        self.found.append((above, row if row.id else replace(row, id=key)))
        for children in children_of(record):
            self.visit(children, (*above, label), nesting)
