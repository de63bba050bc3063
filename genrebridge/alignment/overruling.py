"""How decisions bear on each other, and on proposals."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from genrebridge.alignment.formats.pairs import (
    RELATION_RANK,
    Justification,
    NoMatch,
    Pair,
    Relation,
    Remark,
    Row,
    is_accepted,
)
from genrebridge.alignment.formats.terms import NO_TERM
from genrebridge.ontology.terms import gb

_WEAKER = {Relation.EXACT: Relation.CLOSE, Relation.RELATED: None}  # the rest give way to related


def object_of(row: Row) -> str:
    return row.object if isinstance(row, Pair) else NO_TERM


def overruled(earlier: Iterable[Row], later: Iterable[Row]) -> list[Row]:
    """The later rows, after those earlier ones that they neither repeat nor contradict."""
    later = list(later)
    by_tag = _by_tag(later)
    standing = (
        row for row in earlier if not any(_replaces(new, row) for new in by_tag.get(_tag_of(row), ()))
    )
    return [*standing, *later]


def withdrawal(row: Row) -> Remark:
    """The row of a file that leaves a pair undecided again, whatever the bridge holds on it."""
    return Remark(
        row.subject,
        gb.undecided.value,
        object_of(row),
        subject_label=row.subject_label,
        object_label=row.object_label if isinstance(row, Pair) else "",
        subject_source=row.subject_source,
        object_source=row.object_source,
        justification=Justification.MANUAL,
    )


def is_withdrawal(remark: Remark) -> bool:
    return remark.predicate == gb.undecided.value


def not_withdrawn(rows: Iterable[Row], remarks: Iterable[Remark]) -> list[Row]:
    withdrawn = {(remark.subject, remark.object) for remark in remarks if is_withdrawal(remark)}
    return [row for row in rows if row.denies or (row.subject, object_of(row)) not in withdrawn]


def conflicts(rows: Sequence[Row]) -> Iterator[str]:
    """A complaint for each row that denies what another accepts."""
    accepted = _by_tag(filter(is_accepted, rows))
    for row in rows:
        rival = next((pair for pair in accepted.get(_tag_of(row), ()) if _denies(row, pair)), None)
        if isinstance(rival, Pair):
            denial = "rejects it" if isinstance(row, Pair) else "says that nothing matches"
            denial += f" as {row.denies}" if row.denies else ""
            first = rival.place or f"a row for <{rival.subject}>"
            yield f"{first} accepts '{rival.object_label}', but {row.place or 'another'} {denial}"


def retyped(rows: Sequence[Row]) -> list[Row]:
    """The rows of one file. Where it also accepts a pair, a rejection denies only its own relation."""
    accepted = {(row.subject, object_of(row)) for row in rows if is_accepted(row)}
    return [
        replace(row, denies=row.relation)
        if isinstance(row, Pair) and row.negated and (row.subject, row.object) in accepted
        else row
        for row in rows
    ]


def in_force(rows: Iterable[Row]) -> list[Row]:
    """One row for each pair, no-match and denial, where a file gave several. The first relation leads."""
    chosen: dict[tuple[object, ...], Row] = {}
    for row in sorted(rows, key=lambda row: (not is_accepted(row), RELATION_RANK[_relation_of(row)])):
        chosen.setdefault(statement_of(row), row)
    return sorted(chosen.values(), key=statement_of)


def statement_of(row: Row) -> tuple[str, str, str, bool]:
    """What the records of one decision have in common."""
    return row.subject, object_of(row), row.denies or "", row.of_target


def within_denials(proposals: Iterable[Pair], decisions: Iterable[Row]) -> Iterator[Pair]:
    """The proposals, each under the next weaker relation where its own is denied, or left out if none is left."""
    denied = {(row.subject, object_of(row), row.denies) for row in decisions if row.denies}
    # An exact match is a close one too.
    denied |= {(tag, other, Relation.EXACT) for tag, other, relation in denied if relation is Relation.CLOSE}
    for pair in proposals:
        relation: Relation | None = pair.relation
        while relation and any((pair.subject, each, relation) in denied for each in (pair.object, NO_TERM)):
            relation = _WEAKER.get(relation, Relation.RELATED)
        if relation:
            yield pair if relation is pair.relation else replace(pair, relation=relation)


def _replaces(later: Row, earlier: Row) -> bool:
    if statement_of(later) == statement_of(earlier) or _denies(later, earlier) or _denies(earlier, later):
        return True
    return isinstance(later, Pair) and later.exhaustive and is_accepted(earlier)


def _denies(row: Row, other: Row) -> bool:
    """Whether `row` rules out the pair that `other` accepts."""
    if is_accepted(row) or not is_accepted(other):
        return False
    return object_of(row) in (NO_TERM, object_of(other)) and row.denies in (None, _relation_of(other))


def _relation_of(row: Row) -> Relation:
    return Relation.EXACT if isinstance(row, NoMatch) else row.relation


def _tag_of(row: Row) -> tuple[str, bool]:
    return row.subject, row.of_target


def _by_tag(rows: Iterable[Row]) -> dict[tuple[str, bool], list[Row]]:
    by_tag = defaultdict(list)
    for row in rows:
        by_tag[_tag_of(row)].append(row)
    return by_tag
