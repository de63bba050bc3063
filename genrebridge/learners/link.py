"""How the hierarchical learner turns an item's cold scores, size and summed weights into logits.

    logit[t] = bias[t] + slope[t] * strength[t] + Σ_tags weight[tag, t] / √size + size and breadth terms

`strength` rises with the cold score, and needs no exponential or logarithm for each target.
"""

from dataclasses import dataclass

import numpy as np

from genrebridge.learners.weights import Floats, unit_rows

_LEAST_BREADTH, _ZERO, _ONE, _INFINITY = np.array([0.1, 0, 1, np.inf], np.float32)


@dataclass(frozen=True)
class ItemScale:
    """Puts items on one scale, whether a corpus has two tags an item or thirty."""

    typical_size: float
    # Cold scores that are plain sums are brought to this length. 0 leaves them, as they run from 0 to 1.
    cold_length: float

    def describe(self, cold: Floats, sizes: Floats) -> tuple[Floats, Floats, Floats]:
        """Each target's strength; and the logarithms of the item's size and breadth.

        Size is the number of tags. Breadth is the length of the cold scores: the more targets an item
        points at, the less each is worth.
        """
        strength = cold.clip(_ZERO, _INFINITY)  # faster than np.maximum
        if self.cold_length:
            strength = (unit_rows(strength) * np.float32(self.cold_length)).clip(_ZERO, _ONE)
        size = np.maximum(sizes, _ONE) / self.typical_size
        breadth = np.sqrt(np.vecdot(strength, strength)) + _LEAST_BREADTH
        by_target = strength.T
        by_target *= np.sqrt(size)
        return np.sqrt(strength, out=strength), np.log(size), np.log(breadth)

    @staticmethod
    def tag_share(sizes: Floats) -> Floats:
        """What each tag's weights count for in an item of this size."""
        shares: Floats = _ONE / np.sqrt(np.maximum(sizes, _ONE))
        return shares


@dataclass(frozen=True, eq=False)
class Link:
    scale: ItemScale
    slopes: Floats  # one for each target
    by_size: float
    by_breadth: float

    def logits(self, cold: Floats, weights: Floats, sizes: Floats) -> Floats:
        """All but the bias, for a block of items, or for one, whose size is a number: far quicker than an array."""
        logits, size, breadth = self.scale.describe(cold, sizes)
        logits *= self.slopes
        by_target = logits.T
        by_target += weights.T * self.scale.tag_share(sizes)
        by_target += self.by_size * size + self.by_breadth * breadth
        return logits
