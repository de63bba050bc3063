import numpy as np
import pytest
from scipy import optimize
from scipy.special import expit

from genrebridge.learners.evidence import estimate_priors
from genrebridge.learners.examples import Outcomes
from genrebridge.learners.solver import solve
from genrebridge.learners.solver.problem import Block, Prior, Problem, Term, Terms

pytestmark = pytest.mark.filterwarnings("error")


def test_kinship_equals_scipy_on_the_correlated_prior():
    rng = np.random.default_rng(0)
    x, y = rng.random((60, 3)) < 0.4, rng.random((60, 20)) < 0.3
    kinship = rng.uniform(-0.3, 0.6, (2, 20)).astype(np.float32)
    correlation = kinship.T @ kinship
    np.fill_diagonal(correlation, 1)
    inverse, precisions = np.linalg.inv(correlation), np.array([[0.5], [0.5], [0.5], [2.0]])

    def objective(flat):
        parameters = flat.reshape(4, 20)
        z, away = x @ parameters[:3] + parameters[3], parameters - [[0], [0], [0], [-1]]
        return np.sum(np.logaddexp(0, z) - y * z) + np.sum(precisions * (away @ inverse) * away) / 2

    oracle = optimize.minimize(objective, np.zeros(80), jac="3-point").x.reshape(4, 20)
    problem = Problem(Outcomes.of(y), [Block(x, Prior(0.5))], Prior(2.0, -1.0), kinship=kinship)
    solution = solve(problem, tolerance=1e-7)
    np.testing.assert_allclose(np.vstack([*solution.weights, solution.bias]), oracle, atol=5e-3)


def test_the_evidence_recovers_the_precisions_that_made_the_data():
    rng = np.random.default_rng(0)
    rows, targets = 2000, 100
    first, second = rng.random((2, rows, 15)) < 0.2
    feature = rng.normal(size=(rows, targets))
    z = first @ rng.normal(0, 1, (15, targets)) + second @ rng.normal(0, 0.25, (15, targets))
    z += feature * rng.normal(1.5, 0.5, targets) + rng.normal(0, 0.7, targets)
    problem = Problem(
        Outcomes.of(rng.random(z.shape) < expit(z)),
        [Block(first, Prior(3.0)), Block(second, Prior(3.0))],
        Prior(3.0),
        Terms([Term(0.0, 0.01, 3.0)], lambda rows, targets: [feature[rows][:, targets]]),
    )
    found = estimate_priors(problem, confidence=1)
    np.testing.assert_allclose((3 * found.scales) ** -0.5, [1, 0.25, 0.5, 0.7], rtol=0.15)
    assert found.shared == pytest.approx([1.5], abs=0.15)
    np.testing.assert_allclose(estimate_priors(problem, confidence=1e6).scales, 1, atol=0.01)
