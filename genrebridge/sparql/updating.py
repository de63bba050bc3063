"""A user's SPARQL update, as new editable graphs."""

from collections.abc import Mapping

from pyoxigraph import DefaultGraph, NamedNode, Quad, RdfFormat, Store, Triple, parse

from genrebridge.errors import InputError
from genrebridge.ontology.editing import DERIVED, Graphs, after_edits
from genrebridge.ontology.namespaces import ANCHORS_GRAPH
from genrebridge.ontology.store import Graph
from genrebridge.ontology.terms import gb


def updated(graph: Graph, update: str, prefixes: Mapping[str, str]) -> Graph:
    """The editable graphs after a SPARQL update. Its default graph is the union of the named ones."""
    from genrebridge.sparql.running import merge_into_default_graph, run_update

    store = graph.to_store()
    merge_into_default_graph(store)
    before = _default_graph(store)
    anchors = _anchors(store)
    run_update(store, update, prefixes=prefixes)
    after = _default_graph(store)
    added = _triples(after - before)
    for triple in _triples(before - after):
        for quad in list(store.quads_for_pattern(triple.subject, triple.predicate, triple.object)):
            store.remove(quad)
    if _anchors(store) - anchors or any(triple.predicate in (gb.anchor, gb.pivotConcept) for triple in added):
        raise InputError(
            "anchors follow from the other graphs and cannot be edited: "
            "to anchor a tag, give it a skos:exactMatch or skos:broadMatch to a pivot concept"
        )
    return after_edits(graph, _named_graphs(store), added)


def _default_graph(store: Store) -> set[bytes]:
    """Its triples as lines, which are many times quicker to make and compare."""
    return set((store.dump(format=RdfFormat.N_TRIPLES, from_graph=DefaultGraph()) or b"").splitlines())


def _triples(lines: set[bytes]) -> list[Triple]:
    return [quad.triple for quad in parse(b"\n".join(lines), RdfFormat.N_TRIPLES, lenient=True)]


def _anchors(store: Store) -> set[Quad]:
    return set(store.quads_for_pattern(None, None, None, NamedNode(ANCHORS_GRAPH)))


def _named_graphs(store: Store) -> Graphs:
    return {
        name.value: [quad.triple for quad in store.quads_for_pattern(None, None, None, name)]
        for name in store.named_graphs()
        if name.value not in DERIVED
    }
