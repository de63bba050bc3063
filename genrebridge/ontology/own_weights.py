"""A user's own table of weights, as a graph."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from hashlib import blake2b

from pyoxigraph import Literal, NamedNode

from genrebridge.errors import InputError
from genrebridge.ontology.namespaces import BASE
from genrebridge.ontology.store import Graph, Statement
from genrebridge.ontology.terms import gb, rdf
from genrebridge.text.numbers import finite_number

OwnWeights = Mapping[str, Mapping[str, float]]  # source IRI to target IRI to weight


def own_weight_statements(weights: OwnWeights) -> Iterator[Statement]:
    for source, row in weights.items():
        for target, weight in row.items():
            node = NamedNode(
                f"{BASE}own-weight/{blake2b(f'{source} {target}'.encode(), digest_size=10).hexdigest()}"
            )
            yield node, rdf.type, gb.OwnWeight
            yield node, gb.sourceTag, NamedNode(source)
            yield node, gb.targetTag, NamedNode(target)
            yield node, gb.weight, Literal(weight)


def read_own_weights(graph: Graph) -> OwnWeights:
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for source, target, weight in graph.rows("graph/own-weights"):
        weights[source.value][target.value] = parse_weight(weight.value, f"from {source} to {target}")
    return dict(weights)


def parse_weight(text: str, place: str) -> float:
    if (weight := finite_number(text)) is None:
        raise InputError(f"the weight {place} is '{text}': write a number, with a point for decimals", [text])
    return weight
