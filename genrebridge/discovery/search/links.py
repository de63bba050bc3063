"""What an index keeps of its labels' meaning."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from genrebridge.ontology.parameters import Parameters

Weights = dict[str, float]  # by tag, or by node


def strongest(tables: Iterable[Mapping[str, float]]) -> Weights:
    """Each key at its highest weight."""
    merged: Weights = {}
    for table in tables:
        merged |= {key: weight for key, weight in table.items() if weight > merged.get(key, 0)}
    return merged


def scaled(weights: Mapping[str, float], share: float) -> Weights:
    return {key: round(weight * share, 4) for key, weight in weights.items()}


@dataclass(frozen=True)
class Links:
    """A node is a genre or a place by its IRI, or a word in its usual spelling."""

    names: dict[str, Weights]  # the tags for each label, and for each alias that its vocabulary gives it
    within: dict[str, Weights]  # the tags that are each node, or a kind of it
    mentions: dict[str, Weights]  # the tags whose names only hold it
    related: dict[str, Weights]  # the nodes that each word leads to, and the words of some genres
    requests: list[str]  # words that ask for nothing
    likenesses: list[str]  # words that bring in an example: like
    parameters: Parameters

    def to_json(self) -> bytes:
        return json.dumps(vars(self), sort_keys=True, separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, encoded: bytes) -> "Links":
        content = json.loads(encoded)
        return cls(**content | {"parameters": Parameters(content["parameters"])})

    @property
    def tags(self) -> set[str]:
        tables = (self.names, self.within, self.mentions)
        return {tag for table in tables for weights in table.values() for tag in weights}
