"""Why a source tag gets the scores that it does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.pivot_graph import EDGE_KINDS, PivotGraph
from genrebridge.model.cooccurrence import Counts
from genrebridge.model.decisions import NO_MATCH, REJECTED, STRENGTHS
from genrebridge.model.model import Model
from genrebridge.model.resolver import is_unlisted
from genrebridge.numeric.arrays import Sparse

if TYPE_CHECKING:
    import networkx

# For each kind of edge: how it reads upward and downward, and its length in a path.
_EDGES = {
    "subgenre": ("subgenre of", "has subgenre", 1.0),
    "fusion": ("fusion of", "has fusion", 1.2),
    "head": ("named after", "gives its name to", 1.3),
    "related": ("related to", "related to", 1.5),
    "origin": ("has its origin in", "origin of", 1.8),
}
_LONGEST_PATH = 8.0
_VERDICTS = {REJECTED: "rejected", **{strength: relation for relation, strength in STRENGTHS.items()}}


@dataclass(frozen=True)
class ExplainedAnchor:
    concept: str
    label: str
    weight: float
    rule: str


@dataclass(frozen=True)
class Step:
    """A pivot concept on a path. `relation` says how the one before stands to it, and is None for the first."""

    relation: str | None
    concept: str
    label: str


@dataclass(frozen=True)
class Link:
    """One source tag's score for one target tag.

    `graph_score` is the prior's weight. Once fitted, `score` is a probability: `base_score` is what
    the graph and the target tag's frequency give, and `data_effect` is what the annotations that
    hold the source tag add to its logit.
    """

    tag: str
    iri: str
    score: float
    graph_score: float
    anchors: tuple[ExplainedAnchor, ...]
    path: tuple[Step, ...]
    decision: str | None = None
    base_score: float | None = None
    data_effect: float | None = None
    counts: Counts | None = None


@dataclass(frozen=True)
class Reading:
    """One tag that the text stands for. `iri` is None where no source vocabulary lists it."""

    tag: str
    system: str | None
    iri: str | None
    weight: float
    normal_form: str
    anchors: tuple[ExplainedAnchor, ...]
    links: tuple[Link, ...]


@dataclass(frozen=True)
class Explanation:
    """`str()` gives it as text."""

    text: str
    readings: tuple[Reading, ...]

    def __str__(self) -> str:
        return "\n".join(line for reading in self.readings for line in _lines(reading))


class Explainer:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._pivot = model.derivation.pivot
        self._paths = _path_graph(self._pivot)

    def explain(self, text: str, target: str | None, system: str | None, top: int) -> Explanation:
        model = self._model
        wanted = (
            None
            if target is None
            else [model.derivation.target_index[t.iri] for t in model.resolver.targets(target)]
        )
        matches = model.resolver.resolve(text, system)
        readings = (
            Reading(
                tag.name,
                tag.system or None,
                None if is_unlisted(tag) else tag.iri,
                weight,
                model.derivation.normaliser.form(tag.label),
                self._anchors(anchored),
                tuple(self._links(anchored, wanted, top)),
            )
            for (tag, weight), anchored in zip(
                matches, model.anchored([tag for tag, _ in matches]), strict=True
            )
        )
        return Explanation(text, tuple(readings))

    def _links(self, source: AnchoredTag, wanted: Sequence[int] | None, top: int) -> Iterator[Link]:
        model, scorer, iri = self._model, self._model.scorer, source.tag.iri
        alone = Sparse(np.ones((1, 1), np.float32))
        table = scorer.table([source])
        values, graph_scores = scorer.values(alone, table)[0], model.prior.rows([source])[0]
        if wanted is None:
            wanted = [int(at) for at in np.argsort(-values, kind="stable")[:top] if values[at] > scorer.floor]
        learned, base = scorer.with_and_without_data(source) or (None, None)
        decided = model.decisions.get(iri, {})
        for position in wanted:
            (target,) = model.derivation.anchored([model.derivation.targets[position]])
            strength = decided.get(target.tag.iri, decided.get(NO_MATCH))
            yield Link(
                target.tag.name,
                target.tag.iri,
                float(scorer.scores(values[position])),
                float(graph_scores[position]),
                self._anchors(target),
                self._path(source, target),
                None if strength is None else _VERDICTS[strength],
                None if base is None else float(scorer.scores(base[position])),
                None if base is None or learned is None else float(learned[position] - base[position]),
                model.cooccurrence.of(iri, target.tag.iri) if model.cooccurrence else None,
            )

    def _anchors(self, anchored: AnchoredTag) -> tuple[ExplainedAnchor, ...]:
        pivot = self._pivot
        return tuple(
            ExplainedAnchor(concept, pivot.labels[pivot.index[concept]], weight, rule.value)
            for concept, weight, rule in anchored.anchors
        )

    def _path(self, source: AnchoredTag, target: AnchoredTag) -> tuple[Step, ...]:
        """The shortest way through the pivot from one of the source's anchors to one of the target's."""
        import networkx as nx

        pivot = self._pivot
        starts, ends = ([pivot.index[anchor.concept] for anchor in tag.anchors] for tag in (source, target))
        if not starts:
            return ()
        lengths, paths = nx.multi_source_dijkstra(self._paths, set(starts), cutoff=_LONGEST_PATH)
        reached = [end for end in ends if end in lengths]
        if not reached:
            return ()
        nodes = paths[min(reached, key=lengths.__getitem__)]
        relations = [None, *(self._paths.edges[edge]["relation"] for edge in pairwise(nodes))]
        return tuple(
            Step(relation, pivot.iris[node], pivot.labels[node])
            for relation, node in zip(relations, nodes, strict=True)
        )


def _path_graph(pivot: PivotGraph) -> "networkx.DiGraph[int]":
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(pivot.iris)))
    for kind, (upward, downward, length) in reversed(
        _EDGES.items()
    ):  # a stronger edge overwrites a weaker one
        for child, parent, _ in pivot.edges[pivot.edges[:, 2] == EDGE_KINDS.index(kind)].tolist():
            graph.add_edge(parent, child, relation=downward, weight=length + 0.1)
            graph.add_edge(child, parent, relation=upward, weight=length)
    return graph


def _lines(reading: Reading) -> Iterator[str]:
    where = reading.system if reading.iri else "in no source vocabulary"
    yield f"{reading.tag} ({where})"
    yield f"  normal form  {reading.normal_form}"
    yield f"  anchors      {_anchor_text(reading.anchors)}"
    if not reading.links:
        yield "  supports no target tag"
    for link in reading.links:
        yield f"  -> {link.tag}  {link.score:.3f}"
        yield f"       anchors   {_anchor_text(link.anchors)}"
        steps = (f"-[{step.relation}]-> {step.label}" if step.relation else step.label for step in link.path)
        yield f"       path      {' '.join(steps) or 'none through the pivot'}"
        if link.base_score is not None:
            yield f"       graph     weight {link.graph_score:.3f}, which alone gives {link.base_score:.3f}"
            together = ""
            if counts := link.counts:
                together = (
                    f"; on {counts.both:,} of the {counts.source:,} items with this tag,"
                    f" and {counts.target:,} of all {counts.items:,}"
                )
            yield f"       data      {link.data_effect:+.2f} on the logit{together}"
        if link.decision:
            yield f"       decision  {link.decision}, which outranks the graph's {link.graph_score:.3f}"


def _anchor_text(anchors: Sequence[ExplainedAnchor]) -> str:
    if not anchors:
        return "none"
    shown = ", ".join(f"{anchor.label} {anchor.weight:.2f}" for anchor in anchors[:5])
    return f"{shown}{f' and {len(anchors) - 5} more' if len(anchors) > 5 else ''} (rule: {anchors[0].rule})"
