"""Each item's chance of fitting a query, and the best items with their reasons."""

from collections.abc import Iterator

import numpy as np

from genrebridge.discovery.arrays import Rows, Scores
from genrebridge.discovery.scores import Names, Tables
from genrebridge.discovery.search.examples import Examples
from genrebridge.discovery.search.query import Condition, Query, Term
from genrebridge.discovery.search.results import Hit, Match

_Chances = dict[tuple[tuple[tuple[str, float], ...], tuple[int, ...]], Scores]


class Ranker:
    """Terms count as independent events. Among items that known labels make equal, the estimates decide."""

    def __init__(self, names: Names, tables: Tables, examples: Examples) -> None:
        self._names, self._tables, self._examples = names, tables, examples

    def hits(self, query: Query, top: int, *, unlabelled: bool) -> Iterator[Hit]:
        if query.condition is None:
            return
        terms, names = query.terms, self._names
        chances = {(term.tags, term.examples): self._chances(term) for term in terms}
        scores, predicted = _combined(query.condition, chances)
        is_wanted = np.ones(len(scores), bool)
        is_wanted[self._tables.labelled] = not unlabelled
        is_wanted[[item for term in terms for item in term.examples]] = False
        best = np.flatnonzero(is_wanted)
        if len(best) > top:
            best = best[scores[best] >= np.partition(scores[best], -top)[-top]]
        best = best[np.lexsort((-predicted[best], -scores[best]))[:top]]
        matches = (self._matches(term, best, chances[term.tags, term.examples][0]) for term in terms)
        for item, found in zip(best.tolist(), zip(*matches, strict=True), strict=True):
            yield Hit(names.items[item], float(scores[item]), names.artists[item], names.titles[item], found)

    def _chances(self, term: Term) -> Scores:
        """The chance that each item fits the term, as (2, items): with the known labels, and without.

        A label's synonyms and kinds overlap it, so the best one counts. Tags that only stand in each add a chance.
        """
        if term.examples:
            return np.tile(self._examples.likeness(term), (2, 1))
        tables, (tags, weights) = self._tables, self._weights(term)
        rows, items = tables.known(tags)
        each = tables.predictions[tags] * weights[:, None]
        if term.is_exact or len(tags) == 1:
            chances: Scores = np.tile(each.max(axis=0)[tables.profile_of_item], (2, 1))
            np.maximum.at(chances[0], items, weights[rows])
            return chances
        misses = np.subtract(1, each, out=each)
        chances = np.tile(misses.prod(axis=0)[tables.profile_of_item], (2, 1))
        np.multiply.at(chances[0], items, (1 - weights[rows]) / misses[rows, tables.profile_of_item[items]])
        return np.subtract(1, chances, out=chances)

    def _matches(self, term: Term, items: Rows, chances: Scores) -> Iterator[Match]:
        tables, (tags, weights) = self._tables, self._weights(term)
        scores = tables.of_items(items, tags)
        for column, row in enumerate((scores * weights[:, None]).argmax(axis=0).tolist()):
            item = items[column]
            parts = tables.contributions[tags[row], :, tables.profile_of_item[item]].tolist()
            sources = sorted(zip(self._names.sources, parts, strict=True), key=lambda pair: -pair[1])
            found = tuple(source for source in sources if source[1])
            tag, weight = term.tags[row]
            yield Match(term.text, tag, weight, float(scores[row, column]), found, float(chances[item]))

    def _weights(self, term: Term) -> tuple[list[int], Scores]:
        tags, weights = zip(*term.tags, strict=True)
        return [self._names.places[tag] for tag in tags], np.array(weights, np.float32)


def _combined(condition: Condition, chances: _Chances) -> Scores:
    if isinstance(condition, Term):
        fit = chances[condition.tags, condition.examples]
    else:
        fit, *others = (_combined(part, chances) for part in condition.parts)
        for other in others:
            fit = fit * other if condition.needs_all else fit + (1 - fit) * other
        fit = fit * np.float32(condition.weight)
    return 1 - fit if condition.negated else fit
