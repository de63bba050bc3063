"""The coefficients that all targets share.

They take Newton steps on the objective that is left when each target's own parameters are at their optimum.
"""

from collections.abc import Sequence

import numpy as np

from genrebridge.learners.solver.problem import Term, Vector
from genrebridge.learners.solver.sweeps import Optimum, Sums, Sweeper
from genrebridge.numeric.lanes import Floats

_FORCING = 1e-5


class SharedCoefficients:
    def __init__(self, priors: Sequence[Term]) -> None:
        self.means = np.array([term.mean for term in priors], float)
        precisions = np.array([term.precision for term in priors], float)
        self._free = np.flatnonzero(np.isfinite(precisions))
        self._precisions = precisions[self._free]

    @property
    def are_fixed(self) -> bool:
        return not len(self._free)

    def find(self, sweeper: Sweeper) -> tuple[Vector, bool]:
        """The best values, and whether they were reached. The tiles are left at their optimum for them."""
        values, length = self.means, 1.0
        objective, step, gain = self.newton_step(values, sweeper.sweep(values, self.measure))
        for _ in range(sweeper.effort.max_steps):
            trial = values + length * step
            found = self.newton_step(trial, sweeper.sweep(trial, self.measure))
            if length * gain < sweeper.effort.tolerance * max(objective, 1):
                return trial, True
            if found[0] < objective:
                values, length, (objective, step, gain) = trial, 1.0, found
            else:
                length /= 4
        return values, False

    def newton_step(self, values: Vector, sums: Sums) -> tuple[float, Vector, float]:
        """From the sums of `measure` at `values`: the objective, the step, and what the step should gain."""
        objective, gradient, hessian = sums
        away = (values - self.means)[self._free]
        downhill = -(gradient + self._precisions * away)
        step = np.zeros_like(values)
        step[self._free] = np.linalg.lstsq(hessian + np.diag(self._precisions), downhill)[0]
        return float(objective + self._precisions @ away**2 / 2), step, float(step[self._free] @ downhill / 2)

    def measure(self, optimum: Optimum) -> Sums:
        """A tile's objective, gradient and Hessian.

        What is left of each term, after the targets' own parameters absorb it, gives the Schur complement.
        """
        terms = optimum.terms[self._free]
        responses = np.empty((len(terms), *optimum.parameters.shape), np.float32)
        for term, response in zip(terms, responses, strict=True):
            response[:] = optimum.absorb(term, _FORCING)
            term -= optimum.logits_of(response)

        def flat(values: Floats) -> Floats:
            return optimum.real(values).reshape(*values.shape[:-2], values.shape[-2] * len(optimum.targets))

        tile, rest, moved = optimum.tile, flat(terms), flat(responses)
        gradient = rest @ flat(optimum.slope) - moved @ flat(
            tile.precision * (optimum.parameters - tile.mean)
        )
        hessian = (rest * flat(optimum.curvature)) @ rest.T + (moved * flat(tile.precision)) @ moved.T
        return optimum.objective, gradient.astype(float), hessian.astype(float)
