"""People's decisions, as the scores that they fix."""

from collections import defaultdict
from collections.abc import Mapping

from genrebridge.ontology.namespaces import SKOS
from genrebridge.ontology.store import Graph

# Source IRI to target IRI to score. The key NO_MATCH rejects every target tag that has no entry of its own.
Decisions = Mapping[str, Mapping[str, float]]

NO_MATCH = "https://w3id.org/sssom/NoTermFound"
REJECTED = 0.0
STRENGTHS = {"exact": 1.0, "close": 0.95, "broad": 0.9, "related": 0.4, "narrow": 0.3}
# A source tag implies a target tag that was accepted at this strength or more.
IMPLIED = STRENGTHS["broad"]


def read_decisions(graph: Graph, vocabularies: Graph | None = None) -> Decisions:
    """What the decisions graph says, and where it is silent, the mappings that the vocabularies state.

    An accepted pair outranks its rejection as another relation. A denial of one relation fixes no score.
    The vocabularies are those of the same graph, unless others are given.
    """
    strengths = {f"{SKOS}{relation}Match": strength for relation, strength in STRENGTHS.items()}
    decisions: dict[str, dict[str, float]] = defaultdict(dict)
    for source, relation, target, modifier, exhaustive in graph.rows("graph/decisions"):
        if relation.value in strengths and not (modifier and target.value == NO_MATCH):
            strength = REJECTED if modifier or target.value == NO_MATCH else strengths[relation.value]
            decided = decisions[source.value]
            decided[target.value] = max(strength, decided.get(target.value, REJECTED))
            if exhaustive:
                decided[NO_MATCH] = REJECTED
    for source, relation, target in sorted(
        (graph if vocabularies is None else vocabularies).rows("graph/stated-pairs"),
        key=lambda row: -strengths[row[1].value],
    ):
        if NO_MATCH not in decisions[source.value]:
            decisions[source.value].setdefault(target.value, strengths[relation.value])
    return dict(decisions)


def accepted_targets(scores: Mapping[str, float], index: Mapping[str, int]) -> list[int]:
    """The positions of the target tags that one source tag's decisions imply, the strongest first."""
    accepted = ((-score, index[iri]) for iri, score in scores.items() if score >= IMPLIED and iri in index)
    return [target for _, target in sorted(accepted)]
