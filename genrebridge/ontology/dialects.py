"""What a file says in other ontologies, or in its own, said again in SKOS."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store, Triple, parse

from genrebridge.ontology.namespaces import DBO, PREFIXES, SKOS
from genrebridge.ontology.store import select
from genrebridge.ontology.terms import dct, owl, rdf, rdfs
from genrebridge.reach import reachable

Meaning = tuple[NamedNode, bool]  # a term, and whether it turns subject and object around

_SCHEMA = {rdfs.subPropertyOf, rdfs.subClassOf, owl.equivalentProperty, owl.equivalentClass, owl.inverseOf}
# These are taken as they stand, so a copy of SKOS in the file does not turn each mapping into a parent.
_KNOWN_NAMESPACES = (SKOS, PREFIXES["skosxl"], DBO)
_KNOWN = {
    rdf.type,
    rdfs.label,
    rdfs.subClassOf,
    dct.isReplacedBy,
    owl.deprecated,
    owl.DeprecatedClass,
    owl.sameAs,
}


def with_skos(triples: list[Triple]) -> list[Triple]:
    """The triples, and what they imply in the terms that we read, by `dialects.ttl` and their own schema."""
    store = Store()
    store.extend(Quad(*triple) for triple in (*_dialects(), *triples) if triple.predicate in _SCHEMA)
    steps: dict[NamedNode, list[Meaning]] = defaultdict(list)
    for term, wider, turns in select(store, "read/dialect"):
        if isinstance(term, NamedNode) and isinstance(wider, NamedNode) and not _is_known(term):
            steps[term].append((wider, turns.value == "true"))
    meanings = cache(lambda term: _meanings(term, steps))

    def types(subject: Any, kind: Any) -> Iterator[Triple]:
        for wider in (kind, *(wider for wider, _ in meanings(kind))):
            yield Triple(subject, rdf.type, wider)
            if wider == owl.DeprecatedClass:
                yield Triple(subject, owl.deprecated, Literal(True))

    implied: list[Triple] = []
    for triple in triples:
        if triple.predicate == rdf.type or triple.predicate in steps:
            for predicate, turns in meanings(triple.predicate) or [(triple.predicate, False)]:
                subject, value = (triple.object, triple.subject) if turns else (triple.subject, triple.object)
                if not isinstance(subject, Literal):
                    implied += (
                        types(subject, value)
                        if predicate == rdf.type
                        else [Triple(subject, predicate, value)]
                    )
    return list(dict.fromkeys([*triples, *implied]))


@cache
def _dialects() -> Iterable[Triple]:
    return [quad.triple for quad in parse(path=Path(__file__).with_suffix(".ttl"), format=RdfFormat.TURTLE)]


def _is_known(term: NamedNode) -> bool:
    return term in _KNOWN or term.value.startswith(_KNOWN_NAMESPACES)


def _meanings(term: NamedNode, steps: Mapping[NamedNode, list[Meaning]]) -> list[Meaning]:
    """The nearest known terms above a term."""

    def wider(meaning: Meaning) -> Iterable[Meaning]:
        return ((above, meaning[1] != turns) for above, turns in steps.get(meaning[0], ()))

    return [meaning for meaning in reachable((term, False), wider) if _is_known(meaning[0])]
