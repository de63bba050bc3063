"""Runs a learner on arrays, and gives the result in the form that a bridge keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from genrebridge.errors import InputError
from genrebridge.learners.estimators import MaximumAPosteriori, MaximumLikelihood
from genrebridge.learners.hierarchical import Hierarchical
from genrebridge.learners.link import Link
from genrebridge.learners.solver.problem import Progress
from genrebridge.learners.weights import WeightTable, pruned
from genrebridge.model.cold import cold_rows, cold_scores
from genrebridge.model.learned import Learned
from genrebridge.numeric.arrays import Dense, Sparse

_NEGLIGIBLE = 1e-7


@dataclass(frozen=True, eq=False)
class Corpus:
    """Annotated items, and what the graph says of their tags."""

    items: Sparse  # items x sources
    labels: Sparse  # items x targets, 0 or 1
    pairwise: Dense  # sources x targets
    whole_item: bool
    source_iris: Sequence[str]
    target_iris: Sequence[str]
    unlabelled: Sparse | None = None  # items x sources, for items with no target tag


def learn(
    learner: str,
    corpus: Corpus,
    *,
    precision: float | Literal["paper", "cv"] = "paper",
    bias_penalty: float = 0.1,
    progress: Progress | None = None,
) -> Learned:
    """Fit `hierarchical`, `map` or `ml`. The precision and the bias penalty are MAP's."""
    items, labels = corpus.items, corpus.labels
    if learner == "hierarchical":
        return as_learned(_hierarchical(corpus).fit(items, labels, progress, corpus.unlabelled), corpus)
    if learner == "map":
        posterior = MaximumAPosteriori(corpus.pairwise, precision, bias_penalty)
        return as_learned(posterior.fit(items, labels, progress), corpus)
    if learner == "ml":
        return as_learned(MaximumLikelihood().fit(items, labels, progress), corpus)
    raise InputError(f"unknown learner '{learner}': choose hierarchical, map or ml", [learner])


def as_learned(fitted: Hierarchical | MaximumAPosteriori | MaximumLikelihood, corpus: Corpus) -> Learned:
    """What a bridge keeps of an estimator that was fitted to this corpus."""
    kept = seen = corpus.items.sum(axis=0) > 0
    link: Link | None = None
    if isinstance(fitted, Hierarchical):
        learner, table, link = "hierarchical", fitted.table_, fitted.link_
        if corpus.unlabelled is not None:
            kept = seen | (corpus.unlabelled.sum(axis=0) > 0)
    elif isinstance(fitted, MaximumAPosteriori):
        learner, table = "map", WeightTable.plain(1.0, pruned(fitted.coef_.T - corpus.pairwise, _NEGLIGIBLE))
    else:
        learner, table = "ml", WeightTable.plain(0.0, pruned(fitted.coef_.T, _NEGLIGIBLE))
    tags = np.flatnonzero(kept)
    sources, targets = tuple(corpus.source_iris[tag] for tag in tags.tolist()), tuple(corpus.target_iris)
    disputed = _disputed(corpus)[tags]
    return Learned(
        learner, sources, targets, seen[tags], disputed, table.of_tags(tags), fitted.intercept_, link
    )


def _hierarchical(corpus: Corpus) -> Hierarchical:
    if not corpus.whole_item:
        return Hierarchical(corpus.pairwise)
    rows = cold_rows(corpus.pairwise, whole_item=True)
    return Hierarchical(corpus.pairwise, lambda items: cold_scores(items @ rows, whole_item=True))


def _disputed(corpus: Corpus) -> NDArray[np.bool_]:
    """For each source tag, whether some target goes with it more often than the prior's first choice."""
    together = Sparse(corpus.items.T @ corpus.labels.astype(np.float32))
    of_first = together[np.arange(together.shape[0]), corpus.pairwise.argmax(axis=1)]
    return np.asarray(of_first < together.max(axis=1).toarray())
