"""Tags as bags of words and places, weighted by how rare each is in the pivot."""

from collections import defaultdict
from collections.abc import Iterator
from math import log, sqrt

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.reading.terms import Role


class WordView:
    """`holders` gives the positions of the pivot's concepts that have each word in their label, or each place."""

    def __init__(self, derivation: Derivation) -> None:
        knowledge = self._knowledge = derivation.knowledge
        self._place_weight = derivation.parameters.number("rank-place")
        self._size = len(knowledge.pivot.iris)
        self.holders: dict[str, list[int]] = defaultdict(list, knowledge.holders)
        for genre, places in knowledge.places.of_genre.items():
            for place in places:
                self.holders[place].append(knowledge.pivot.index[genre])

    def bag(self, anchored: AnchoredTag) -> dict[str, float]:
        """A vector of length one. A word that nothing else has only shortens the rest."""
        weights = {
            word: weight * log((self._size + 2) / (len(self.holders.get(word, ())) + 1))
            for word, weight in self._words(anchored)
        }
        length = sqrt(sum(weight * weight for weight in weights.values())) or 1
        return {word: weight / length for word, weight in weights.items()}

    def _words(self, anchored: AnchoredTag) -> Iterator[tuple[str, float]]:
        knowledge = self._knowledge
        for meaning in anchored.meanings:
            homes = knowledge.places.of_genre.get(meaning.senses[0], ()) if meaning.named else ()
            yield from ((place, self._place_weight) for place in (*meaning.places, *homes))
            term = meaning.term
            # Where the pivot gives no genre a place, its labels may still name that.
            silent = Role.NEGATION | Role.PLACE * any(place in self.holders for place in meaning.places)
            said = [part.word or part.text for part in term.others if not part.roles & silent]
            for word in " ".join([term.head.text if term.head else "", *said]).split():
                pieces = knowledge.splitter.split(word, guess=False)
                yield from ((piece, 1.0) for piece in knowledge.lexicon.bare(pieces))
