"""What the combiners share: their input, and the weighted sum that the regressions score with."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from genrebridge.errors import InputError
from genrebridge.learners.examples import contiguous

Floats = NDArray[np.floating[Any]]


def by_tag(scores: ArrayLike) -> NDArray[np.float32]:
    """Scores as a contiguous (tags, sources, items) array. No copy is made if they are stored that way."""
    array = np.asarray(scores)
    if array.ndim != 3 or not array.size:
        raise InputError(f"scores must have the shape (items, tags, sources), not {array.shape}")
    return _items_last(array)


def _items_last(array: NDArray[Any]) -> NDArray[np.float32]:
    return contiguous(np.moveaxis(array, 0, -1), np.float32)


def training_arrays(scores: ArrayLike, labels: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Scores as (tags, sources, items) and labels as (tags, items)."""
    x = by_tag(scores)
    y = _items_last(np.atleast_1d(labels))
    if y.shape != (x.shape[0], x.shape[2]):
        raise InputError(f"labels must have the shape {(x.shape[2], x.shape[0])}, not {y.T.shape}")
    return x, y


def require_finite(moments: Floats) -> None:
    """Sums over the input show a NaN or an infinity in it, at no further pass."""
    if not np.isfinite(moments).all():
        raise InputError("scores and labels must be finite numbers: fill in the missing ones first")


class Combiner(BaseEstimator, ABC):  # type: ignore[misc]
    """Turns standardised scores of shape (items, tags, sources) into scores of shape (items, tags)."""

    @abstractmethod
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from scores and from labels of shape (items, tags)."""

    @abstractmethod
    def decision_function(self, X: ArrayLike) -> Floats:
        """The combined scores. Higher is better."""

    @abstractmethod
    def contributions(self, X: ArrayLike) -> Floats:
        """How far each source raised or lowered each combined score, in the shape of `X`."""


class RegressionCombiner(Combiner):
    """A weighted sum for each tag. `coef_` is (tags, sources), and `intercept_` is (tags,).

    The sources whose positions are in `nonnegative` get the weight 0 where theirs came out negative.
    """

    def __init__(self, nonnegative: Sequence[int] = ()) -> None:
        self.nonnegative = nonnegative

    @abstractmethod
    def _solve(self, x: NDArray[np.float32], y: NDArray[np.float32]) -> Floats:
        """Each tag's weights, with the intercept last."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        weights = self._solve(*training_arrays(X, y))
        self.coef_, self.intercept_ = weights[:, :-1].copy(), weights[:, -1].copy()
        floored = list(self.nonnegative)
        self.coef_[:, floored] = np.maximum(self.coef_[:, floored], 0)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        x = self._checked(X)
        # einsum adds in one order for every item, so equal evidence gives exactly equal scores.
        combined: Floats = np.einsum("ts,tsi->ti", self.coef_.astype(np.float32), x)
        combined += self.intercept_[:, None]
        return combined.T

    def contributions(self, X: ArrayLike) -> Floats:
        return (self._checked(X) * self.coef_.astype(np.float32)[:, :, None]).transpose(2, 0, 1)

    def _checked(self, X: ArrayLike) -> NDArray[np.float32]:
        check_is_fitted(self)
        x = by_tag(X)
        if x.shape[:2] != self.coef_.shape:
            raise InputError(
                f"the combiner was fitted on {self.coef_.shape} tags and sources, not {x.shape[:2]}"
            )
        return x
