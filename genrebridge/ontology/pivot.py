"""The pivot: any number of RDF files, merged into one genre graph."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from pyoxigraph import NamedNode, Triple

from genrebridge.files import PathLike
from genrebridge.ontology.dialects import with_skos
from genrebridge.ontology.jskos import read_jskos
from genrebridge.ontology.namespaces import DBR, GENRE
from genrebridge.ontology.rdf_files import name_blank_nodes, read_triples, triples_of
from genrebridge.ontology.scheme import Labels, Scheme
from genrebridge.ontology.shipped import core_triples
from genrebridge.ontology.store import Statement
from genrebridge.ontology.terms import skos

if TYPE_CHECKING:
    import rdflib

PivotSource: TypeAlias = "PathLike | rdflib.Graph"
NameKey = Callable[[str], str]


def read_pivot(sources: Sequence[PivotSource], key: NameKey) -> Iterable[Statement]:
    """The sources, merged. Names with the same `key` join concepts of files that share no IRI."""
    families = _families([_read(source, position) for position, source in enumerate(sources)])
    schemes = sorted(
        (Scheme.read(with_skos(triples), origin) for origin, triples in families), key=_precedence
    )
    pivot = schemes[0]
    for scheme in schemes[1:]:
        pivot = _join(pivot, scheme, key)
    return pivot_statements(pivot)


def pivot_statements(pivot: Scheme) -> Iterator[Statement]:
    """What the pivot's named graph holds."""
    yield from pivot.statements()
    for concept, other in pivot.identities:
        yield concept, skos.exactMatch, other
    yield from pivot.facts


def _read(source: PivotSource, position: int) -> tuple[str, list[Triple]]:
    if source == "core":
        return "core", core_triples()
    if isinstance(source, str | os.PathLike):
        return str(source), name_blank_nodes(
            read_jskos(source) or read_triples(source), f"pivot {Path(source).name}"
        )
    return "the pivot graph", name_blank_nodes(triples_of(source), f"pivot {position}")


def _families(files: list[tuple[str, list[Triple]]]) -> list[tuple[str, list[Triple]]]:
    """Files that describe the same IRIs, or whose edges reach each other's, are one graph."""
    if len(files) == 1:
        return files
    families: list[tuple[str, list[Triple], set[object], set[object]]] = []
    for origin, triples in files:
        subjects: set[object] = {triple.subject for triple in triples}
        reached = subjects | {triple.object for triple in triples if "Match" not in triple.predicate.value}
        for family in [family for family in families if subjects & family[3] or reached & family[2]]:
            families.remove(family)
            origin, triples = f"{family[0]} with {origin}", family[1] + triples
            subjects, reached = subjects | family[2], reached | family[3]
        families.append((origin, triples, subjects, reached))
    return [family[:2] for family in families]


def _precedence(scheme: Scheme) -> tuple[bool, bool, str]:
    """Whose IRI a joined concept keeps: the user's or DBpedia's before ours, whatever the files' order."""
    first = min(concept.value for concept in scheme.preferred)
    return first.startswith(GENRE), not first.startswith(DBR), first


def _join(pivot: Scheme, other: Scheme, key: NameKey) -> Scheme:
    """Pair concepts one to one: by stated identity, then by preferred name, then by a name and an alias."""
    joined: dict[NamedNode, NamedNode] = {}
    ours, theirs = _index(key, pivot.preferred), _index(key, other.preferred)
    for left, right in (
        (_identities(pivot), _identities(other)),
        (ours, theirs),
        (_index(key, pivot.alternative, pivot.hidden), theirs),
        (ours, _index(key, other.alternative, other.hidden)),
    ):
        taken = set(joined.values())
        for name in sorted(left.keys() & right.keys()):
            if len(left[name]) == len(right[name]) == 1:
                (kept,), (folded,) = left[name], right[name]
                if kept not in taken and folded not in joined and kept != folded:
                    joined[folded] = kept
                    taken.add(kept)
    preferred = pivot.preferred | other.preferred
    for folded, kept in joined.items():
        languages = {label.language for label in preferred[kept]}
        preferred[kept] = preferred[kept] | {
            label for label in preferred[folded] if label.language not in languages
        }
    both = Scheme(
        preferred,
        pivot.alternative | other.alternative,
        pivot.hidden | other.hidden,
        pivot.edges | other.edges,
        pivot.aliases | other.aliases,
        pivot.identities | other.identities,
        pivot.facts | other.facts,
    )
    return both.merged(joined)


def _index(key: NameKey, *kinds: Labels) -> dict[str, set[NamedNode]]:
    index: dict[str, set[NamedNode]] = defaultdict(set)
    for concept, names in chain.from_iterable(labels.items() for labels in kinds):
        for name in names:
            index[key(name.value)].add(concept)
    index.pop("", None)
    return index


def _identities(scheme: Scheme) -> dict[str, set[NamedNode]]:
    index: dict[str, set[NamedNode]] = defaultdict(set)
    for concept, other in chain(scheme.identities, zip(scheme.preferred, scheme.preferred, strict=True)):
        index[other.value].add(concept)
    return index
