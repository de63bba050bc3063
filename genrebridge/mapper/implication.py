"""Which target tags are broader than a tag, and which narrower, by the pivot and both hierarchies."""

from collections.abc import Sequence

import numpy as np

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.anchoring import Rule
from genrebridge.mapper.derivation import Derivation
from genrebridge.numeric.arrays import Dense, Sparse, inverse, weight_matrix

_PARENTHOOD = {"subgenre": 1.0, "fusion": 1.0, "head": 1.0}  # an origin is influence, not parenthood


class Implication:
    """Support that runs upward only, and keeps `decay` of itself at each of at most `most_steps` steps."""

    def __init__(
        self, derivation: Derivation, targets: Sequence[AnchoredTag], decay: float, most_steps: int
    ) -> None:
        self._concepts = derivation.pivot.index
        self._decay = decay
        self._most_steps = most_steps
        self._upward = derivation.pivot.upward(_PARENTHOOD)
        self._named_by = self._named(targets).T.tocsr()
        self._target_parents = weight_matrix(
            (dict.fromkeys(target.tag.parents, 1.0) for target in targets), derivation.target_index
        )
        self._covers = self._implied_concepts(targets).T.tocsr()

    def broader(self, tags: Sequence[AnchoredTag], counterparts: Sparse) -> Dense:
        """Tags by target tags: 1 for a genre that the tag lists, and less with each step up from it."""
        targets = _max_product(self._implied_concepts(tags), self._named_by).maximum(counterparts)
        implied: Dense = self._climb(targets, self._target_parents).toarray()
        # However many steps lie between, the nearest broader tag that the target has is as good as a parent.
        lift = inverse(implied.max(axis=1)) * [self._decay ** max(_distance(tag), 1) for tag in tags]
        return implied * np.maximum(lift, 1, dtype=np.float32)[:, None]

    def narrower(self, tags: Sequence[AnchoredTag]) -> Sparse:
        """Tags by target tags: above zero where the target tag implies a genre that the tag names."""
        return Sparse(self._named(tags) @ self._covers)

    def _named(self, tags: Sequence[AnchoredTag]) -> Sparse:
        return weight_matrix(
            ({a.concept: 1.0 for a in tag.anchors if tag.named} for tag in tags), self._concepts
        )

    def _implied_concepts(self, tags: Sequence[AnchoredTag]) -> Sparse:
        rows = []
        for tag in tags:
            row = {}
            for generation, anchors in reversed(list(enumerate(tag.lineage, 1))):
                row.update({anchor.concept: self._decay**generation for anchor in anchors})
            for concept, weight, _ in tag.anchors:
                own = self._decay ** _distance(tag) * weight / tag.anchors[0].weight
                row[concept] = max(row.get(concept, 0.0), own)
            rows.append(row)
        return self._climb(weight_matrix(rows, self._concepts), self._upward)

    def _climb(self, reached: Sparse, parents: Sparse) -> Sparse:
        frontier = reached
        for _ in range(self._most_steps):
            frontier = _max_product(frontier, parents) * np.float32(self._decay)
            if not frontier.nnz:
                break
            reached = reached.maximum(frontier)
        return reached


def _distance(tag: AnchoredTag) -> int:
    """How many steps below its anchors a tag counts as lying. Anchors by in-degree are a guess."""
    return 0 if tag.named else 2 if tag.anchors and tag.anchors[0].rule is Rule.IN_DEGREE else 1


def _max_product(values: Sparse, links: Sparse) -> Sparse:
    """`values @ links` for 0/1 links, with the largest value taken in place of the sum."""
    reached = links[values.indices]
    counts = np.diff(reached.indptr)
    rows = np.repeat(np.repeat(np.arange(values.shape[0]), np.diff(values.indptr)), counts)
    cells, position = np.unique(rows * links.shape[1] + reached.indices, return_inverse=True)
    largest = np.zeros(len(cells), np.float32)
    np.maximum.at(largest, position, np.repeat(values.data, counts))
    return Sparse((largest, np.divmod(cells, links.shape[1])), shape=(values.shape[0], links.shape[1]))
