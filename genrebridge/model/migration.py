"""Opening a bridge of format version 1."""

from genrebridge.mapper.meaning_view import Embeddings
from genrebridge.model.model import Model
from genrebridge.ontology.history import with_edits_unknown
from genrebridge.ontology.namespaces import ANCHORS_GRAPH, FORMS_GRAPH, PARAMETERS_GRAPH
from genrebridge.ontology.repairs import repaired_nquads
from genrebridge.ontology.shipped import parameter_triples
from genrebridge.ontology.store import Graph


def from_version_1(nquads: bytes, embeddings: Embeddings | None) -> Model:
    """It keeps its vocabularies, pivot and decisions, and gains the lexicon and the parameters that it lacked.

    Its forms and anchors are derived again.
    """
    graph = Graph(repaired_nquads(nquads)).without(FORMS_GRAPH, ANCHORS_GRAPH)
    graph = with_edits_unknown(graph)
    graph.add(PARAMETERS_GRAPH, parameter_triples())
    return Model.from_graph(graph, None, embeddings)
