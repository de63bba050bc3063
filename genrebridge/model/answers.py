"""What to write for a tag, how sure that is, and why: the matcher's best route, with decisions in force."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.placing import Placer
from genrebridge.mapper.prior import Prior, TablePrior
from genrebridge.mapper.routes import Placement, Placements, Route, Way
from genrebridge.model.carrying import NOTHING, Carrier
from genrebridge.model.confidence import Confidence
from genrebridge.model.decisions import NO_MATCH, Decisions, accepted_targets
from genrebridge.model.wording import how


class Answer(NamedTuple):
    """A target tag, by its position."""

    target: int
    confidence: float
    how: str
    way: Way
    sense: str | None = None  # the pivot concept that the term was taken for


Answers = tuple[
    tuple[Answer, ...], ...
]  # for each term that has any, one for each sense, the commonest first


class Answerer:
    """With a prior that has no routes of its own, a tag's answer is its counterpart or its heaviest weight."""

    def __init__(
        self,
        derivation: Derivation,
        placer: Placer,
        prior: Prior,
        decisions: Decisions,
        headings: Sequence[int],
    ) -> None:
        self._derivation, self._placer, self._prior, self._decisions = derivation, placer, prior, decisions
        self._headings = headings
        self.confidence = Confidence(derivation, placer)
        self._least_support = derivation.parameters.number("rank-least-support")
        self._carrier = Carrier(derivation, placer, decisions) if decisions and prior.whole_item else None

    def of(self, tags: Sequence[AnchoredTag]) -> list[Answers]:
        answers = []
        for tag, placements in zip(tags, self.placements(tags), strict=True):
            terms = (tuple(self.answer(tag, each) for each in term if each.routes) for term in placements)
            answers.append(tuple(filter(None, terms)))
        return answers

    def placements(self, tags: Sequence[AnchoredTag]) -> list[Placements]:
        """Each tag's routes. Accepted pairs stand in for all others, and rejected ones are left out."""
        found = [self._placer.place(tag) if self._is_settled(tag) else self._placed(tag) for tag in tags]
        weighed = [at for at, each in enumerate(found) if self._goes_by_weight(tags[at], each)]
        rows = self._prior.rows([tags[at] for at in weighed]) if weighed else ()
        for at, row in zip(weighed, rows, strict=True):
            row[self._headings] = 0
            heaviest = np.argsort(-row, kind="stable")[:3].tolist()
            routes = [
                Route(each, float(row[each]), Way.ALIKE)
                for each in heaviest
                if row[each] >= self._least_support
            ]
            found[at] = [[Placement(tags[at].meaning, None, routes)]]
        if not self._decisions:
            return found
        return [self._decided(tag, each) for tag, each in zip(tags, found, strict=True)]

    def carried_rejections(self, tag: AnchoredTag) -> frozenset[str]:
        """The IRIs of the target tags that a decision on another tag rules out for this one."""
        return self._carrier.rejected(tag, self._placer.place(tag)) if self._carrier else frozenset()

    def leaders(self, tags: Sequence[AnchoredTag]) -> Iterator[int | None]:
        """For each tag, where its first route leads before its own decisions. That may be `NOTHING`."""
        for tag in tags:
            routes = next(
                (each.routes for term in self._placed(tag) for each in term if each.routes),
                (),
            )
            yield routes[0].target if routes else None

    def answer(self, tag: AnchoredTag, placement: Placement) -> Answer:
        route = placement.routes[0]
        is_decided = route.way is Way.DECIDED
        chance = 1.0 if is_decided else self.confidence.of(placement)
        return Answer(route.target, chance, how(self._derivation, tag, placement), route.way, placement.sense)

    def _is_settled(self, tag: AnchoredTag) -> bool:
        """Whether its own decisions leave no say to those on other tags."""
        decided = self._decisions.get(tag.tag.iri)
        return bool(
            decided and (NO_MATCH in decided or accepted_targets(decided, self._derivation.target_index))
        )

    def _goes_by_weight(self, tag: AnchoredTag, placements: Placements) -> bool:
        routes = [each.routes[0] for term in placements for each in term if each.routes]
        if self._prior.whole_item:
            return not routes and not tag.anchors and self._derivation.settings.encoder is not None
        return isinstance(self._prior, TablePrior) or not routes

    def _decided(self, tag: AnchoredTag, placements: Placements) -> Placements:
        index = self._derivation.target_index
        decided = self._decisions.get(tag.tag.iri, {})
        scores = {index[iri]: score for iri, score in decided.items() if iri in index}
        accepted = accepted_targets(decided, index)
        if accepted or NO_MATCH in decided:
            return [
                [Placement(tag.meaning, None, [Route(target, scores[target], Way.DECIDED)])]
                for target in accepted
            ]

        def allowed(routes: Sequence[Route]) -> list[Route]:
            kept = [route for route in routes if route.target not in scores]
            return (
                []
                if kept and kept[0].target == NOTHING
                else [route for route in kept if route.target != NOTHING]
            )

        return [[each._replace(routes=allowed(each.routes)) for each in term] for term in placements]

    def _placed(self, tag: AnchoredTag) -> Placements:
        placements = self._placer.place(tag)
        return self._carrier.carried(tag, placements) if self._carrier else placements
