"""The one solver: logistic regression with Gaussian priors, for all targets at once."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from genrebridge.learners.solver.pooling import pool_targets
from genrebridge.learners.solver.problem import Problem, Progress, Solution
from genrebridge.learners.solver.shared import SharedCoefficients
from genrebridge.learners.solver.sweeps import Effort, sweeping

TOLERANCE = 1e-6
MAX_STEPS = 100


def solve(
    problem: Problem,
    *,
    tolerance: float = TOLERANCE,
    max_steps: int = MAX_STEPS,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Solution:
    """Minimise the problem's objective, until a step is to gain less than `tolerance` times its value.

    Warns if that takes more than `max_steps`. `threads` defaults to every core (or `NUMBA_NUM_THREADS`), and
    does not change the answer.
    """
    shared = SharedCoefficients(problem.terms.priors)
    with sweeping(problem, Effort(tolerance, max_steps, threads), progress) as sweeper:
        values, found = (shared.means, True) if shared.are_fixed else shared.find(sweeper)
        common, pooled = np.zeros((sweeper.layout.size, 0), np.float32), True
        if problem.kinship is not None:
            common, pooled = pool_targets(sweeper, values, problem.kinship)
        elif shared.are_fixed:
            sweeper.sweep(values)
        solution = sweeper.layout.solution(
            sweeper.parameters, values, common, found and pooled and sweeper.converged
        )
    if not solution.converged:
        warnings.warn(
            f"the fit did not converge in {max_steps} steps: raise max_steps, the tolerance or the precision",
            ConvergenceWarning,
            stacklevel=2,
        )
    return solution
