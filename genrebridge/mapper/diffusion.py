"""The default mapping's weights: anchors diffuse over the pivot, and broader genres follow from narrower ones."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.counterparts import SAME_CONCEPT
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.meaning_view import Meanings, MeaningView
from genrebridge.mapper.placing import Placer
from genrebridge.mapper.routes import SAME, Placements, Way
from genrebridge.mapper.spreading import Spreading
from genrebridge.mapper.word_view import WordView
from genrebridge.numeric.arrays import Dense, Postings

_CELLS_AT_ONCE = 1 << 18
_TIE_BREAK = 0.02
# How far each upward way starts from the tag: for one that is only a kind of its head, and for one that is it.
_FIRST_STEPS = [
    dict.fromkeys(SAME, 0) | {Way.BROADER: steps, Way.PARENT: 1, Way.SECOND: 2, Way.PLACE: 2, Way.WORD: 2}
    for steps in (1, 0)
]


class DiffusionPrior:
    """score = 0.88 · (1 − (1 − likeness) · (1 − implication)), and 0.9 or more for a counterpart.

    Likeness is the cosine of two tags' diffused anchors, mixed with that of their words, and damped toward
    narrower tags. Implication follows the matcher's upward routes, and then the target's own hierarchy.
    """

    whole_item = True

    def __init__(self, derivation: Derivation, placer: Placer, meanings: MeaningView | None = None) -> None:
        self._derivation, self._placer, self._meanings = derivation, placer, meanings
        self._shares = shares = derivation.parameters.numbers("rank")
        self.floor = shares["floor"]
        self._targets = targets = derivation.anchored_targets
        self._words = WordView(derivation)
        bags = [self._words.bag(target) for target in targets]
        self._target_words = Postings(bags)
        self._spreading = Spreading(
            derivation, self._words.holders, self._seeds(targets, bags, self._read(targets))
        )

        index, above = derivation.pivot.index, derivation.paths.above
        self._under = Postings(
            [
                {genre: 1.0 for anchor in target.anchors for genre in above(anchor.concept)}
                for target in targets
            ]
        )
        self._above_target = [
            [
                (derivation.target_index[each.tag.iri], shares["decay"] ** steps)
                for steps, generation in enumerate([[target], *target.lineage])
                for each in generation
            ]
            for target in targets
        ]
        degrees = [
            max((self._spreading.degree[index[each]] for each in _named(target)), default=0.5)
            for target in targets
        ]
        prominence = (np.array(degrees) + 1) ** shares["prominence"]
        self.prominence: Dense = (prominence / prominence.max()).astype(np.float32)
        self.prominence[[not target.named for target in targets]] *= shares["unnamed-prominence"]

    def rows(self, tags: Sequence[AnchoredTag]) -> Dense:
        rows = np.empty((len(tags), len(self._targets)), np.float32)
        step = max(1, _CELLS_AT_ONCE // len(self._targets))
        for start in range(0, len(tags), step):
            rows[start : start + step] = self._rows(tags[start : start + step])
        return rows

    def _rows(self, tags: Sequence[AnchoredTag]) -> Dense:
        shares = self._shares
        placements = [self._placer.place(tag) for tag in tags]
        same = [_counterparts(each) for each in placements]
        tags = [self._borrowing(tag, found) for tag, found in zip(tags, same, strict=True)]
        bags, meanings = [self._words.bag(tag) for tag in tags], self._read(tags)
        likeness = self._spreading.likeness(self._seeds(tags, bags, meanings)).clip(0, 1)
        shared_words = self._target_words.products(bags)
        likeness += shares["word-share"] * (shared_words - likeness)
        implied, supports = np.zeros_like(likeness), list(map(self._implied, placements))
        owners = np.arange(len(tags)).repeat(list(map(len, supports)))
        targets = np.fromiter(chain.from_iterable(supports), np.intp)
        implied[owners, targets] = np.fromiter(chain.from_iterable(map(dict.values, supports)), np.float32)
        is_genre = np.logical_or(implied.any(axis=1), [bool(tag.anchors) for tag in tags])
        if meanings:
            likeness += meanings.share * (meanings.likeness - likeness)
            is_genre |= meanings.understood

        alike = likeness * self.prominence
        narrower = self._under.products([dict.fromkeys(_named(tag), 1.0) for tag in tags]).nonzero()
        alike[narrower] *= np.where(implied[narrower] < 1, shares["downward"], 1)
        rows: Dense = 1 - (1 - alike) * (1 - np.float32(shares["implication"]) * implied)
        rows *= (SAME_CONCEPT - _TIE_BREAK) * is_genre[:, None].astype(np.float32)
        for at, found in enumerate(same):
            for target, level in found.items():
                rows[at, target] = min(level + _TIE_BREAK * likeness[at, target], 1)
        rows[rows.max(axis=1) < shares["least-support"]] = 0
        return rows

    def _implied(self, placements: Placements) -> dict[int, float]:
        """1 for a genre that the tag lists, and less with each step up. The nearest counts as a parent at least."""
        decay, support = self._shares["decay"], dict[int, float]()
        for term in placements:
            for rank, (meaning, _, routes) in enumerate(term):
                nearest = None
                first_steps = _FIRST_STEPS[bool(meaning and meaning.named)]
                for target, _, way, path, _, _, _ in routes:
                    if way in first_steps:
                        steps = first_steps[way] + (path.steps if path else 0) + (rank > 0)
                        nearest = steps if nearest is None else nearest
                        value = decay ** min(steps, max(steps - nearest, 0) + 1 + (rank > 0))
                        for above, share in self._above_target[target]:
                            if value * share > support.get(above, 0):
                                support[above] = value * share
        return support

    def _borrowing(self, tag: AnchoredTag, counterparts: dict[int, float]) -> AnchoredTag:
        """A tag that the pivot lacks takes the anchors of a counterpart that has better ones."""
        target = self._targets[next(iter(counterparts))] if counterparts else None
        if target and (not tag.anchors or (target.named and not tag.named)):
            return replace(tag, anchors=target.anchors)
        return tag

    def _read(self, tags: Sequence[AnchoredTag]) -> Meanings | None:
        return self._meanings.read(tags) if self._meanings else None

    def _seeds(
        self, tags: Sequence[AnchoredTag], bags: Sequence[dict[str, float]], meanings: Meanings | None
    ) -> list[dict[str, float]]:
        """Where diffusion starts: a tag's words, its anchors, and those of its ancestors."""
        shares, rows = self._shares, []
        for tag, bag in zip(tags, bags, strict=True):
            share = shares["words-if-named" if tag.named else "words-if-unnamed"] * tag.is_music
            row = {word: weight * share for word, weight in bag.items()}
            for concept, weight, _ in tag.anchors:
                row[concept] = row.get(concept, 0.0) + weight
            for steps, generation in enumerate(tag.lineage, 1) if tag.parents else ():
                for concept, weight, _ in (a for each in generation if each.named for a in each.anchors):
                    row[concept] = row.get(concept, 0.0) + weight * shares["lineage"] ** steps
            rows.append(row)
        if meanings:
            cells, iris = meanings.seeds.tocoo(), self._derivation.pivot.iris
            for at, position, weight in zip(
                cells.row.tolist(), cells.col.tolist(), cells.data.tolist(), strict=True
            ):
                rows[at][iris[position]] = rows[at].get(iris[position], 0.0) + weight
        return rows


def _named(tag: AnchoredTag) -> list[str]:
    return [sense for meaning in tag.meanings if meaning.named for sense in meaning.senses]


def _counterparts(placements: Placements) -> dict[int, float]:
    """The target tags that are the whole tag, in its commonest sense, with their levels."""
    routes = placements[0][0].routes if len(placements) == 1 else ()
    return {
        route.target: SAME_CONCEPT if route.way is Way.SAME_GENRE else route.strength
        for route in routes
        if route.way in SAME
    }
