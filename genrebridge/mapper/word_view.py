"""Tags as bags of words and places, weighted by how rare each is in the pivot."""

from collections import defaultdict
from functools import lru_cache
from math import hypot, log

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.reading.terms import Role

_REMEMBERED = 1 << 14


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
        self._weighed = lru_cache(_REMEMBERED)(self._weigh)

    def bag(self, anchored: AnchoredTag) -> dict[str, float]:
        """A vector of length one. A word that nothing else has only shortens the rest."""
        weights: dict[str, float] = {}
        for meaning in anchored.meanings:
            term, places = meaning.term, meaning.places
            homes = self._knowledge.places.of_genre.get(meaning.senses[0], ()) if meaning.named else ()
            for place in (*places, *homes):
                weights[place] = self._place_weight * self._rarity(place)
            if term.head:
                weights |= self._weighed(term.head.text)
            # Where the pivot gives no genre a place, its labels may still name that.
            silent = Role.NEGATION | Role.PLACE * (not self.holders.keys().isdisjoint(places))
            for part in term.others:
                if not part.roles & silent:
                    weights |= self._weighed(part.word or part.text)
        length = hypot(*weights.values()) or 1
        return {word: weight / length for word, weight in weights.items()}

    def _weigh(self, phrase: str) -> dict[str, float]:
        knowledge = self._knowledge
        pieces = (piece for word in phrase.split() for piece in knowledge.splitter.split(word, guess=False))
        return {piece: self._rarity(piece) for piece in knowledge.lexicon.bare(pieces)}

    def _rarity(self, word: str) -> float:
        return log((self._size + 2) / (len(self.holders.get(word, ())) + 1))
