"""Which triples a query or an update could match, so that one run derives and copies no others.

rdflib parses the query, since the engine keeps its algebra to itself. Every doubt counts as a yes.
"""

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from genrebridge.ontology.namespaces import RDF

_TYPE = RDF + "type"
_LONGEST_PARSED = 3_000  # characters of an update. rdflib takes longer over more than the sight can save
_ON_TRIPLES = ("InsertData", "DeleteData", "DeleteWhere", "Modify")  # the other operations take whole graphs


@dataclass(frozen=True, slots=True)
class Sight:
    """What a query names. By default it sees everything."""

    predicates: Set[str] | None = None  # but for `rdf:type`, where its class is named
    classes: Set[str] = frozenset()
    graphs: Set[str] = frozenset()
    tests_nodes: bool = True  # a path that may be empty matches a node that any triple has

    @property
    def all_predicates(self) -> Set[str] | None:
        """Those of all the triples that could change the result, or None for any."""
        if self.predicates is None or self.tests_nodes:
            return None
        return self.predicates | ({_TYPE} if self.classes else set())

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

    with suppress(Exception):  # it is open-ended, or in syntax for which rdflib has no error of its own
        prologue, body = parseQuery(text)
        if body.name != "DescribeQuery":
            return _Names(prefixes, prologue).sight(body)
    return Sight()


def sight_of_update(text: str, prefixes: Mapping[str, str]) -> Sight:
    """What an update can see, add and delete.

    >>> sight_of_update("DELETE { ?tag x:name 1 } WHERE { ?tag a x:Tag }", {"x": "urn:x:"}).predicates
    {'urn:x:name'}
    """
    if len(text) > _LONGEST_PARSED:
        return Sight()
    from rdflib.plugins.sparql.parser import parseUpdate

    with suppress(Exception):
        update = parseUpdate(text)
        first, *later = update.prologue
        if not any(later) and all(each.name in _ON_TRIPLES for each in update.request):
            return _Names(prefixes, first).sight(update.request)
    return Sight()


class _Names:
    def __init__(self, prefixes: Mapping[str, str], prologue: Any) -> None:
        if any(each.name == "Base" for each in prologue):
            raise _OpenEndedError
        self._prefixes = {**prefixes, **{each.prefix or "": str(each.iri) for each in prologue}}

    def sight(self, body: Any) -> Sight:
        graphs = {
            self._named(node.term or node.default or node.named or node.withClause)
            for node in _nodes(body)
            if node.name in ("GraphGraphPattern", "DatasetClause", "QuadsNotTriples", "UsingClause")
            or node.withClause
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
        if node.name in ("TriplesBlock", "Quads", "QuadsNotTriples") and node.triples:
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
