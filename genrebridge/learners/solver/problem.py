"""What the solver is asked, and what it answers.

The logit of target `t` on row `i` is

    bias[t] + Σ_blocks columns[i] @ (weights[:, t] + Σ_bases vectors @ loadings[:, t])
            + Σ_terms  term[i, t] * (shared + deviations[t])

and the objective is the logistic loss of all rows and targets, plus precision/2 * (value - mean)² for each
parameter. With a `kinship`, a parameter's values for different targets are correlated instead of independent.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf

import numpy as np
from numpy.typing import ArrayLike, NDArray

from genrebridge.learners.examples import Matrix, Outcomes
from genrebridge.numeric.lanes import Floats

Indices = NDArray[np.intp]
Vector = NDArray[np.float64]
Progress = Callable[[int, int], None]  # called with the work done and the work in all


@dataclass(frozen=True)
class Prior:
    """Gaussians. Each field is a number, or an array that broadcasts to (parameters, targets)."""

    precision: ArrayLike
    mean: ArrayLike = 0.0


@dataclass(frozen=True)
class Basis:
    """`vectors` (columns x loadings) tie the weights of related columns together."""

    vectors: NDArray[np.floating]
    precision: float


@dataclass(frozen=True)
class Block:
    """Columns, sparse or dense, on which each target has its own weights."""

    columns: Matrix
    prior: Prior
    bases: Sequence[Basis] = ()


@dataclass(frozen=True)
class Term:
    """The prior on the coefficient of a feature that has a value for each row and target.

    The coefficient is one number that all targets share, plus a deviation for each. An infinite precision
    holds either part at its mean, so `Term(1)` is a fixed offset.
    """

    mean: float
    precision: float = inf
    deviation_precision: float = inf


@dataclass(frozen=True)
class Terms:
    """`compute(rows, targets)` gives one array for each prior, which broadcasts to that block's shape."""

    priors: Sequence[Term] = ()
    compute: Callable[[slice, Indices], Sequence[NDArray[np.floating]]] = lambda rows, targets: ()


@dataclass(frozen=True)
class Problem:
    """`kinship` is factors x targets, with columns shorter than 1.

    The prior correlation of two targets' parameters is the dot product of their columns. It needs every
    precision above 0. The shared coefficients are found without it, and then held.
    """

    outcomes: Outcomes
    blocks: Sequence[Block] = ()
    bias: Prior = Prior(0.0)
    terms: Terms = field(default_factory=Terms)
    kinship: Floats | None = None


@dataclass(frozen=True)
class Solution:
    weights: Sequence[Floats]  # for each block, columns x targets
    loadings: Sequence[Floats]  # for each basis of each block, loadings x targets
    bias: Floats
    shared: Vector  # one for each term
    deviations: Floats  # terms x targets
    pooled: Sequence[Floats]  # for each block, columns x factors: see `pooling.pool_targets`
    converged: bool


def stage(progress: Progress | None, start: float, end: float) -> Progress | None:
    """The callback for a part of the work, which runs from the share `start` of the whole to `end`."""
    if progress is None:
        return None
    return lambda done, total: progress(round(1000 * (start + (end - start) * done / total)), 1000)
