"""The whole graph as users see it: what the bridge stores, with its alignment and its strongest weights."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import blake2b
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode, RdfFormat, Store

from genrebridge.alignment.aligning import align
from genrebridge.alignment.formats.pairs import Alignment
from genrebridge.alignment.formats.rdf_writer import linkset_triples
from genrebridge.alignment.formats.statements import reified, row_triple
from genrebridge.alignment.measures import BridgeMeasures
from genrebridge.alignment.stored import stored_decisions
from genrebridge.model.model import Model
from genrebridge.ontology.namespaces import (
    ALIGNMENT_GRAPH,
    BASE,
    GB,
    INVERSES_GRAPH,
    SKOS,
    WEIGHTS_GRAPH,
    XSD,
)
from genrebridge.ontology.rdf_output import rdflib_safe
from genrebridge.sparql.visibility import Parts

if TYPE_CHECKING:
    import rdflib

_BROADER = re.compile(rf"^(\S+) <{re.escape(SKOS)}broader> ([<_]\S+) ", re.MULTILINE)


def whole_nquads(model: Model, alignment: Alignment | None = None) -> bytes:
    """Every named graph but the inverses, which only serve queries. `alignment` stands in for the bridge's own."""
    derived = _derived(model, Parts(inverses=False), alignment)
    named = (triples.replace(" .\n", f" <{graph}> .\n") for graph, triples in derived)
    return model.nquads() + "".join(named).encode()


def without_graph_names(nquads: bytes) -> bytes:
    """Quads that are all in named graphs, as N-Triples."""
    return b"".join([line.rpartition(b"<")[0] + b".\n" for line in nquads.splitlines()])


def whole_store(model: Model, parts: Parts) -> Store:
    """A new store whose default graph is the union of the graphs, with each triple once."""
    store, stored = Store(), model.nquads()
    load = partial(store.bulk_load, format=RdfFormat.N_TRIPLES, lenient=True)
    with ThreadPoolExecutor(
        1
    ) as loader:  # the engine loads without the GIL, while Python derives what follows
        if parts.alignment:
            loader.submit(stored_decisions, model)  # parses the bridge's own graph, which the matcher reads
        loads = [loader.submit(load, without_graph_names(stored))]
        if parts.named_graphs:
            loads.append(loader.submit(load, stored, format=RdfFormat.N_QUADS))
        for graph, triples in _derived(model, parts, None):
            loads.append(loader.submit(load, triples))
            if parts.named_graphs:
                loads.append(loader.submit(load, triples, to_graph=NamedNode(graph)))
    for each in loads:
        each.result()
    return store


def snapshot(model: Model) -> "rdflib.Dataset":
    """The whole graph as an rdflib Dataset, whose default graph is the union of the named ones."""
    import rdflib

    dataset = rdflib.Dataset(default_union=True)
    dataset.parse(data=rdflib_safe(whole_nquads(model)), format="nquads")
    return dataset


def _derived(model: Model, parts: Parts, alignment: Alignment | None) -> Iterator[tuple[str, str]]:
    """The name and the N-Triples of each graph that is not stored."""
    measures = BridgeMeasures(model)
    if parts.inverses:
        edges = dict.fromkeys(_BROADER.findall(model.nquads().decode()))
        yield INVERSES_GRAPH, "".join(f"{upper} <{SKOS}narrower> {lower} .\n" for lower, upper in edges)
    if parts.weights:
        yield WEIGHTS_GRAPH, "".join(_weight_lines(model, measures))
    if parts.alignment:
        alignment = align(model, all_pairs=True, measures=measures) if alignment is None else alignment
        triples = (*linkset_triples(alignment.metadata), *map(row_triple, alignment.pairs))
        lines = [f"{triple} .\n" for triple in triples]
        lines += (f"{node} {name} {value} .\n" for node, name, value in reified(alignment, "Pair"))
        yield ALIGNMENT_GRAPH, "".join(lines)


def _weight_lines(model: Model, measures: BridgeMeasures) -> Iterator[str]:
    for source in model.derivation.sources:
        learned = measures.strongest_learned(source)
        for target in {**measures.strongest(source), **learned}:
            key = blake2b(f"{source.iri} {target}".encode(), digest_size=8).hexdigest()
            start = f"<{BASE}weight/{key}> <{GB}"
            yield f"{start}sourceTag> <{source.iri}> .\n{start}targetTag> <{target}> .\n"
            yield f'{start}prior> "{measures.prior(source, target):.3f}"^^<{XSD}double> .\n'
            if learned:
                yield f'{start}learned> "{measures.learned(source, target):.3f}"^^<{XSD}double> .\n'
            if overlap := measures.overlap(source, target):
                yield f'{start}together> "{overlap.both}"^^<{XSD}integer> .\n'
