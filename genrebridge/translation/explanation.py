"""Why a source tag gets the scores and the answers that it does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from genrebridge.mapper.anchored import Anchor, AnchoredTag
from genrebridge.mapper.paths import Path
from genrebridge.mapper.reading.terms import Part, Role, Term
from genrebridge.mapper.routes import Route, Way
from genrebridge.model.cooccurrence import Counts
from genrebridge.model.decisions import NO_MATCH, REJECTED, STRENGTHS
from genrebridge.model.model import Model
from genrebridge.model.wording import changes_made
from genrebridge.numeric.arrays import Sparse

# How each kind of step reads.
_STEPS = {
    "subgenre": "subgenre of",
    "second-parent": "also a kind of",
    "fusion": "fusion of",
    "head": "named after",
    "related": "related to",
    "origin": "has its origin in",
    "neighbour": "shelved beside",
    "distant-neighbour": "shelved near",
    "often-filed": "often filed under",
    "sometimes-filed": "sometimes filed under",
    "within": "within",
}
_MOST_SHOWN = 5
_VERDICTS = {REJECTED: "rejected", **{strength: relation for relation, strength in STRENGTHS.items()}}


@dataclass(frozen=True)
class ExplainedTerm:
    """How the reader took one term. All words are given in English."""

    text: str
    head: str | None
    modifiers: tuple[str, ...]
    places: tuple[str, ...]
    qualifiers: tuple[str, ...]  # they have no say
    unknown: tuple[str, ...]
    changes: tuple[str, ...]  # such as `translated` or `spelling corrected`


@dataclass(frozen=True)
class ExplainedAnchor:
    concept: str
    label: str
    weight: float
    rule: str


@dataclass(frozen=True)
class Step:
    """A genre or place on a path. `relation` says how the one before stands to it, and is None for the first."""

    relation: str | None
    concept: str
    label: str


@dataclass(frozen=True)
class Link:
    """One source tag's score for one target tag.

    `path` is the matcher's own, and is empty where only the likeness of their surroundings joins the two.
    `graph_score` is the prior's weight. Once fitted, `score` is a probability: `base_score` is what
    the graph and the target tag's frequency give, and `data_effect` is what the annotations that
    hold the source tag add to its logit. A target tag that is an answer has a `confidence` and `how`.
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
    confidence: float | None = None
    how: str | None = None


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
    terms: tuple[ExplainedTerm, ...] = ()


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
        self._knowledge = model.derivation.knowledge

    def explain(self, text: str, target: str | None, system: str | None, top: int) -> Explanation:
        model, index = self._model, self._model.derivation.target_index
        wanted = None if target is None else [index[tag.iri] for tag in model.resolver.targets(target)]
        matches = model.resolver.resolve(text, system)
        readings = (
            Reading(
                tag.name,
                tag.system or None,
                None if tag.is_unlisted else tag.iri,
                weight,
                model.derivation.normal_form(anchored),
                tuple(map(self._anchor, anchored.anchors)),
                tuple(self._links(anchored, wanted, top)),
                tuple(
                    map(
                        _explained,
                        [anchored.reading.whole] if anchored.reading.whole else anchored.reading.terms,
                    )
                ),
            )
            for (tag, weight), anchored in zip(
                matches, model.anchored(tag for tag, _ in matches), strict=True
            )
        )
        return Explanation(text, tuple(readings))

    def _links(self, source: AnchoredTag, wanted: Sequence[int] | None, top: int) -> Iterator[Link]:
        model, scorer, iri = self._model, self._model.scorer, source.tag.iri
        values = scorer.values(Sparse(np.ones((1, 1), np.float32)), scorer.table([source]))[0]
        graph_scores = model.prior.rows([source])[0]
        answers = {
            each.target: each
            for term in reversed(model.answers([source])[0].answers)
            for each in reversed(term)
        }
        if wanted is None:
            best = [int(at) for at in np.argsort(-values, kind="stable")[:top] if values[at] > scorer.floor]
            wanted = [*best, *(at for at in reversed(answers) if at not in best)][: max(top, len(best))]
        routes = self._routes(source)
        learned, base = scorer.with_and_without_data(source) or (None, None)
        decided = model.decisions.get(iri, {})
        for position in wanted:
            target, answer = model.derivation.anchored_targets[position], answers.get(position)
            strength = decided.get(target.tag.iri, decided.get(NO_MATCH))
            yield Link(
                target.tag.name,
                target.tag.iri,
                float(scorer.scores(values[position])),
                float(graph_scores[position]),
                tuple(map(self._anchor, target.anchors)),
                self._steps(source, target, routes.get(position)),
                None if strength is None else _VERDICTS[strength],
                None if base is None else float(scorer.scores(base[position])),
                None if base is None or learned is None else float(learned[position] - base[position]),
                model.cooccurrence.of(iri, target.tag.iri) if model.cooccurrence else None,
                answer.confidence if answer else None,
                answer.how if answer else None,
            )

    def _routes(self, source: AnchoredTag) -> dict[int, Route]:
        placements = (*self._model.placer.place(source), *self._model.answerer.placements([source])[0])
        found = (route for term in placements for each in reversed(term) for route in each.routes)
        return {route.target: route for route in found if route.path or route.way is Way.CARRIED}

    def _steps(self, source: AnchoredTag, target: AnchoredTag, route: Route | None) -> tuple[Step, ...]:
        """The matcher's path. Where it needed none, the strongest of those that the anchors spread along."""
        path = (
            route.path
            if route
            else max(self._between(source, target), key=lambda each: each.strength, default=None)
        )
        stops = path.stops() if path else ()
        return tuple(
            Step(_STEPS.get(stop.kind or ""), stop.end, self._knowledge.label(stop.end)) for stop in stops
        )

    def _between(self, source: AnchoredTag, target: AnchoredTag) -> Iterator[Path]:
        derivation, ends = self._model.derivation, {anchor.concept for anchor in target.anchors}
        for anchor in source.anchors[:_MOST_SHOWN] if ends else ():
            paths = derivation.paths.around(
                anchor.concept, derivation.parameters.number("route-least-strength")
            )
            yield from islice((path for path in paths if path.end in ends), 1)

    def _anchor(self, anchor: Anchor) -> ExplainedAnchor:
        return ExplainedAnchor(
            anchor.concept, self._knowledge.label(anchor.concept), anchor.weight, anchor.rule.value
        )


