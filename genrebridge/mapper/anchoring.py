"""Anchoring: linking tags to pivot concepts. Queries find the candidates; the best are written back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from hashlib import blake2b
from itertools import chain
from math import fsum
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from genrebridge.mapper.clues import CLUES
from genrebridge.mapper.forms import form_node
from genrebridge.mapper.normaliser import Normaliser, form_of
from genrebridge.ontology.namespaces import ANCHORS_GRAPH, BASE, GB, SCRATCH_GRAPH
from genrebridge.ontology.store import Graph, Statement
from genrebridge.ontology.tags import Tag, ancestors
from genrebridge.ontology.terms import gb, rdf
from genrebridge.text.words import may_be_genre

_RULE_VARIABLES = ("tag", "concept", "merit", "part", "share")  # a query may return only the first two


class Rule(Enum):
    """A way to anchor a tag. Its value names its query."""

    LINK = "link"
    BROAD_LINK = "broad-link"
    LIST = "list"
    LABEL = "label"
    BARE_LABEL = "bare-label"
    PARENT = "parent"
    PARTS = "parts"
    NEAR_SPELLING = "near-spelling"
    IN_DEGREE = "in-degree"
    SHARED_WORDS = "shared-words"
    RELATIVES = "relatives"

    @property
    def iri(self) -> str:
        return f"{GB}{self.value}-rule"

    @property
    def names_concept(self) -> bool:
        """Whether the tag is the concept, or lists it, rather than lying somewhere near or under it."""
        return self in (Rule.LINK, Rule.LIST, Rule.LABEL, Rule.BARE_LABEL, Rule.PARENT)


# A tag takes the anchors of the first rule that finds any. Relatives come last in each mapping.
RULES = {
    "paper": (Rule.LINK, Rule.LABEL, Rule.PARENT, Rule.BROAD_LINK, Rule.IN_DEGREE, Rule.SHARED_WORDS),
    "diffusion": (
        *(Rule.LINK, Rule.PARENT, Rule.LIST, Rule.LABEL, Rule.BARE_LABEL),
        *(Rule.BROAD_LINK, Rule.PARTS, Rule.NEAR_SPELLING, Rule.IN_DEGREE),
    ),
}


class Anchor(NamedTuple):
    concept: str
    weight: float
    rule: Rule


Weights = dict[NamedNode, dict[str, float]]  # tag to concept to weight


def anchor_tags(
    graph: Graph, normaliser: Normaliser, mapping: str, tags: Sequence[Tag], *, from_children: bool = True
) -> None:
    """Write the anchors of `tags`, whose forms are in the graph and whose parents are among them.

    Without `from_children`, a tag's anchors depend on its own ancestors alone.
    """
    by_iri = {tag.iri: tag for tag in tags}
    words = {iri: normaliser.words(tag.label) for iri, tag in by_iri.items()}
    markers = {
        NamedNode(iri): (NamedNode(iri), gb.pendingForm, form_node(form_of(each)))
        for iri, each in words.items()
    }

    def settle(rule: Rule, found: Weights) -> None:
        graph.add(ANCHORS_GRAPH, _anchor_statements(rule, found))
        graph.remove(SCRATCH_GRAPH, [markers.pop(tag) for tag in found])

    with graph.scratch():
        graph.add(SCRATCH_GRAPH, markers.values())
        for rule in RULES[mapping]:
            if not markers:
                return
            if rule.value in CLUES:
                clues = (CLUES[rule.value](normaliser, by_iri[tag.value], by_iri) for tag in markers)
                graph.add(SCRATCH_GRAPH, chain.from_iterable(clues))
            if rule is Rule.IN_DEGREE:  # from here on the rules guess, and junk must not look like a genre
                junk = [tag for tag in markers if not may_be_genre(words[tag.value])]
                graph.remove(SCRATCH_GRAPH, [markers[tag] for tag in junk])
            found = _best(graph, rule)
            if rule in (Rule.LABEL, Rule.BARE_LABEL):
                settle(rule, {tag: concepts for tag, concepts in found.items() if len(concepts) == 1})
                found = _in_context(
                    graph, {tag: each for tag, each in found.items() if len(each) > 1}, by_iri
                )
            settle(rule, found)
        graph.add(SCRATCH_GRAPH, markers.values())
        pending = {tag.value for tag in markers}
        # A mere heading such as `Music` does not stand for its children.
        parents = {iri for iri in pending if from_children and may_be_genre(words[iri])}
        graph.add(SCRATCH_GRAPH, _relatives(tags, pending, parents))
        while markers and (found := _best(graph, Rule.RELATIVES)):
            settle(Rule.RELATIVES, found)


def read_anchors(graph: Graph, iris: Iterable[str]) -> dict[str, tuple[Anchor, ...]]:
    """The anchors of those tags that have any, the heaviest first."""
    rules = {NamedNode(rule.iri): rule for rule in Rule}
    anchors: dict[str, list[Anchor]] = defaultdict(list)
    with graph.scratch():
        graph.add(SCRATCH_GRAPH, ((NamedNode(iri), rdf.type, gb.Asked) for iri in iris))
        for tag, weight, rule, concepts in graph.rows("anchor/anchors"):
            rest = float(weight.value), rules[rule]
            anchors[tag.value] += [Anchor(concept, *rest) for concept in concepts.value.split(" ")]
    return {iri: tuple(sorted(each, key=lambda a: (-a.weight, a.concept))) for iri, each in anchors.items()}


def _best(graph: Graph, rule: Rule) -> Weights:
    """Run a rule's query. In each part of a tag, the concepts of most merit divide the part's share."""
    leaders: dict[tuple[NamedNode, object], tuple[float, float, list[str]]] = {}
    for tag, concept, merit_term, part, share in graph.rows(f"anchor/{rule.value}", *_RULE_VARIABLES):
        merit, leader = float(merit_term.value) if merit_term else 0.0, leaders.get((tag, part))
        if leader is None or merit > leader[0]:
            leaders[tag, part] = merit, float(share.value) if share else 1.0, [concept.value]
        elif merit == leader[0]:
            leader[2].append(concept.value)
    shares: dict[NamedNode, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for (tag, _), (_, part_share, iris) in leaders.items():
        concepts = set(" ".join(iris).split(" "))  # a row may hold many
        for concept in concepts:
            shares[tag][concept].append(part_share / len(concepts))
    return {tag: _as_weights({c: fsum(each) for c, each in found.items()}) for tag, found in shares.items()}


def _as_weights(shares: Mapping[str, float]) -> dict[str, float]:
    total = fsum(shares.values())
    return {concept: share / total for concept, share in shares.items()}


def _in_context(graph: Graph, ambiguous: Weights, tags: Mapping[str, Tag]) -> Weights:
    """Keep the meanings that lie under the tag's ancestors, where any do: `hardcore` under `rock`."""
    for tag, concepts in ambiguous.items():
        if context := [(tag, gb.context, NamedNode(above)) for above in ancestors(tag.value, tags)]:
            graph.add(
                SCRATCH_GRAPH, [*context, *((tag, gb.candidate, NamedNode(concept)) for concept in concepts)]
            )
    fitting: Weights = defaultdict(dict)
    for tag, concept in graph.rows("anchor/in-context"):
        fitting[tag][concept.value] = 1.0
    return {tag: _as_weights(fitting.get(tag, concepts)) for tag, concepts in ambiguous.items()}


