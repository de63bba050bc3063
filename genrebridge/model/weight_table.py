"""Reading a user's own table of weights, to stand in place of the mapping's."""

from collections import defaultdict
from typing import TYPE_CHECKING

from genrebridge.errors import InputError
from genrebridge.model.model import Model
from genrebridge.ontology.namespaces import OWN_WEIGHTS_GRAPH
from genrebridge.ontology.own_weights import own_weight_statements, parse_weight

if TYPE_CHECKING:
    from genrebridge.tables.reading import TableSource


def with_weights(model: Model, source: "TableSource") -> Model:
    """The model with the table as its prior. Its columns are source, target, weight and, if needed, system."""
    from genrebridge.tables.reading import read_table, table_name

    table, name = (
        read_table(source, required=["source", "target", "weight"], optional=["system"]),
        table_name(source),
    )
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for row in table.iter_rows(named=True):
        text, place = row["source"] or "", f"from '{row['source']}' to '{row['target']}' in {name}"
        tags = [tag for tag, _ in model.resolver.resolve(text, row.get("system"))]
        if not tags or any(tag.is_unlisted for tag in tags):
            raise InputError(f"{name}: no source vocabulary has the tag '{text}'", [text])
        weight = parse_weight(row["weight"] or "", place)
        for tag in tags:
            for target in model.resolver.targets(row["target"] or ""):
                if weights[tag.iri].setdefault(target.iri, weight) != weight:
                    raise InputError(f"there are two different weights {place}", [text])
    if not weights:
        raise InputError(f"{name} holds no weights", [name])
    return model.with_graph(model.graph.replacing(OWN_WEIGHTS_GRAPH, own_weight_statements(weights)))
