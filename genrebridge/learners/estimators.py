"""The paper's two learners (Epure, Khlif and Hennequin 2019, section 4), as scikit-learn estimators."""

from math import inf
from numbers import Real
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from genrebridge.errors import InputError
from genrebridge.learners.classifier import TagClassifier, prior_table
from genrebridge.learners.examples import Matrix, Rows, collapse, row_blocks
from genrebridge.learners.metrics import defined_mean, rank_items
from genrebridge.learners.solver import MAX_STEPS, TOLERANCE, solve
from genrebridge.learners.solver.problem import Block, Prior, Problem, Progress, stage
from genrebridge.numeric.lanes import Floats

SEARCH_FOLDS = 3
SEARCH_PRECISIONS = (1 / 16, 1 / 4, 1, 4, 16, 64, 256)
_SCORED_CELLS = 1 << 24  # held-out scores made at a time


class _Linear(TagClassifier):
    """P(target | x) = sigmoid(`coef_` @ x + `intercept_`). `coef_` is targets x sources."""

    tolerance: float
    max_steps: int

    def _fit(self, items: Rows, labels: Rows, weights: Prior, bias: Prior, progress: Progress | None) -> None:
        rows, outcomes = collapse(items, labels)
        problem = Problem(outcomes, [Block(rows, weights)], bias)
        solution = solve(problem, tolerance=self.tolerance, max_steps=self.max_steps, progress=progress)
        self.coef_, self.intercept_ = solution.weights[0].T, solution.bias

    def _logits(self, items: Rows, targets: slice = slice(None)) -> NDArray[np.float64]:
        return np.asarray(items.astype(np.float64) @ self.coef_[targets].T + self.intercept_[targets])


class MaximumLikelihood(_Linear):
    """Logistic regression for each target tag (Eq. 3). It minimises

        Σ logistic loss + ½‖W‖²

    with the bias unpenalised, as scikit-learn's `LogisticRegression(C=1)` does for one tag.

    >>> X, Y = [[1, 0], [1, 0], [0, 1]], [[0, 1], [0, 1], [1, 0]]
    >>> MaximumLikelihood().fit(X, Y).predict_proba([[1, 0]]).round(2).tolist()
    [[0.26, 0.74]]
    """

    def __init__(self, *, tolerance: float = TOLERANCE, max_steps: int = MAX_STEPS) -> None:
        self.tolerance = tolerance
        self.max_steps = max_steps

    def fit(self, X: Matrix, Y: Matrix, progress: Progress | None = None) -> Self:
        self._fit(*self._training_data(X, Y), Prior(1.0), Prior(0.0), progress)
        return self


class MaximumAPosteriori(_Linear):
    """Logistic regression drawn towards a prior table, sources x targets (Eq. 6). It minimises

        Σ logistic loss + precision/2 · ‖W - prior‖² + bias_penalty · ‖b‖²

    `precision` is a number, "paper" for Eq. 7, or "cv" for the one with the best held-out macro AUC.
    The one that was used is `precision_`. With no items, the weights are the prior's.

    >>> model = MaximumAPosteriori(prior=[[0.0, 1.0], [1.0, 0.0]]).fit(np.empty((0, 2)), np.empty((0, 2)))
    >>> model.decision_function([[1, 0]]).tolist()
    [[0.0, 1.0]]
    """

    def __init__(
        self,
        prior: Matrix,
        precision: float | Literal["paper", "cv"] = "paper",
        bias_penalty: float = 0.1,
        *,
        tolerance: float = TOLERANCE,
        max_steps: int = MAX_STEPS,
    ) -> None:
        self.prior = prior
        self.precision = precision
        self.bias_penalty = bias_penalty
        self.tolerance = tolerance
        self.max_steps = max_steps

    def fit(self, X: Matrix, Y: Matrix, progress: Progress | None = None) -> Self:
        items, labels = self._training_data(X, Y)
        mean = prior_table(self.prior, (items.shape[1], labels.shape[1]))
        if not (isinstance(self.bias_penalty, Real) and 0 <= self.bias_penalty < inf):
            raise InputError(f"the bias penalty must be 0 or more, not {self.bias_penalty!r}")
        bias = Prior(2 * self.bias_penalty)
        if self.precision == "paper":
            self.precision_ = paper_precision(items)
        elif self.precision == "cv":
            self.precision_ = self._search(items, labels, mean, bias, stage(progress, 0, 0.9))
            progress = stage(progress, 0.9, 1)
        elif isinstance(self.precision, Real) and 1e-12 <= self.precision <= 1e12:
            self.precision_ = float(self.precision)
        else:
            raise InputError(
                f"the precision must be 'paper', 'cv' or a number from 1e-12 to 1e12, not {self.precision!r}"
            )
        self._fit(items, labels, Prior(self.precision_, mean), bias, progress)
        return self

    def _search(
        self, items: Rows, labels: Rows, mean: Floats, bias: Prior, progress: Progress | None
    ) -> float:
        """Cross-validate. Eq. 7 wins ties, so it stands where there are too few items to tell."""
        candidates = [paper_precision(items), *SEARCH_PRECISIONS]
        folds = np.random.default_rng(0).permutation(items.shape[0]) % SEARCH_FOLDS
        scores = np.full((SEARCH_FOLDS, len(candidates)), np.nan)
        for done, (fold, candidate) in enumerate(np.ndindex(scores.shape)):
            held = folds == fold
            report = stage(progress, done / scores.size, (done + 1) / scores.size)
            self._fit(items[~held], labels[~held], Prior(candidates[candidate], mean), bias, report)
            scores[fold, candidate] = self._macro_auc(items[held], labels[held])
        return float(candidates[np.argmax(np.nansum(scores, axis=0))])

    def _macro_auc(self, items: Rows, labels: Rows) -> float:
        spans = row_blocks(labels.shape[1], items.shape[0], _SCORED_CELLS)
        areas = [rank_items(labels[:, span], self._logits(items, span)).auc() for span in spans]
        return defined_mean(np.concatenate(areas))


def paper_precision(items: Rows) -> float:
    """Eq. 7: 4N²/25, where N is the mean number of source tags on an item (taken as 1 if there are none).

    >>> from scipy import sparse
    >>> paper_precision(sparse.csr_array(np.ones((3, 5))))
    4.0
    """
    tags_an_item = items.nnz / items.shape[0] if items.nnz else 1
    return float(4 * tags_an_item**2 / 25)
