"""Rows and sets as RDF properties in SSSOM's terms, and back."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import quote, unquote

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple

from genrebridge.alignment.formats.curies import is_valid_iri
from genrebridge.alignment.formats.pairs import Entry, NoMatch, Remark, Row
from genrebridge.alignment.formats.records import (
    TRIPLE_SLOTS,
    Record,
    as_remark,
    denies_without_modifier,
    entry_of,
    marks_of,
    record_of,
    row_iris,
    with_marks,
)
from genrebridge.alignment.formats.slots import (
    DATES,
    LINKS,
    LISTS,
    NUMBERS,
    PROPERTIES,
    values_of,
    with_defaults,
)
from genrebridge.alignment.formats.terms import ANY_RELATION, SSSOM
from genrebridge.ontology.namespaces import BASE, GB, RDF, XSD
from genrebridge.ontology.terms import gb

Term = NamedNode | Literal

TYPE = NamedNode(RDF + "type")
SUBJECT, PREDICATE, OBJECT = (NamedNode(RDF + part) for part in ("subject", "predicate", "object"))
MODIFIER = NamedNode(SSSOM + "predicate_modifier")
_PROPERTIES = {name: NamedNode(iri) for name, iri in PROPERTIES.items()}
_SLOT_OF = {SSSOM + name: name for name in PROPERTIES} | {iri: name for name, iri in PROPERTIES.items()}
# The marks that are a property with the value true.
_FLAGS = {
    ("denies", "relation"): gb.relationOnly,
    ("exhaustive", "true"): gb.exhaustive,
    ("about", "target"): gb.ofTarget,
}
# All that `reified` may write.
ROW_PROPERTIES = {
    *PROPERTIES.values(),
    *(
        term.value
        for term in (TYPE, SUBJECT, PREDICATE, OBJECT, gb.slot, gb.reviewed, gb.items, *_FLAGS.values())
    ),
}
_DOUBLE, _DATE = NamedNode(XSD + "double"), NamedNode(XSD + "date")
_PLAIN_NUMBER, _PLAIN_DATE = re.compile(r"-?\d+(\.\d+)?"), re.compile(r"\d{4}-\d\d-\d\d")


def slot_properties(
    record: Mapping[str, str], languages: Mapping[str, str] | None = None
) -> Iterator[tuple[NamedNode, Term]]:
    """Each slot's values. `gb:slot` holds one that SSSOM lacks, or the order of a list, as `name=cell`."""
    for name, cell in record.items():
        if name in _PROPERTIES and name not in LISTS:
            yield _PROPERTIES[name], _term(name, cell, languages.get(name) if languages else None)
            continue
        values = values_of(name, cell)
        if name in _PROPERTIES:
            yield from ((_PROPERTIES[name], _term(name, value, None)) for value in values)
        if name not in _PROPERTIES or values != sorted(set(values)):
            yield gb.slot, Literal(f"{quote(name, safe=' ')}={cell}")


def _term(name: str, value: str, language: str | None) -> Term:
    if name in LINKS and is_valid_iri(value):
        return NamedNode(value)
    if name in NUMBERS and _PLAIN_NUMBER.fullmatch(value):
        return Literal(value, datatype=_DOUBLE)
    if name in DATES and _PLAIN_DATE.fullmatch(value):
        return Literal(value, datatype=_DATE)
    return Literal(value, language=language or None)


def annotations(entry: Entry) -> Iterator[tuple[NamedNode, Term]]:
    """A row's labels, scores and provenance, or the whole of a remark."""
    record = record_of(entry)
    if isinstance(entry, Remark):
        yield from slot_properties(record)
        return
    stated = dict(zip(TRIPLE_SLOTS, row_iris(entry), strict=True))
    slots = {name: cell for name, cell in record.items() if cell != stated.get(name)}
    slots.pop("predicate_modifier", None)
    languages = {"subject_label": entry.subject_language, "object_label": entry.object_language}
    yield from slot_properties(slots, languages)
    yield gb.reviewed, Literal(entry.reviewed)
    if entry.items is not None:
        yield gb.items, Literal(entry.items)
    yield from ((_FLAGS[mark], Literal(True)) for mark in marks_of(entry).items() if mark in _FLAGS)


def row_triple(row: Row) -> Triple:
    subject, relation, target = map(NamedNode, row_iris(row))
    return Triple(subject, relation, target)


def keyed(entries: Iterable[Entry]) -> Iterator[tuple[str, Entry]]:
    """Each entry after a name that is the same in every export. Further records of one triple are numbered."""
    seen: Counter[str] = Counter()
    for entry in entries:
        negated = not isinstance(entry, NoMatch) and entry.negated
        key = hashlib.blake2b(f"{' '.join(row_iris(entry))} {negated:d}".encode(), digest_size=8).hexdigest()
        seen[key] += 1
        yield key if seen[key] == 1 else f"{key}-{seen[key]}", entry


