"""Opening a bridge of format version 1."""

from collections.abc import Iterator, Mapping
from typing import Any

from pyoxigraph import Literal, NamedNode, Triple

from genrebridge.mapper.meaning_view import Embeddings
from genrebridge.mapper.pivot_graph import EDGE_KINDS
from genrebridge.model.model import Model
from genrebridge.ontology.history import with_edits_unknown
from genrebridge.ontology.namespaces import (
    ANCHORS_GRAPH,
    FORMS_GRAPH,
    GB,
    GENRE,
    PARAMETER,
    PARAMETERS_GRAPH,
    PIVOT_GRAPH,
)
from genrebridge.ontology.repairs import repaired_nquads
from genrebridge.ontology.shipped import core_triples, parameter_triples
from genrebridge.ontology.store import Graph
from genrebridge.ontology.terms import rdf


def from_version_1(nquads: bytes, manifest: Mapping[str, Any], embeddings: Embeddings | None) -> Model:
    """It keeps its vocabularies, pivot, decisions and constants, and gains the lexicon and what else it lacked.

    Its forms and anchors are derived again.
    """
    graph = Graph(repaired_nquads(nquads)).without(FORMS_GRAPH, ANCHORS_GRAPH)
    graph = with_edits_unknown(graph)
    graph.add(PARAMETERS_GRAPH, _parameters(manifest["diffusion"]))
    graph.add(PIVOT_GRAPH, _new_kinds_of_fact(graph))
    return Model.from_graph(graph, None, embeddings)


def _parameters(constants: Mapping[str, float]) -> Iterator[Triple]:
    """Today's parameters, with the values that the bridge saved: its learned weights were fitted on those."""
    saved = {
        f"{PARAMETER}{'spread' if name in EDGE_KINDS else 'rank'}-{name.replace('_', '-')}": value
        for name, value in constants.items()
    }
    for parameter, predicate, value in parameter_triples():
        is_saved = predicate == rdf.value and parameter.value in saved
        yield Triple(parameter, predicate, Literal(saved[parameter.value]) if is_saved else value)


def _new_kinds_of_fact(graph: Graph) -> list[Triple]:
    """The main parents, commonest senses, places and neighbours of the core genres that the pivot has."""
    subjects = {quad.subject for quad in graph.quads(PIVOT_GRAPH)}
    genres = {each for each in subjects if isinstance(each, NamedNode) and each.value.startswith(GENRE)}
    return [
        triple
        for triple in (core_triples() if genres else ())
        if triple.subject in genres
        and triple.predicate.value.startswith(GB)
        and (triple.object in genres or not str(triple.object).startswith(f"<{GENRE}"))
    ]
