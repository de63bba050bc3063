import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, sparse
from scipy.special import expit

from genrebridge.learners import examples
from genrebridge.learners.examples import Outcomes, collapse
from genrebridge.learners.solver import solve, tiles
from genrebridge.learners.solver.design import multiply, multiply_transposed
from genrebridge.learners.solver.hessian import hessian_at, solve_hessian
from genrebridge.learners.solver.newton import evaluate
from genrebridge.learners.solver.problem import Basis, Block, Prior, Problem, Term, Terms
from genrebridge.numeric.lanes import WIDTH, zeros

pytestmark = pytest.mark.filterwarnings("error")

ROWS, TARGETS = 70, WIDTH + 3
rng = np.random.default_rng(0)
TAGS = (rng.random((ROWS, 5)) < [0.3, 0.3, 0, 0.1, 0.6]).astype(float)
DENSE = rng.normal(size=(ROWS, 2))
BASIS = rng.normal(size=(5, 3))
MEAN, PRECISION = rng.normal(size=(5, TARGETS)), rng.uniform(0.5, 4, (5, 1))
FEATURES = rng.normal(size=(3, ROWS, TARGETS))
TRIALS = rng.integers(1, 5, ROWS)
POSITIVES = rng.binomial(TRIALS[:, None], expit(TAGS @ MEAN + FEATURES.sum(axis=0) - 1))

EVERYTHING = Problem(
    Outcomes(TRIALS.astype(np.float32), sparse.csc_array(POSITIVES, dtype=np.float32)),
    [Block(sparse.csr_array(TAGS), Prior(PRECISION, MEAN), [Basis(BASIS, 3.0)]), Block(DENSE, Prior(0.5))],
    Prior(0.2, -1.0),
    Terms(
        [Term(0.5), Term(0.0, 0.1), Term(2.0, 1.0, deviation_precision=6.0)],
        lambda rows, targets: FEATURES[:, rows][:, :, targets],
    ),
)


def written_objective(own, shared):
    """`own` stacks the tag weights, dense weights, loadings, deviations and bias."""
    weights, dense, loadings, deviations, bias = np.split(own, [5, 7, 10, 11])
    z = bias + TAGS @ (weights + BASIS @ loadings) + DENSE @ dense
    z += 0.5 * FEATURES[0] + shared[0] * FEATURES[1] + (shared[1] + deviations) * FEATURES[2]
    penalties = [
        PRECISION * (weights - MEAN) ** 2,
        0.5 * dense**2,
        3 * loadings**2,
        6 * deviations**2,
        0.2 * (bias + 1) ** 2,
        0.1 * shared[0] ** 2 + (shared[1] - 2) ** 2,
    ]
    return np.sum(TRIALS[:, None] * np.logaddexp(0, z) - POSITIVES * z) + sum(map(np.sum, penalties)) / 2


def flatten(solution):
    own = np.vstack([*solution.weights, *solution.loadings, solution.deviations[2], solution.bias])
    return np.append(own, solution.shared[1:])


def test_every_kind_of_parameter_equals_scipy():
    def objective(flat):
        return written_objective(flat[:-2].reshape(12, TARGETS), flat[-2:])

    options = {"ftol": 1e-15, "maxfun": 10**6, "maxcor": 50}
    oracle = optimize.minimize(objective, np.zeros(12 * TARGETS + 2), method="L-BFGS-B", options=options)
    solution = solve(EVERYTHING)
    assert solution.converged and solution.shared[0] == 0.5 and not solution.deviations[:2].any()
    assert objective(flatten(solution)) == pytest.approx(oracle.fun, rel=1e-7)
    np.testing.assert_allclose(flatten(solution), oracle.x, atol=3e-3)