def reified(entries: Iterable[Entry], kind: str) -> Iterator[tuple[NamedNode, NamedNode, Term]]:
    """Each row as a node of the class `gb:<kind>`, which describes its triple without asserting it.

    A remark is a `gb:Remark`.
    """
    class_name = NamedNode(GB + kind)
    for key, entry in keyed(entries):
        if isinstance(entry, Remark):
            node = NamedNode(f"{BASE}remark/{key}")
            yield node, TYPE, gb.Remark
        else:
            node = NamedNode(f"{BASE}{kind.lower()}/{key}")
            yield node, TYPE, class_name
            for name, iri in zip((SUBJECT, PREDICATE, OBJECT), row_iris(entry), strict=True):
                yield node, name, NamedNode(iri)
            if not isinstance(entry, NoMatch) and entry.negated:
                yield node, MODIFIER, Literal("Not")
            if entry.recheck:
                yield node, gb.recheck, Literal(entry.recheck)
        for name, value in annotations(entry):
            yield node, name, value


class Description:
    """The properties of one node."""

    def __init__(self) -> None:
        self._values: dict[str, list[Any]] = defaultdict(list)

    def add(self, name: str, value: object) -> None:
        self._values[name].append(value)

    def terms(self, name: NamedNode | str) -> list[Any]:
        return self._values.get(name if isinstance(name, str) else name.value, [])

    def texts(self, name: NamedNode | str) -> tuple[str, ...]:
        return tuple(sorted(t.value for t in self.terms(name) if isinstance(t, NamedNode | Literal)))

    def text(self, name: NamedNode | str) -> str:
        return "".join(self.texts(name)[:1])

    def is_a(self, kind: NamedNode) -> bool:
        return kind in self.terms(TYPE)

    def record(self) -> Record:
        """The slots that `slot_properties` wrote."""
        record = {
            name: "|".join(self.texts(iri)) if name in LISTS else self.text(iri)
            for iri in self._values
            if (name := _SLOT_OF.get(iri))
        }
        cells = (text.partition("=") for text in self.texts(gb.slot))
        return record | {unquote(name): cell for name, _, cell in cells}

    def entry(
        self,
        triple: Sequence[str],
        place: str,
        *,
        negated: bool = False,
        rejected: bool = False,
        **slots: str,
    ) -> Entry:
        """The row that these properties annotate. Its relation is as the file spells it.

        `negated` denies that relation, or in our own files the pair; `rejected` always denies the pair.
        """
        record = self.record() | slots
        spelled = record.get("predicate_id", triple[1])
        record |= zip(TRIPLE_SLOTS, triple, strict=True)
        if spelled != ANY_RELATION:  # that names no relation, so the triple's stands
            record["predicate_id"] = spelled
        is_decision = self.is_a(gb.Decision)
        marks = {"reviewed": self.text(gb.reviewed) or ("true" if is_decision or rejected else "")}
        ours = bool(marks["reviewed"])
        marks["items"] = self.text(gb.items) if self.text(gb.items).isdecimal() else ""
        marks |= dict(mark for mark, flag in _FLAGS.items() if self.text(flag) == "true")
        negated = negated or rejected or "predicate_modifier" in record
        if ours and negated:  # we state the denial even where the predicate or a reviewer makes it
            negated = not denies_without_modifier(record)
        record["predicate_modifier"] = "Not" if negated else ""
        entry = entry_of(with_marks(record, marks), place, denies_all=ours)
        return (
            entry if spelled == record["predicate_id"] else with_defaults(entry, (("predicate_id", spelled),))
        )

    def remark(self, place: str) -> Remark:
        """The remark that `annotations` wrote."""
        entry = entry_of(self.record(), place)
        return entry if isinstance(entry, Remark) else as_remark(entry, "it is a remark")


Descriptions = dict[NamedNode | BlankNode | Triple, Description]


def describe(triples: Iterable[Triple | Quad]) -> Descriptions:
    """The description of each subject, in order of appearance."""
    descriptions: Descriptions = defaultdict(Description)
    for triple in triples:
        descriptions[triple.subject].add(triple.predicate.value, triple.object)
    return descriptions


def reified_entries(nodes: Descriptions) -> Iterator[Entry]:
    """The entries that `reified` wrote, or that a person wrote in the same shape."""
    for name, node in nodes.items():
        if node.is_a(gb.Remark):
            yield node.remark(str(name))
        elif node.terms(SUBJECT) and node.terms(OBJECT):
            entry = node.entry([node.text(part) for part in (SUBJECT, PREDICATE, OBJECT)], str(name))
            yield replace(entry, recheck=node.text(gb.recheck)) if node.terms(gb.recheck) else entry
