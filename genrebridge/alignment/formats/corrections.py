"""Decisions as people keep them: a tag, and beside it the target tag that it goes to."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from genrebridge.alignment.formats.curies import is_valid_iri
from genrebridge.alignment.formats.pairs import Alignment, Justification, NoMatch, Pair, Relation, Row
from genrebridge.alignment.formats.slots import STANDARD
from genrebridge.alignment.formats.terms import read_relation
from genrebridge.errors import InputError
from genrebridge.tables.cells import cell_text
from genrebridge.tables.names import TAG_NAMES, find_column, fold_name, listed

# Tells from a table's first two cells whether they are a tag and its target, or else a header.
IsDecision = Callable[[str, str], bool]

_SOURCE_COLUMNS = ("source", "sourcetag", "from", "subjectid", "subjectlabel")
_TAG_COLUMNS = (*_SOURCE_COLUMNS, *TAG_NAMES)
_TARGET_COLUMNS = ("target", "targettag", "to", "objectid", "objectlabel")
_COMMENT_COLUMNS = ("comment", "comments", "note", "notes", "remark", "remarks")


def corrections_table(
    rows: Sequence[Sequence[str]], name: str, is_decision: IsDecision | None = None
) -> Alignment:
    """The decisions in a table's rows.

    Without `is_decision`, it has a header. Among more than two columns, comments aside, the two must be named.
    """
    numbered = [(n, [cell.strip() for cell in row]) for n, row in enumerate(rows, 1) if not _is_blank(row)]
    used = sorted({index for _, row in numbered for index, cell in enumerate(row) if cell})
    used = used if len(used) > 1 else [0, 1]
    table = [(n, [row[index] if index < len(row) else "" for index in used]) for n, row in numbered]
    first = next((index for index, (_, row) in enumerate(table) if sum(map(bool, row)) > 1), None)
    header = [] if first is None else table[first][1]
    if first is not None and (len(used) > 2 or _is_header(header, is_decision)):
        table = [(number, row) for number, row in table[first + 1 :] if row != header]
    elif all(len(row) < 2 for _, row in numbered):
        raise InputError(f"{name} has one column, but decisions need two: a tag and its target", [name])
    else:
        header = []
    tag, target = _columns(header, name)
    decisions = []
    for number, row in table:
        place = f"{name}, row {number}" + (f" ({row[tag]})" if row[tag] else "")
        more = {column: row[i] for i, column in enumerate(header) if i not in (tag, target) and row[i]}
        decisions.append(_with_columns(correction(row[tag], row[target], place), more))
    return Alignment(tuple(decisions))


def corrections_of(targets_by_tag: Iterable[tuple[Any, Any]], name: str) -> Alignment:
    """The decisions in a dict's items. A value is a target tag, a list of them, or None."""
    rows = []
    for tag, value in targets_by_tag:
        text = _text(tag)
        targets = (
            sorted(value) if isinstance(value, set) else value if isinstance(value, list | tuple) else [value]
        )
        rows += [correction(text, _text(target), f"{name} ({text})") for target in targets or [None]]
    return Alignment(tuple(rows))


def correction(tag: str, target: str, place: str) -> Row:
    """The decision that a tag goes to this target tag and no other; with no target, that it is no genre."""
    if not tag:
        raise InputError(f"{place}: it gives the target '{target}' for no tag", [target])
    pair = Pair(
        tag if is_valid_iri(tag) else "",
        Relation.BROAD,
        target if is_valid_iri(target) else "",
        subject_label="" if is_valid_iri(tag) else unicodedata.normalize("NFC", tag),
        object_label="" if is_valid_iri(target) else target,
        exhaustive=True,
        untyped=True,
        justification=Justification.MANUAL,
        reviewed=True,
        as_typed=True,
        place=place,
    )
    return replace(pair, confidence=1.0) if target else NoMatch.like(pair)


def _text(value: object) -> str:
    return (cell_text(value) or "").strip()


def _is_blank(row: Sequence[str]) -> bool:
    """Empty, or a comment. `#1 hits` is a tag."""
    cells = [cell.strip() for cell in row]
    return (
        not any(cells) or cells[0].startswith("# ") or (len(cells) == 1 and cells[0].startswith(("#", "```")))
    )


def _is_header(cells: Sequence[str], is_decision: IsDecision | None) -> bool:
    named = fold_name(cells[0]) in (*_TAG_COLUMNS, *_TARGET_COLUMNS)
    return named or is_decision is None or not is_decision(cells[0], cells[1])


def _columns(header: Sequence[str], name: str) -> tuple[int, int]:
    tag, target = find_column(header, *_TAG_COLUMNS), find_column(header, *_TARGET_COLUMNS)
    if tag and target:
        return header.index(tag), header.index(target)
    rest = [index for index, column in enumerate(header) if fold_name(column) not in _COMMENT_COLUMNS]
    if len(header) > 2 and len(rest) != 2:
        raise InputError(
            f"{name} has the columns {listed(header)}. Keep two, the tag and its target, or name them "
            "'tag' and 'target'; SSSOM needs the column 'predicate_id'",
            [name],
        )
    if len(rest) != 2:
        return 0, 1
    left, right = rest
    is_reversed = fold_name(header[left]) in _TARGET_COLUMNS or fold_name(header[right]) in _SOURCE_COLUMNS
    return (right, left) if is_reversed else (left, right)


def _with_columns(row: Row, cells: dict[str, str]) -> Row:
    """Further columns are kept. One may give the relation."""
    comment = cells.pop(find_column(cells, *_COMMENT_COLUMNS) or "", "")
    relation = cells.pop(find_column(cells, "relation", "predicate") or "", "")
    if relation and isinstance(row, Pair):
        typed, denied = read_relation(relation, row.place)
        row = replace(row, relation=typed, negated=denied, untyped=False, exhaustive=False)
    slots = {f"table_{name}" if name in STANDARD else name: cell for name, cell in cells.items() if name}
    return replace(row, comment=comment, slots=tuple(sorted(slots.items())))
