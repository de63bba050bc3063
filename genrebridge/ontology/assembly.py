"""Putting together the graphs that people may edit."""

from collections.abc import Mapping

from genrebridge.ontology.namespaces import PARAMETERS_GRAPH, SETTINGS_GRAPH, vocabulary_iri
from genrebridge.ontology.selection import Selection, read_selected
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.shipped import parameter_triples
from genrebridge.ontology.store import Graph
from genrebridge.ontology.vocabulary import VocabularySource


def assemble(
    settings: Settings,
    vocabularies: Mapping[str, VocabularySource],
    selection: Selection,
) -> Graph:
    """The settings, the parameters, and one named graph for each vocabulary."""
    graph = Graph()
    graph.add(SETTINGS_GRAPH, settings.statements())
    graph.add(PARAMETERS_GRAPH, parameter_triples())
    read, selected = read_selected(vocabularies, selection)
    graph.add(SETTINGS_GRAPH, selected)
    for name, statements in read.items():
        graph.add(vocabulary_iri(name), statements)
    return graph
