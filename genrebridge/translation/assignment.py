"""From what an item's tags give by themselves to the tags to write."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

import numpy as np

from genrebridge.errors import InputError
from genrebridge.mapper.routes import Way
from genrebridge.model.answers import Answer
from genrebridge.model.model import Model
from genrebridge.model.revising import FIXED, LEARNED
from genrebridge.numeric.arrays import Dense, Sparse
from genrebridge.translation.tag_book import Said

Scored = Sequence[tuple[int, float]]  # target tags with their scores, the best first

_EVEN = 0.5
_SCORE = itemgetter(1)


@dataclass(frozen=True)
class AssignOptions:
    """Which tags to write.

    With no `threshold`, a cold bridge writes each tag's answer. A fitted one writes the tags that are
    likely for the whole item too. An answer under `min_confidence` is not written; by default, one that
    is far more likely wrong than right.
    """

    threshold: float | None = None
    max_tags: int | None = None
    depth: int | None = None  # 1 is the top level, below any root that every tag shares
    ancestors: bool = False
    fallback: str | None = None  # a target tag for items that would get none
    min_confidence: float | None = None

    def __post_init__(self) -> None:
        for name, value in (("max_tags", self.max_tags), ("depth", self.depth)):
            if value is not None and value < 1:
                raise InputError(f"{name} must be 1 or more, not {value}", [value])
        if self.threshold is not None and not self.threshold >= 0:
            raise InputError(f"the threshold must be 0 or more, not {self.threshold}", [self.threshold])
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError(
                f"the least confidence must be from 0 to 1, not {self.min_confidence}", [self.min_confidence]
            )


def least_confidence(model: Model, given: float | None) -> float:
    return model.derivation.parameters.number("write-least-confidence") if given is None else given


class Assigner:
    """Applies one set of options to items. Where it `needs_scores`, give `assign` what `scored` finds."""

    def __init__(self, model: Model, options: AssignOptions) -> None:
        self._model, self._options = model, options
        parameters = model.derivation.parameters
        self.least = least_confidence(model, options.min_confidence)
        self.needs_scores = options.threshold is not None or model.learned is not None
        level = parameters.number("write-likely") if options.threshold is None else options.threshold
        self._level = level if model.learned is None else min(level, 1)
        self._least_weight = parameters.number("write-least-weight")
        self._lifted = _lists(model.hierarchy.lifted(options.depth)) if options.depth else None
        self._above = _lists(model.hierarchy.above) if options.ancestors else None
        self.fallback: list[Answer] = []
        if options.fallback is not None:
            target = model.derivation.target_index[model.resolver.targets(options.fallback)[0].iri]
            self.fallback = [Answer(target, 0.0, "fallback", Way.ALIKE)]

    def scored(self, values: Dense) -> list[Scored]:
        """For a block of items' values, each one's target tags that reach the threshold."""
        scorer = self._model.scorer
        found: list[list[tuple[int, float]]] = [[] for _ in range(len(values))]
        cells, width = (values >= self._least_value).ravel().nonzero()[0], values.shape[1]
        for cell, score in zip(cells.tolist(), scorer.scores(values.take(cells)).tolist(), strict=True):
            found[cell // width].append((cell % width, score))
        return [sorted(each, key=_SCORE, reverse=True) for each in found]

    @cached_property
    def _least_value(self) -> Dense:
        """The threshold as a value, if that has support."""
        scorer = self._model.scorer
        supported = np.nextafter(np.float32(scorer.floor), np.float32(np.inf))
        return np.asarray(np.maximum(scorer.value_of(np.float32(self._level)), supported))

    def assign(
        self, said: Sequence[Said], weights: Sequence[float] | None = None, scored: Scored = ()
    ) -> list[Answer]:
        """An item's answers in the order typed, or of its `weights`. Those likelier wrong than right come last."""
        weights = weights if weights and min(weights) < 1 else None
        if weights is not None:
            order = sorted(range(len(said)), key=weights.__getitem__, reverse=True)
            said = [said[at] for at in order if weights[at] >= self._least_weight]
        own = [
            (term[0] if len(term) == 1 else self._settled(term, said), each)
            for each in said
            for term in each.answers
        ]
        least = self.least
        if self.needs_scores and (
            self._options.threshold is not None or not all(s.is_target for s in said if s.answers_at(least))
        ):
            answers = self._with_scores(own, scored)
        else:
            answers = [answer for answer, _ in own if answer.confidence >= least]
        if self._lifted:
            answers = [answer._replace(target=up) for answer in answers for up in self._lifted[answer.target]]
        if len(answers) > 1:
            answers = self._ordered(answers, by_votes=weights is None)
        if self._above:
            targets = self._model.derivation.targets
            answers = _distinct(
                [
                    *answers,
                    *(
                        a._replace(target=up, how=f"above {targets[a.target].label}")
                        for a in answers
                        for up in self._above[a.target]
                    ),
                ]
            )
        return answers or self.fallback

    def _ordered(self, answers: list[Answer], *, by_votes: bool) -> list[Answer]:
        """Each target tag once. Where there are too many, those that most of the item's tags agree on stay."""
        kept, most = _distinct(answers), self._options.max_tags
        if self.needs_scores:
            return kept[:most]
        kept.sort(key=lambda answer: answer.confidence < _EVEN)
        if most and len(answers) > len(kept) > most and by_votes:
            votes = Counter(answer.target for answer in answers if answer.confidence >= _EVEN)
            chosen = sorted(kept, key=lambda answer: -votes[answer.target])[:most]
            return [answer for answer in kept if answer in chosen]
        return kept[:most]

    def _settled(self, senses: Sequence[Answer], said: Sequence[Said]) -> Answer:
        """The commonest sense, unless only another is akin to the item's other tags."""
        context = [term[0] for each in said for term in each.answers if len(term) == 1]
        known = [answer for answer in senses if answer.sense]
        if senses[0].way is Way.DECIDED or not context or not known:
            return senses[0]
        paths, others = self._model.derivation.paths, [each.sense for each in context if each.sense]
        if paths.fittest([known[0].sense or ""], others) is not None:
            return senses[0]
        place = paths.fittest([answer.sense or "" for answer in known], others)
        return senses[0] if place is None else known[place]

    def _with_scores(self, own: Sequence[tuple[Answer, Said]], scored: Scored) -> list[Answer]:
        """What is fixed, then what scores enough, then the answer of each tag that none of those stands for."""
        by_target = {answer.target: answer for answer in _distinct([answer for answer, _ in own])}
        reached = [self._scored_answer(target, score, by_target.get(target)) for target, score in scored]
        if self._options.threshold is not None:
            least = self._options.min_confidence or 0
            return [answer for answer in reached if answer.confidence >= least]
        answers = [answer for answer, _ in own if answer.way in FIXED and answer.confidence >= self.least]
        answers += [answer for answer in reached if answer.confidence >= self.least]
        written = {answer.target for answer in answers}
        for answer, said in own:
            if answer.confidence >= self.least and said.near.isdisjoint(written):
                answers.append(answer)
                written.add(answer.target)
        return answers

    def _scored_answer(self, target: int, score: float, own: Answer | None) -> Answer:
        if self._model.learned is None:
            return own or Answer(
                target, self._model.answerer.confidence.of_weight(score), "reaches the threshold", Way.ALIKE
            )
        if own is None:
            return Answer(target, score, LEARNED, Way.LEARNED)
        return own if own.confidence >= score else own._replace(confidence=score)


def _distinct(answers: Iterable[Answer]) -> list[Answer]:
    """Each target tag once, where it first stands, with its surest answer."""
    best: dict[int, Answer] = {}
    for answer in answers:
        if answer.target not in best or answer.confidence > best[answer.target].confidence:
            best[answer.target] = answer
    return list(best.values())


def _lists(links: Sparse) -> list[list[int]]:
    return [row.tolist() for row in np.split(links.indices, links.indptr[1:-1])]