def _explained(term: Term) -> ExplainedTerm:
    def texts(parts: Sequence[Part]) -> tuple[str, ...]:
        return tuple(part.text for part in parts if not part.roles & Role.SILENT)

    flavours = [part for part in term.asides if part.roles & (Role.GENRE | Role.MANNER)]
    ignored = [part for part in term.asides if part not in flavours]
    groups = ((*term.modifiers, *flavours), term.places, (*term.qualifiers, *ignored), term.unknown)
    modifiers, places, qualifiers, unknown = map(texts, groups)
    return ExplainedTerm(
        term.text,
        term.head.text if term.head else None,
        modifiers,
        places,
        qualifiers,
        unknown,
        changes_made(term.changes),
    )


def _lines(reading: Reading) -> Iterator[str]:
    where = reading.system if reading.iri else "in no source vocabulary"
    yield f"{reading.tag} ({where})"
    yield from (f"  reading      {_term_text(term)}" for term in reading.terms)
    yield f"  normal form  {reading.normal_form}"
    yield f"  anchors      {_anchor_text(reading.anchors)}"
    if not reading.links:
        yield "  supports no target tag"
    for link in reading.links:
        yield f"  -> {link.tag}  {link.score:.3f}"
        if link.how:
            yield f"       answer    {link.how}; confidence {link.confidence:.2f}"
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


def _term_text(term: ExplainedTerm) -> str:
    parts = {
        "modifiers": term.modifiers,
        "place": term.places,
        "no say": term.qualifiers,
        "unknown": term.unknown,
    }
    said = (f"{name}: {', '.join(words)}" for name, words in parts.items() if words)
    return "; ".join([f"head: {term.head or 'none'}", *said, *term.changes])


def _anchor_text(anchors: Sequence[ExplainedAnchor]) -> str:
    if not anchors:
        return "none"
    shown = ", ".join(f"{anchor.label} {anchor.weight:.2f}" for anchor in anchors[:_MOST_SHOWN])
    more = f" and {len(anchors) - _MOST_SHOWN} more" if len(anchors) > _MOST_SHOWN else ""
    return f"{shown}{more} (rule: {anchors[0].rule})"
