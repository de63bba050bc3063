"""The user's own edits, made again on a new version of a graph."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from pyoxigraph import Literal, Triple

from genrebridge.ontology.history import Edits
from genrebridge.ontology.terms import rdf, skos

_SINGLE_VALUED = (skos.prefLabel, rdf.value)


class Replayed(NamedTuple):
    triples: list[Triple]
    lost: list[Triple]  # additions about what is gone
    overridden: list[Triple]  # new values that gave way to the user's


def replayed(edits: Edits, fresh: Iterable[Triple], gone: Collection[Any]) -> Replayed:
    """A concept that the user deleted stays so, and a label or a value that the user replaced stays theirs."""
    deleted = {triple.subject for triple in edits.removed if triple.object == skos.Concept}
    lost = {triple for triple in edits.added if triple.subject in gone or triple.object in gone}
    added = edits.added - lost
    replaced = {_slot(triple) for triple in added if triple.predicate in _SINGLE_VALUED}
    replaced &= set(map(_slot, edits.removed))
    kept = {triple for triple in fresh if deleted.isdisjoint((triple.subject, triple.object))} - edits.removed
    overridden = {triple for triple in kept - added if _slot(triple) in replaced}
    return Replayed(*(sorted(each, key=str) for each in ((kept - overridden) | added, lost, overridden)))


def _slot(triple: Triple) -> tuple[object, ...]:
    return triple.subject, triple.predicate, isinstance(triple.object, Literal) and triple.object.language
