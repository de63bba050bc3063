"""Tags as bags of words, weighted by how rare each word is among the pivot's names."""

from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

import numpy as np

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.derivation import Derivation
from genrebridge.numeric.arrays import Dense, Sparse, inverse, scale_rows, weight_matrix
from genrebridge.text.words import bare, may_be_genre


class WordView:
    """What a tag's words share with the target's tags, and with the pivot's names."""

    def __init__(self, derivation: Derivation, targets: Sequence[AnchoredTag]) -> None:
        self._normaliser = derivation.normaliser
        names = [dict.fromkeys(bare(self._normaliser.words(label)), 1.0) for label in derivation.pivot.labels]
        self._frequency = Counter(word for name in names for word in name)
        self._size = len(names)
        bags = [self._bag(target) for target in targets]
        words = sorted({*self._frequency, *(word for bag in bags for word in bag)})
        self._columns = {word: position for position, word in enumerate(words)}
        self._targets = weight_matrix(bags, self._columns).T.tocsr()
        holders = weight_matrix(names, self._columns).T.tocsr()
        self._concepts = scale_rows(holders, inverse(holders.sum(axis=1)))

    def vectors(self, tags: Sequence[AnchoredTag]) -> Sparse:
        """Tags by words. A word that neither the pivot nor the target has only shortens the rest."""
        return weight_matrix(map(self._bag, tags), self._columns)

    def likeness(self, vectors: Sparse) -> Dense:
        """Tags by target tags: the cosine of their words."""
        return np.asarray((vectors @ self._targets).toarray())

    def concepts(self, vectors: Sparse) -> Sparse:
        """Tags by pivot concepts: each word's weight, divided among the concepts whose name holds it."""
        return Sparse(vectors @ self._concepts)

    def may_be_genres(self, tags: Sequence[AnchoredTag]) -> list[bool]:
        return [may_be_genre(self._normaliser.words(anchored.tag.label)) for anchored in tags]

    def _bag(self, anchored: AnchoredTag) -> dict[str, float]:
        words = sorted(set(bare(self._normaliser.words(anchored.tag.label))))
        rarity = {word: log((self._size + 2) / (self._frequency[word] + 1)) for word in words}
        length = sqrt(sum(value * value for value in rarity.values()))
        return {word: value / length for word, value in rarity.items()}
