"""The default learner: MAP in which tags share evidence, and the prior's scale and precisions are learned."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from genrebridge.errors import InputError
from genrebridge.learners.classifier import TagClassifier, checked_rows, prior_table
from genrebridge.learners.evidence import estimate_priors
from genrebridge.learners.examples import Matrix, Outcomes, Rows, collapse, draw
from genrebridge.learners.features import PIVOT, Cold, Features, shared_out
from genrebridge.learners.link import Link
from genrebridge.learners.relatedness import kinship
from genrebridge.learners.solver import solve
from genrebridge.learners.solver.problem import Basis, Block, Prior, Problem, Progress, Term, Terms, stage
from genrebridge.learners.solver.sweeps import one_blas_thread
from genrebridge.learners.weights import Floats, Indices, WeightTable, pruned


class Precisions(NamedTuple):
    """Of each target's own parameters, in the solver's order."""

    weights: float
    graph_loadings: float
    company_loadings: float
    slope: float
    bias: float


class Shared(NamedTuple):
    """The coefficients that all targets share."""

    strength: float
    size: float
    breadth: float
    context: float
    exposure: float
    intercept: float


# The hyperpriors: where the numbers above stay when the data say little.
PRECISIONS = Precisions(weights=0.45, graph_loadings=4.5, company_loadings=3.0, slope=1.0, bias=1.8)
CONFIDENCE = 20
SHARED = Shared(strength=11.5, size=-0.6, breadth=-0.15, context=4.0, exposure=-3.0, intercept=-2.0)
SHARED_PRECISIONS = Shared(strength=0.15, size=1e4, breadth=500.0, context=30.0, exposure=0.2, intercept=0.05)

TOLERANCE = 1e-3
_SAMPLE_ROWS, _SAMPLE_TARGETS, _SAMPLE_USED_TARGETS = 20_000, 160, 50  # enough to find those few numbers
_NEGLIGIBLE = 0.005  # a weight that is not worth storing


class Hierarchical(TagClassifier):
    """Logistic regression on the cold scores and the source tags (see `link`), with a correlated prior.

    `prior` is the pairwise table, sources x targets. `cold` maps sparse items to cold scores from 0 to 1;
    without it, they are the plain sums `X @ prior`. After `fit`, `table_`, `link_` and `intercept_` hold the
    model; `precisions_` and `shared_` are what the data made of the hyperpriors.

    >>> model = Hierarchical(prior=np.eye(3)).fit(X=[[1, 0, 0], [0, 1, 0]], Y=[[1, 0, 0], [0, 1, 0]])
    >>> model.predict([[0, 0, 1]]).tolist()
    [[0, 0, 1]]
    """

    def __init__(self, prior: Matrix, cold: Cold | None = None) -> None:
        self.prior = prior
        self.cold = cold

    def fit(self, X: Matrix, Y: Matrix, progress: Progress | None = None, unlabelled: Matrix = None) -> Self:
        """`unlabelled` are more items, whose target tags are not known."""
        items, labels = self._training_data(X, Y)
        if not labels.nnz or not items.nnz:
            raise InputError("the hierarchical learner needs items with source tags and target tags")
        others = items[:0] if unlabelled is None else checked_rows(unlabelled, "unlabelled")
        self._prior = prior_table(self.prior, (items.shape[1], labels.shape[1]))
        with one_blas_thread():
            self._features = Features.of(self._prior, self.cold, items, others)
            rows, outcomes = collapse(items, labels)
            self._estimate(rows, outcomes, stage(progress, 0, 0.3))
            self._fit(rows, outcomes, kinship(self._prior, labels), stage(progress, 0.3, 1))
        return self

    def _logits(self, items: Rows) -> NDArray[np.float64]:
        weights = items @ self.table_.rows(np.arange(items.shape[1]), self._prior)
        logits = self.link_.logits(self._features.cold(items), weights, items.sum(axis=1))
        return np.asarray(logits + self.intercept_, np.float64)

    def _block(self, rows: Rows, precisions: Precisions) -> Block:
        features = self._features
        bases = [
            Basis(features.by_graph, precisions.graph_loadings),
            Basis(features.by_company, precisions.company_loadings),
        ]
        return Block(shared_out(rows), Prior(precisions.weights * features.vagueness), bases)

    def _estimate(self, rows: Rows, outcomes: Outcomes, progress: Progress | None) -> None:
        """Find the precisions and shared coefficients, on some of the rows and targets of every frequency."""
        targets = _sample_targets(outcomes)
        drawn = draw(rows.shape[0], _SAMPLE_ROWS)
        rows = rows[drawn]

        def compute(block: slice, chosen: Indices) -> list[Floats]:
            exposure = self._features.exposure[targets[chosen]]
            return [*self._features.terms(rows[block], targets[chosen]), exposure, np.ones_like(exposure)]

        strength, *others = map(Term, SHARED, SHARED_PRECISIONS)
        problem = Problem(
            Outcomes(outcomes.trials[drawn], outcomes.positives[:, targets][drawn]),
            [self._block(rows, PRECISIONS)],
            Prior(PRECISIONS.bias),
            Terms([replace(strength, deviation_precision=PRECISIONS.slope), *others], compute),
        )
        found = estimate_priors(problem, CONFIDENCE, progress)
        self.precisions_ = Precisions(*(found.scales * PRECISIONS).tolist())
        self.shared_ = Shared(*found.shared.tolist())

    def _fit(self, rows: Rows, outcomes: Outcomes, kin: Floats, progress: Progress | None) -> None:
        features, precisions, shared = self._features, self.precisions_, self.shared_

        def compute(block: slice, targets: Indices) -> list[Floats]:
            strength, size, breadth, around = features.terms(rows[block], targets)
            return [strength, shared.context * around + (shared.size * size + shared.breadth * breadth)]

        terms = Terms([Term(shared.strength, deviation_precision=precisions.slope), Term(1.0)], compute)
        bias = Prior(precisions.bias, shared.intercept + shared.exposure * features.exposure)
        problem = Problem(outcomes, [self._block(rows, precisions)], bias, terms, kin)
        solution = solve(problem, tolerance=TOLERANCE, progress=progress)

        pooled = solution.pooled[0] / np.sqrt(precisions.weights * features.vagueness)
        own = solution.weights[0]
        own -= pooled @ kin
        by_graph, by_company = solution.loadings
        self.table_ = WeightTable(
            gain=0.0,
            directions=features.directions,
            by_direction=by_graph * features.damping,
            own=pruned(own, _NEGLIGIBLE),
            factors=np.hstack([pooled, features.by_company, shared.context * features.context]),
            by_factor=np.vstack([kin, by_company, features.directions]),
        )
        self.link_ = Link(
            features.scale, solution.deviations[0] + shared.strength, shared.size, shared.breadth
        )
        self.intercept_ = solution.bias - PIVOT * self.link_.slopes


def _sample_targets(outcomes: Outcomes) -> Indices:
    """Targets evenly spaced in the order of frequency, close enough that plenty of them are on some item."""
    counts: Floats = np.asarray(outcomes.positives.sum(axis=0))
    spacing = max(1, min(len(counts) / _SAMPLE_TARGETS, np.count_nonzero(counts) / _SAMPLE_USED_TARGETS))
    ranks = np.arange(spacing / 2, len(counts), spacing).astype(np.intp)
    return np.argsort(-counts, kind="stable").take(ranks)
