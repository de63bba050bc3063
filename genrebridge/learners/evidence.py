"""Precisions from the data, by the evidence approximation (MacKay 1992).

A group's variance moves to the sum of its squared parameters over the number of them that the data
determine. That number is a trace, which one random probe a target estimates well, as targets are many.
"""

from dataclasses import dataclass

import numpy as np

from genrebridge.learners.solver import MAX_STEPS
from genrebridge.learners.solver.design import Tile
from genrebridge.learners.solver.problem import Indices, Problem, Progress, Vector
from genrebridge.learners.solver.shared import SharedCoefficients
from genrebridge.learners.solver.sweeps import Effort, Optimum, Sums, sweeping

_TOLERANCE = 3e-3
_FORCING = 1e-4
_MOST_ROUNDS = 10
_SETTLED = 0.1  # rounds end when no precision changes by more than this share
_LARGEST_CHANGE = 4.0  # of a precision, in one round


@dataclass(frozen=True)
class Estimates:
    """`scales` multiply the precisions: of each block, each basis, each term that deviates, and the bias."""

    shared: Vector
    scales: Vector


def estimate_priors(problem: Problem, confidence: float, progress: Progress | None = None) -> Estimates:
    """Learn the shared coefficients and the precisions together, with targets taken as independent.

    The problem's own precisions are the hyperprior: they count as `confidence` well-determined parameters.
    """
    shared = SharedCoefficients(problem.terms.priors)
    with sweeping(problem, Effort(_TOLERANCE, MAX_STEPS, None), progress) as sweeper:
        spans = [group.span for group in sweeper.layout.groups]
        values, scales = shared.find(sweeper)[0], np.ones(len(spans))

        def adjust(tile: Tile, lanes: Indices) -> None:
            for span, scale in zip(spans, scales, strict=True):
                tile.precision[span] *= scale

        def measure(optimum: Optimum) -> Sums:
            tile = optimum.tile
            rng = np.random.default_rng(optimum.targets[0])
            probe = rng.choice(np.array([-1, 1], np.float32), tile.mean.shape) / np.sqrt(tile.precision)
            determined = optimum.absorb(optimum.logits_of(probe), _FORCING) / probe
            squares = tile.precision * (optimum.parameters - tile.mean) ** 2
            both = optimum.real(np.stack([determined, squares]))
            by_group = np.array([both[:, span].sum(axis=(1, 2), dtype=float) for span in spans])
            return by_group, *shared.measure(optimum)

        for _ in range(_MOST_ROUNDS):
            by_group, *sums = sweeper.sweep(values, measure, adjust)
            determined, squares = np.maximum(by_group.T, 0)
            wanted = (determined + confidence) / (squares / scales + confidence)
            change = np.clip(wanted / scales, 1 / _LARGEST_CHANGE, _LARGEST_CHANGE)
            scales = scales * change
            values = values + shared.newton_step(values, tuple(sums))[1]
            if np.abs(change - 1).max() < _SETTLED:
                break
    return Estimates(values, scales)