def test_the_kernels_derivatives_equal_numeric_ones():
    layout = tiles.Layout(EVERYTHING)
    tile = layout.tile(0, layout.term_values(range(1))[0])
    tile.precision[:], tile.mean[:] = 2, 0
    used = [0, 1, 3, 4]
    shared_columns = np.hstack([TAGS[:, used], DENSE, TAGS @ BASIS, np.zeros((ROWS, 1))])
    point, bend = np.random.default_rng(1).normal(size=(2, layout.size, WIDTH)).astype(np.float32)
    logits, slope, curvature = zeros(ROWS), zeros(ROWS), zeros(ROWS)
    gradient = zeros(layout.size)
    multiply(tile.design, point, logits)
    objective = evaluate(tile, point, logits, slope, curvature)
    multiply_transposed(tile.design, slope, gradient)
    gradient += 2 * point
    direction = solve_hessian(tile, hessian_at(tile, curvature), bend.copy(), 1e-12)

    for lane, target in enumerate(layout.tiles[0]):
        columns = np.column_stack([shared_columns, FEATURES[2, :, target], np.ones(ROWS)])

        def loss(parameters, columns=columns, target=target):
            z = columns @ parameters
            return TRIALS @ np.logaddexp(0, z) - POSITIVES[:, target] @ z + parameters @ parameters

        def numeric_gradient(at):
            return np.array([loss(at + step) - loss(at - step) for step in 1e-4 * np.eye(len(at))]) / 2e-4

        here, along = point[:, lane].astype(float), 1e-4 * direction[:, lane].astype(float)
        assert objective[lane] == pytest.approx(loss(here), rel=1e-5)
        np.testing.assert_allclose(gradient[:, lane], numeric_gradient(here), atol=1e-3)
        numeric_bend = (numeric_gradient(here + along) - numeric_gradient(here - along)) / 2e-4
        np.testing.assert_allclose(bend[:, lane], numeric_bend, atol=2e-3)


def test_threads_and_block_sizes_do_not_change_a_bit(monkeypatch):
    expected = flatten(solve(EVERYTHING, threads=1))
    np.testing.assert_array_equal(flatten(solve(EVERYTHING, threads=3)), expected)

    asked = []

    def compute(rows, targets):
        asked.append((rows.stop - rows.start) * len(targets))
        return EVERYTHING.terms.compute(rows, targets)

    monkeypatch.setattr(tiles, "PANEL_BYTES", 1)
    monkeypatch.setattr(examples, "BLOCK_VALUES", 200)
    in_blocks = replace(EVERYTHING, terms=Terms(EVERYTHING.terms.priors, compute))
    np.testing.assert_array_equal(flatten(solve(in_blocks)), expected)
    assert max(asked) <= 200


def test_collapsing_equal_rows_keeps_the_solution():
    rng = np.random.default_rng(2)
    items = rng.choice([0, 0, 1, 0.5], (500, 3))
    labels = rng.random((500, 4)) < expit(items @ rng.normal(size=(3, 4)))
    rows, outcomes = collapse(items, labels)
    assert rows.shape[0] == len(np.unique(items, axis=0)) and outcomes.trials.sum() == 500
    collapsed = solve(Problem(outcomes, [Block(rows, Prior(1.0))]))
    plain = solve(Problem(Outcomes.of(labels), [Block(items, Prior(1.0))]))
    np.testing.assert_allclose(collapsed.weights[0], plain.weights[0], atol=1e-3)


def test_a_prior_far_from_the_data_is_overcome():
    items = np.repeat(np.eye(2), 5000, axis=0)
    labels = (np.arange(10_000) % 10 < np.repeat([1, 8], 5000))[:, None]
    rows, outcomes = collapse(items, labels)
    solution = solve(Problem(outcomes, [Block(rows, Prior(1e-3, np.array([[90.0], [-90.0]])))]))
    np.testing.assert_allclose(expit(solution.weights[0] + solution.bias).ravel(), [0.1, 0.8], atol=1e-3)


def test_memory_stays_far_below_items_by_targets(monkeypatch):
    monkeypatch.setattr(tiles, "PANEL_BYTES", 1 << 20)
    rows, targets = 5000, 2000
    items = sparse.random_array((rows, 30), density=0.1, rng=0)
    labels = sparse.random_array((rows, targets), density=0.002, rng=1).astype(bool)
    offsets = Terms([Term(1.0)], lambda rows, targets: [np.ones((1, len(targets)), np.float32)])
    problem = Problem(Outcomes.of(labels), [Block(items, Prior(1.0))], terms=offsets)
    solve(EVERYTHING)  # loads the kernels
    tracemalloc.start()
    solve(problem, threads=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows * targets * 4 / 3
