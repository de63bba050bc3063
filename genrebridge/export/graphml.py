"""The tags, the pivot and all that joins them, as GraphML for Gephi and its like."""

import io

import networkx as nx

from genrebridge.alignment.formats.pairs import Alignment
from genrebridge.mapper.pivot_graph import EDGE_KINDS
from genrebridge.model.model import Model
from genrebridge.ontology.rdf_output import xml_safe


def graphml(model: Model, alignment: Alignment, lang: str | None = None) -> bytes:
    """Nodes are IRIs with a `label`, a `role` and a `vocabulary`. Edges point upwards, with a `kind`."""
    derivation, pivot = model.derivation, model.derivation.pivot
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for iri, label in zip(pivot.iris, pivot.labels, strict=True):
        graph.add_node(iri, label=xml_safe(label), role="pivot", vocabulary="pivot")
    for role, tags in (("source", derivation.sources), ("target", derivation.targets)):
        for tag in tags:
            label = tag.name if tag.label_in(lang) == tag.label else tag.label_in(lang)
            graph.add_node(tag.iri, label=xml_safe(label), role=role, vocabulary=tag.system)

    edges = [
        (pivot.iris[low], pivot.iris[high], EDGE_KINDS[kind], 1.0) for low, high, kind in pivot.edges.tolist()
    ]
    for each in derivation.anchored(derivation.tags.values()):
        iri = each.tag.iri
        edges += ((iri, parent, "broader", 1.0) for parent in each.tag.parents)
        edges += ((iri, concept, "anchor", weight) for concept, weight, _ in each.anchors if concept != iri)
    for pair in alignment.pairs:
        confidence = 1.0 if pair.confidence is None else pair.confidence
        edges.append((pair.subject, pair.object, f"{pair.relation}Match", confidence))
    for key, (start, end, kind, weight) in enumerate(edges):  # Gephi needs each edge's id to be distinct
        graph.add_edge(start, end, key, kind=kind, weight=float(weight))
    output = io.BytesIO()
    nx.write_graphml_xml(graph, output, named_key_ids=True)
    return output.getvalue()
