"""Translating one item at a time, with what is known of its tags kept for the next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genrebridge.errors import InputError
from genrebridge.model.model import Model
from genrebridge.numeric.arrays import Dense
from genrebridge.translation.assignment import Assigner, AssignOptions, least_confidence
from genrebridge.translation.item_tags import ItemTags, item_texts
from genrebridge.translation.tag_book import Entry, Lookup, TagBook, Text, flattened

_MOST_UNLISTED = 10_000  # texts kept beside the sources' own tags


class _Fields(NamedTuple):
    tag: str
    score: float
    label: str
    id: str | None
    iri: str


class Translation(_Fields):
    """A target tag for an item. `tag` is the target's own spelling, and unique in it.

    An assigned tag also has a `confidence`, the chance that a person would accept it, and `how` it was reached.
    """

    confidence: float | None = None
    how: str | None = None


class Translator:
    """Safe to share among threads: a race only computes a row twice."""

    def __init__(self, model: Model) -> None:
        self._model, self._scorer = model, model.scorer
        self._targets, self._sources = model.derivation.targets, model.derivation.settings.sources
        self._book = TagBook(model)
        self._by_text: dict[Text, Lookup] = {}
        self._assigners: dict[AssignOptions, Assigner] = {}
        self._nothing = self._scorer.nothing()

    def translate(
        self, tags: ItemTags, top: int | None, lang: str | None, system: str | None
    ) -> list[Translation]:
        """The `top` target tags that have support, best first; with None, every target tag."""
        if top is not None and top < 1:
            raise InputError(f"top must be 1 or more, not {top}", [top])
        texts, weights = item_texts(tags, system, self._sources)
        values = self._values(self.look_up(texts), weights)
        if top is None:
            kept = np.arange(len(values))
        else:
            least = self._scorer.floor
            if top < len(values) and (cut := np.partition(values, -top)[-top]) > least:
                kept = (values >= cut).nonzero()[0]
            else:
                kept = (values > least).nonzero()[0]
        kept = kept[(-values[kept]).argsort(kind="stable")[:top]]
        return self._results(kept.tolist(), self._scorer.scores(values[kept]), lang)

    def assign(
        self, tags: ItemTags, options: AssignOptions, lang: str | None, system: str | None
    ) -> list[Translation]:
        texts, weights = item_texts(tags, system, self._sources)
        lookups, assigner = self.look_up(texts), self._assigner(options)
        values = self._values(lookups, weights)
        answers = assigner.assign(
            *flattened(lookups, weights), assigner.scored(values[None])[0] if assigner.needs_scores else ()
        )
        targets = [answer.target for answer in answers]
        scores = self._scorer.scores(
            (self._nothing if answers is assigner.fallback else values).take(targets)
        )
        results = self._results(targets, scores, lang)
        for result, answer in zip(results, answers, strict=True):
            result.confidence, result.how = answer.confidence, answer.how
        return results

    def unmatched(self, tags: ItemTags, system: str | None, min_confidence: float | None) -> list[str]:
        """The tags, or the items of a list among them, that give nothing to write."""
        texts, least = (
            item_texts(tags, system, self._sources)[0],
            least_confidence(self._model, min_confidence),
        )
        lookups = zip(texts, self.look_up(texts), strict=True)
        found = (name for (text, _), lookup in lookups for name in lookup.unmatched(text, least))
        return [text for text in dict.fromkeys(found) if text.strip()]

    def look_up(self, texts: Sequence[Text]) -> list[Lookup]:
        by_text = self._by_text
        try:
            return [by_text[text] for text in texts]
        except KeyError:
            pass
        if len(by_text) > _MOST_UNLISTED + 2 * len(self._model.derivation.sources):
            self._book, self._by_text = TagBook(self._model), {}
        by_text = self._by_text
        new = [text for text in dict.fromkeys(texts) if text not in by_text]
        by_text.update(zip(new, self._book.look_up(new), strict=True))
        return [by_text[text] for text in texts]

    def _assigner(self, options: AssignOptions) -> Assigner:
        if (assigner := self._assigners.get(options)) is None:
            assigner = Assigner(self._model, options)
            self._assigners = {options: assigner}
        return assigner

    def _values(self, lookups: Sequence[Lookup], weights: Sequence[float] | None) -> Dense:
        """Each tag counts once, at its highest weight, in an order that does not depend on the input's."""
        item: dict[str, tuple[Entry, float]] = {}
        for place, lookup in enumerate(lookups):
            for entry, share in lookup.entries:
                iri, weight = entry.tag.iri, share * weights[place] if weights else share
                if weight > (item[iri][1] if iri in item else 0):
                    item[iri] = entry, weight
        entries = [item[iri] for iri in sorted(item)]
        rows = [entry.row for entry, _ in entries]
        if None in rows:
            rows = [*self._book.rows([entry for entry, _ in entries])]
        used = [
            (row, weight) for row, (_, weight) in zip(rows, entries, strict=True) if row and row.supported
        ]
        if not used:
            return self._nothing
        summed = used[0][0].values * used[0][1]
        for row, weight in used[1:]:
            summed += row.values if weight == 1 else row.values * weight
        values = self._scorer.finish(summed)
        used = [each for each in used if each[1] >= self._scorer.least_weight]
        if decided := [row.decided for row, _ in used if row.decided is not None]:
            cells, strengths = (
                np.concatenate([d.indices for d in decided]),
                np.concatenate([d.data for d in decided]),
            )
            self._scorer.enforce(values[None], cells, strengths, np.array([len(used)]))
        return values

    def _results(self, positions: list[int], scores: Dense, lang: str | None) -> list[Translation]:
        new, tags = (
            tuple.__new__,
            map(self._targets.__getitem__, positions),
        )  # twice as fast as a call of the class
        return [
            new(
                Translation,
                (
                    tag.name,
                    score,
                    tag.label_in(lang) if lang else tag.label,
                    tag.ids[0] if tag.ids else None,
                    tag.iri,
                ),
            )
            for tag, score in zip(tags, scores.tolist(), strict=True)
        ]
