"""A bridge after a user's SPARQL update."""

from pyoxigraph import DefaultGraph, NamedNode, Quad, Store

from genrebridge.alignment.stored import ledger_of
from genrebridge.errors import InputError
from genrebridge.model.model import Model
from genrebridge.ontology.editing import after_edits
from genrebridge.ontology.history import Edits
from genrebridge.ontology.namespaces import ANCHORS_GRAPH, FORMS_GRAPH
from genrebridge.ontology.store import Graph, ntriples
from genrebridge.ontology.terms import gb
from genrebridge.sparql.dataset import graphs_in
from genrebridge.sparql.querying import query_prefixes
from genrebridge.sparql.running import merge_into_default_graph, run_update
from genrebridge.sparql.visibility import sight_of_update


def updated(model: Model, update: str) -> Model:
    """The update's default graph is the union of the named ones. Learned weights are kept."""
    prefixes, editable = query_prefixes(model), Graph(model.editable_nquads())
    sight = sight_of_update(update, prefixes)
    store = (Graph(model.nquads()) if FORMS_GRAPH in graphs_in(sight) else editable).to_store()
    merge_into_default_graph(store, sight.all_predicates)
    before, anchors = ntriples(store, DefaultGraph()), _anchors(store)
    run_update(store, update, prefixes=prefixes)
    edits = Edits.between_texts(before, ntriples(store, DefaultGraph()))
    for triple in edits.removed:
        for quad in list(store.quads_for_pattern(triple.subject, triple.predicate, triple.object)):
            store.remove(quad)
    if _anchors(store) - anchors or any(
        each.predicate in (gb.anchor, gb.pivotConcept) for each in edits.added
    ):
        raise InputError(
            "anchors follow from the other graphs and cannot be edited: "
            "to anchor a tag, give it a skos:exactMatch or skos:broadMatch to a pivot concept"
        )
    model = model.with_graph(after_edits(editable, store, edits.added))
    ledger_of(model)  # a decision that cannot be read is refused now, and not at the next export
    return model


def _anchors(store: Store) -> set[Quad]:
    return set(store.quads_for_pattern(None, None, None, NamedNode(ANCHORS_GRAPH)))