def _relatives(tags: Iterable[Tag], children: set[str], parents: set[str]) -> Iterator[Statement]:
    """The parents of `children`, and the children of `parents`."""
    for tag in tags:
        for parent in tag.parents:
            if tag.iri in children:
                yield NamedNode(tag.iri), gb.relative, NamedNode(parent)
            if parent in parents:
                yield NamedNode(parent), gb.relative, NamedNode(tag.iri)


def _anchor_statements(rule: Rule, found: Weights) -> Iterator[Statement]:
    """One node for each tag and weight, with every concept that has that weight."""
    rule_node = NamedNode(rule.iri)
    for tag, concepts in found.items():
        by_weight: dict[float, list[NamedNode]] = defaultdict(list)
        for concept, weight in concepts.items():
            by_weight[weight].append(NamedNode(concept))
        stem = f"{BASE}anchor/{blake2b(tag.value.encode(), digest_size=10).hexdigest()}"
        for position, weight in enumerate(sorted(by_weight, reverse=True)):
            anchor = NamedNode(f"{stem}-{position}")
            yield tag, gb.anchor, anchor
            yield anchor, gb.weight, Literal(float(f"{weight:.6g}"))
            yield anchor, gb.rule, rule_node
            yield from ((anchor, gb.pivotConcept, concept) for concept in by_weight[weight])
