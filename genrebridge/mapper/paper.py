"""The mapping of Epure, Khlif and Hennequin (2019), section 3.3."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.derivation import Derivation
from genrebridge.numeric.arrays import Dense, Sparse, unit_rows, weight_matrix

_NEIGHBOURS = dict.fromkeys(("subgenre", "second-parent", "fusion", "origin", "related"), 1.0)
_NEIGHBOUR_SHARE = 0.5


class PaperPrior:
    """Each anchor gives half its weight to its neighbours (Z), and W^KB is the cosine of two such rows."""

    whole_item = False
    floor = 0.0

    def __init__(self, derivation: Derivation) -> None:
        self._concepts = derivation.pivot.index
        upward = derivation.pivot.upward(_NEIGHBOURS)
        self._neighbours = upward.maximum(upward.T) * np.float32(_NEIGHBOUR_SHARE)
        # The paper gives each of an anchor's aliases a column with its weight. One column stands for them all.
        self._aliases = sparse.diags_array(np.sqrt(derivation.pivot.alias_counts, dtype=np.float32))
        self._targets = self._spread(derivation.anchored_targets).T.tocsr()

    def rows(self, tags: Sequence[AnchoredTag]) -> Dense:
        cosines: Dense = (self._spread(tags) @ self._targets).toarray()
        return cosines.clip(0, 1, out=cosines)

    def _spread(self, tags: Sequence[AnchoredTag]) -> Sparse:
        anchors = weight_matrix(({a.concept: a.weight for a in tag.anchors} for tag in tags), self._concepts)
        return unit_rows(
            sparse.hstack([anchors + anchors @ self._neighbours, anchors @ self._aliases], format="csr")
        )
