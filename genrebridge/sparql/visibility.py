"""Which triples a query could match, so that one run derives and copies no others.

rdflib parses the query, since the engine keeps its algebra to itself. Every doubt counts as a yes.
"""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from typing import Any

from genrebridge.ontology.namespaces import RDF

_TYPE = RDF + "type"


@dataclass(frozen=True, slots=True)
class Sight:
    """What a query names. By default it sees everything."""

    predicates: Set[str] | None = None  # but for `rdf:type`, where its class is named
    classes: Set[str] = frozenset()
    graphs: Set[str] = frozenset()
    tests_nodes: bool = True  # a path that may be empty matches a node that any triple has

    def reaches(self, graph: str, predicates: Set[str], classes: Set[str] = frozenset()) -> bool:
        """Whether a graph with just these predicates and classes could change the result."""
        if self.predicates is None or graph in self.graphs:
            return True
        return not (self.predicates.isdisjoint(predicates) and self.classes.isdisjoint(classes))


class _OpenEndedError(Exception):
    """The query may match triples whose predicates it does not name."""


def sight_of(text: str, prefixes: Mapping[str, str]) -> Sight:
    """What a valid query can see.

    >>> sight = sight_of("SELECT ?tag { ?tag a x:Tag ; x:name [] }", {"x": "urn:x:"})
    >>> sight.predicates, sight.classes
    ({'urn:x:name'}, {'urn:x:Tag'})
    """
    from rdflib.plugins.sparql.parser import parseQuery

    try:
        prologue, body = parseQuery(text)
        if body.name == "DescribeQuery" or any(each.name == "Base" for each in prologue):
            return Sight()
        return _Names({**prefixes, **{each.prefix or "": str(each.iri) for each in prologue}}).sight(body)
    except (
        Exception
    ):  # it is open-ended, or in syntax that rdflib lacks, for which that has no error of its own
        return Sight()


class _Names:
    def __init__(self, prefixes: Mapping[str, str]) -> None:
        self._prefixes = prefixes

    def sight(self, body: Any) -> Sight:
        graphs = {
            self._named(node.term or node.default or node.named)
            for node in _nodes(body)
            if node.name in ("GraphGraphPattern", "DatasetClause")
        }
        predicates, classes, tests_nodes = set(), set(), False
        for subject, path, value in _patterns(body):
            steps = [node for node in _nodes(path) if node.name == "PathElt"]
            if any(step.mod in ("*", "?") for step in steps):
                if not (self._iri(subject) or self._iri(value)):
                    raise _OpenEndedError
                tests_nodes = True
            parts = [step.part for step in steps if getattr(step.part, "name", "") != "PathAlternative"]
            names = {self._named(part) for part in parts or [path]}
            is_plain = len(steps) <= 1 and not any(
                node.mod or node.name == "PathEltOrInverse" for node in _nodes(path)
            )
            if names == {_TYPE} and is_plain and (kind := self._iri(value)):
                classes.add(kind)
            else:
                predicates |= names
        return Sight(predicates, classes, graphs, tests_nodes)

    def _named(self, term: Any) -> str:
        if iri := self._iri(term):
            return iri
        raise _OpenEndedError

    def _iri(self, term: Any) -> str | None:
        from rdflib import URIRef

        if getattr(term, "name", "") == "pname" and (namespace := self._prefixes.get(term.prefix or "")):
            return namespace + str(term.localname or "").replace("\\", "")
        return str(term) if isinstance(term, URIRef) else None


def _patterns(body: Any) -> Iterator[tuple[Any, Any, Any]]:
    for node in _nodes(body):
        if node.name == "TriplesBlock":
            terms = [term for group in node.triples for term in group]
            yield from zip(terms[::3], terms[1::3], terms[2::3], strict=True)


def _nodes(tree: Any) -> Iterator[Any]:
    """Every named node of a parse tree."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if hasattr(tree, "__iter__") and not isinstance(tree, str):
        for branch in tree:
            yield from _nodes(branch)
