"""Folds for cross-validation, and training draws of growing size."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from genrebridge.errors import InputError
from genrebridge.learners.metrics import Counts, Truth, true_entries
from genrebridge.numeric.compiling import kernel


def stratified_folds(truth: Truth, folds: int, groups: ArrayLike | None = None, seed: int = 0) -> Counts:
    """The fold of each item, such that every tag is spread evenly and no group is split.

    This is iterative stratification over groups. The tag with the fewest items left to place goes
    first. Each of its groups, the largest first, joins the fold that has least of that tag; ties go
    to the fold that has least of the group's other tags, and fewest items.

    `truth` is items by tags. `groups` holds a value for each item; integer codes are the quickest.

    >>> truth = np.array([[1, 0], [1, 0], [1, 0], [1, 0], [0, 1], [0, 1]])
    >>> a1, a2, b1, b2, c, d = stratified_folds(truth, 2, groups=list("aabbcd")).tolist()
    >>> a1 == a2 != b1 == b2 and c != d
    True
    """
    true = true_entries(truth).astype(np.int64)
    items = true.shape[0]
    codes = np.arange(items) if groups is None else np.unique(np.asarray(groups), return_inverse=True)[1]
    if len(codes) != items:
        raise InputError(f"there are {items} items but {len(codes)} group values")
    sizes = np.bincount(codes)
    if folds < 2:
        raise InputError(f"cross-validation needs 2 or more folds, not {folds}", [folds])
    if len(sizes) < folds:
        kind = "items" if groups is None else "groups"
        raise InputError(f"{folds} folds need at least {folds} {kind}, but there are {len(sizes)}", [folds])

    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    place = np.empty(len(sizes), dtype=np.int64)
    place[shuffled[np.argsort(-sizes[shuffled], kind="stable")]] = np.arange(len(sizes))
    group_of = place[codes]
    members = sparse.csr_array((np.ones(items, dtype=np.int64), (group_of, np.arange(items))))
    # A last tag that every item has balances the folds' sizes, and places the untagged groups.
    everyone = sparse.csr_array(np.bincount(group_of)[:, None])
    by_group = sparse.csr_array(sparse.hstack([members @ true, everyone], format="csr"))
    tag_starts, tag_groups, _ = _parts(by_group.tocsc())
    return _place_groups(*_parts(by_group), tag_starts, tag_groups, folds)[group_of]


def nested_draws(pool: ArrayLike, sizes: Iterable[int], seed: int | tuple[int, ...] = 0) -> list[Counts]:
    """A sorted random draw from `pool` for each size, each inside every larger one.

    A draw depends only on the pool, its own size and the seed. A size past the pool's gives all of it.

    >>> small, large = nested_draws(range(100), [3, 10])
    >>> len(small), len(large), set(small) < set(large)
    (3, 10, True)
    """
    order = np.random.default_rng(seed).permutation(np.asarray(pool, dtype=np.int64))
    return [np.sort(order[:size]) for size in sizes]


def _parts(matrix: "sparse.csr_array[Any] | sparse.csc_array[Any]") -> tuple[Counts, Counts, Counts]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data.astype(np.int64)


@kernel
def _place_groups(
    group_starts: Counts, tags: Counts, counts: Counts, tag_starts: Counts, groups: Counts, folds: int
) -> Counts:
    left = np.zeros(len(tag_starts) - 1)
    for entry in range(len(tags)):
        left[tags[entry]] += counts[entry]
    totals = left.copy()
    placed = np.zeros((folds, len(left)))
    fold_of = np.full(len(group_starts) - 1, -1, dtype=np.int64)
    while left[-1] > 0:
        rarest = np.argmin(np.where(left > 0, left, np.inf))
        for group in groups[tag_starts[rarest] : tag_starts[rarest + 1]]:
            if fold_of[group] >= 0:
                continue
            best = (np.inf, np.inf, 0)
            for fold in range(folds):
                crowding = 0.0
                for entry in range(group_starts[group], group_starts[group + 1]):
                    crowding += counts[entry] * placed[fold, tags[entry]] / totals[tags[entry]]
                if (placed[fold, rarest], crowding) < (best[0], best[1]):
                    best = (placed[fold, rarest], crowding, fold)
            fold_of[group] = best[2]
            for entry in range(group_starts[group], group_starts[group + 1]):
                placed[best[2], tags[entry]] += counts[entry]
                left[tags[entry]] -= counts[entry]
    return fold_of
