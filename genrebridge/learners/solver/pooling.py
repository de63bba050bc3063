"""Correlated priors, through which related targets share evidence.

In units of its prior deviation, each parameter of target `t` is `common @ kinship[:, t]` plus a part of its
own, which has the variance that the factors leave. `common` is standard normal. Given it, targets are
independent, so L-BFGS moves it while the tiles follow.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np

from genrebridge.learners.solver.design import Tile
from genrebridge.learners.solver.problem import Indices, Vector
from genrebridge.learners.solver.sweeps import Optimum, Sums, Sweeper
from genrebridge.numeric.lanes import Floats

_MEMORY = 8


def pool_targets(sweeper: Sweeper, shared: Vector, kinship: Floats) -> tuple[Floats, bool]:
    """`common` (parameters x factors) at the optimum, and whether that was reached."""
    own_share = 1 - np.sum(kinship**2, axis=0)

    def visit(common: Floats) -> tuple[float, Floats, Floats]:
        """The objective, its gradient, and a guess at its Hessian's diagonal."""

        def adjust(tile: Tile, lanes: Indices) -> None:
            tile.mean[:] += common @ kinship[:, lanes] / np.sqrt(tile.precision)
            tile.precision[:] /= own_share[lanes]

        def measure(optimum: Optimum) -> Sums:
            factors, share = kinship[:, optimum.targets].T, own_share[optimum.targets]
            precision = optimum.real(optimum.tile.precision)
            pull = np.sqrt(precision / share) * optimum.real(optimum.parameters - optimum.tile.mean)
            stiffness = (1 - precision * optimum.real(optimum.hessian.scales)) / share
            return optimum.objective, pull @ factors, stiffness @ factors**2

        objective, pull, stiffness = sweeper.sweep(shared, measure, adjust)
        gradient, diagonal = np.asarray([common - pull, 1 + stiffness], np.float32)
        return float(objective) + _dot(common, common) / 2, gradient, diagonal

    common = np.zeros((sweeper.layout.size, len(kinship)), np.float32)
    objective, gradient, diagonal = visit(common)
    history: deque[tuple[Floats, Floats]] = deque(maxlen=_MEMORY)
    length = 1.0
    for _ in range(sweeper.effort.max_steps):
        step = -length * _inverse_hessian_times(gradient, diagonal, history)
        found = visit(common + step)
        if -_dot(step, gradient) / 2 < sweeper.effort.tolerance * max(objective, 1):
            return common + step, True
        if _dot(step, found[1] - gradient) > 0:
            history.append((step, found[1] - gradient))
        if found[0] < objective:
            common, length, (objective, gradient, diagonal) = common + step, 1.0, found
        else:
            length *= 0.7
    return common, False


def _inverse_hessian_times(
    vector: Floats, diagonal: Floats, history: Sequence[tuple[Floats, Floats]]
) -> Floats:
    """The two-loop recursion of L-BFGS, over pairs of a step and the change that it made to the gradient."""
    amounts = []
    for step, change in reversed(history):
        amounts.append(_dot(step, vector) / _dot(step, change))
        vector = vector - amounts[-1] * change
    vector = vector / diagonal
    if history:
        step, change = history[-1]
        vector *= _dot(step, change) / _dot(change, change / diagonal)
    for (step, change), amount in zip(history, reversed(amounts), strict=True):
        vector += (amount - _dot(change, vector) / _dot(step, change)) * step
    return vector


def _dot(a: Floats, b: Floats) -> float:
    return float(np.vdot(a, b))
