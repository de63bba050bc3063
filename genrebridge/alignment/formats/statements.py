"""What a row says beside its triple, as RDF properties in SSSOM's terms, and back."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple

from genrebridge.alignment.formats.pairs import NoMatch, Pair, Relation, Row
from genrebridge.alignment.formats.terms import (
    BY_A_PERSON,
    NO_TERM,
    SEMAPV,
    SSSOM,
    read_justification,
    read_relation,
    read_score,
    score_text,
)
from genrebridge.ontology.namespaces import BASE, GB, RDF, RDFS, XSD

Term = NamedNode | Literal

TYPE = NamedNode(RDF + "type")
SUBJECT, PREDICATE, OBJECT = (NamedNode(RDF + part) for part in ("subject", "predicate", "object"))
MODIFIER = NamedNode(SSSOM + "predicate_modifier")
_JUSTIFICATION = NamedNode(SSSOM + "mapping_justification")
_CONFIDENCE = NamedNode(SSSOM + "confidence")
_SIMILARITY = NamedNode(SSSOM + "similarity_score")
_SUBJECT_LABEL = NamedNode(SSSOM + "subject_label")
_OBJECT_LABEL = NamedNode(SSSOM + "object_label")
_SUBJECT_SOURCE = NamedNode(SSSOM + "subject_source")
_OBJECT_SOURCE = NamedNode(SSSOM + "object_source")
_REVIEWER = NamedNode(SSSOM + "reviewer_id")
_COMMENT = NamedNode(RDFS + "comment")
_REVIEWED = NamedNode(GB + "reviewed")
_ITEMS = NamedNode(GB + "items")
_DOUBLE = NamedNode(XSD + "double")


def annotations(row: Row) -> Iterator[tuple[NamedNode, Term]]:
    """The row's labels, scores and provenance."""
    texts = [(_SUBJECT_LABEL, row.subject_label), (_COMMENT, row.comment)]
    iris = [
        (_JUSTIFICATION, SEMAPV + row.justification),
        (_SUBJECT_SOURCE, row.subject_source),
        (_OBJECT_SOURCE, row.object_source),
        *((_REVIEWER, reviewer) for reviewer in row.reviewers),
    ]
    if isinstance(row, Pair):
        texts.insert(1, (_OBJECT_LABEL, row.object_label))
        for name, score in ((_CONFIDENCE, row.confidence), (_SIMILARITY, row.similarity)):
            if score is not None:
                yield name, Literal(score_text(score), datatype=_DOUBLE)
    yield from ((name, Literal(text)) for name, text in texts if text)
    yield from ((name, NamedNode(iri)) for name, iri in iris if iri)
    yield _REVIEWED, Literal(row.reviewed)
    if row.items is not None:
        yield _ITEMS, Literal(row.items)


def row_triple(row: Row) -> Triple:
    """What the row is about. As in SSSOM, the object of a no-match is `sssom:NoTermFound`."""
    subject, relation, target = map(NamedNode, _iris(row))
    return Triple(subject, relation, target)


def row_key(row: Row) -> str:
    """A name for the row that is the same in every export."""
    negated = isinstance(row, Pair) and row.negated
    return hashlib.blake2b(f"{' '.join(_iris(row))} {negated:d}".encode(), digest_size=8).hexdigest()


def reified(rows: Iterable[Row], kind: str) -> Iterator[tuple[NamedNode, NamedNode, Term]]:
    """Each row as a node of the class `gb:<kind>`, which describes its triple without asserting it."""
    class_name = NamedNode(GB + kind)
    for row in rows:
        node = NamedNode(f"{BASE}{kind.lower()}/{row_key(row)}")
        yield node, TYPE, class_name
        for name, iri in zip((SUBJECT, PREDICATE, OBJECT), _iris(row), strict=True):
            yield node, name, NamedNode(iri)
        if isinstance(row, Pair) and row.negated:
            yield node, MODIFIER, Literal("Not")
        for name, value in annotations(row):
            yield node, name, value


def _iris(row: Row) -> tuple[str, str, str]:
    relation, target = (row.relation, row.object) if isinstance(row, Pair) else (Relation.EXACT, NO_TERM)
    return row.subject, relation.iri, target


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

    def row(self, subject: str, relation: str, target: str, place: str, *, negated: bool = False) -> Row:
        """The row that these properties annotate. `relation` is as the file spells it."""
        typed, denied = read_relation(relation, place)
        negated = negated or denied or bool(self.terms(MODIFIER))
        justification = read_justification(self.text(_JUSTIFICATION))
        pair = Pair(
            subject,
            typed,
            target,
            subject_label=self.text(_SUBJECT_LABEL),
            object_label=self.text(_OBJECT_LABEL),
            negated=negated,
            confidence=read_score(self.text(_CONFIDENCE), "confidence", place),
            similarity=read_score(self.text(_SIMILARITY), "similarity", place),
            justification=justification,
            reviewed=negated or self.text(_REVIEWED) == "true" or justification in BY_A_PERSON,
            reviewers=self.texts(_REVIEWER),
            comment=self.text(_COMMENT),
            items=int(self.text(_ITEMS)) if self.text(_ITEMS).isdecimal() else None,
            subject_source=self.text(_SUBJECT_SOURCE),
            object_source=self.text(_OBJECT_SOURCE),
            place=place,
            stated_unreviewed=self.text(_REVIEWED) == "false",
        )
        return NoMatch.like(pair) if target == NO_TERM else pair


Descriptions = dict[NamedNode | BlankNode | Triple, Description]


def describe(triples: Iterable[Triple | Quad]) -> Descriptions:
    """The description of each subject, in order of appearance."""
    descriptions: Descriptions = defaultdict(Description)
    for triple in triples:
        descriptions[triple.subject].add(triple.predicate.value, triple.object)
    return descriptions


def reified_rows(quads: Iterable[Triple | Quad]) -> list[Row]:
    """The rows that `reified` wrote, or that a person wrote in the same shape."""
    return [
        node.row(node.text(SUBJECT), node.text(PREDICATE), node.text(OBJECT), str(name))
        for name, node in describe(quads).items()
        if node.terms(SUBJECT) and node.terms(OBJECT)
    ]
