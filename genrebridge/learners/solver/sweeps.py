"""Solves every tile of a problem on a pool of threads, again and again as what they share changes.

Results come back in the tiles' order, so sums over them do not depend on the number of threads.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from genrebridge.learners.solver.design import Tile, multiply, multiply_transposed
from genrebridge.learners.solver.hessian import Hessian, hessian_at, solve_hessian
from genrebridge.learners.solver.newton import evaluate, minimise
from genrebridge.learners.solver.problem import Indices, Problem, Progress, Vector, stage
from genrebridge.learners.solver.tiles import Layout
from genrebridge.numeric.compiling import thread_count
from genrebridge.numeric.lanes import Floats, zeros

_thread_pools = cache(ThreadpoolController)
_SLOWING = 0.8  # each sweep of an open-ended search leaves this share of the progress bar that remained


def one_blas_thread() -> Any:
    """A context in which matrix products use one thread, as their rounding can depend on how many."""
    return _thread_pools().limit(limits=1, user_api="blas")


class Optimum:
    """A solved tile, with the derivatives there."""

    def __init__(
        self, tile: Tile, targets: Indices, parameters: Floats, logits: Floats, terms: Floats
    ) -> None:
        self.tile, self.targets, self.parameters, self.terms = tile, targets, parameters, terms
        self.slope, self.curvature = zeros(len(logits)), zeros(len(logits))
        self.objective = evaluate(tile, parameters, logits, self.slope, self.curvature)[: len(targets)].sum()

    @cached_property
    def hessian(self) -> Hessian:
        return hessian_at(self.tile, self.curvature)

    def absorb(self, change: Floats, forcing: float) -> Floats:
        """The parameters' share of a change in the logits: Hessian⁻¹ Aᵀ (curvature * change)."""
        overlap = zeros(len(self.parameters))
        multiply_transposed(self.tile.design, self.curvature * change, overlap)
        return solve_hessian(self.tile, self.hessian, overlap, forcing)

    def logits_of(self, parameters: Floats) -> Floats:
        logits = zeros(len(self.slope))
        multiply(self.tile.design, parameters, logits)
        return logits

    def real(self, values: Floats) -> Floats:
        """Without the lanes that only fill the tile."""
        return values[..., : len(self.targets)]


Sums = tuple[NDArray[np.floating], ...]
Measure = Callable[[Optimum], Sums]
Adjust = Callable[[Tile, Indices], None]  # changes a tile's priors in place, given each lane's target


@dataclass(frozen=True)
class Effort:
    tolerance: float
    max_steps: int
    threads: int | None


class Sweeper:
    """Holds each tile's parameters, from which the next sweep starts."""

    def __init__(
        self, problem: Problem, effort: Effort, pool: ThreadPoolExecutor, progress: Progress | None
    ) -> None:
        self.layout, self.effort = Layout(problem), effort
        self.parameters: dict[int, Floats] = {}
        self._pool, self._progress = pool, progress
        self._finished: dict[int, bool] = {}
        self._term_values: dict[range, Floats] = {}
        self._left = 1.0

    @property
    def converged(self) -> bool:
        return all(self._finished.values())

    def sweep(self, shared: Vector, measure: Measure | None = None, adjust: Adjust | None = None) -> Sums:
        """Solve every tile, and sum what `measure` says of each. A sweep with no measure is the last."""
        left = self._left * _SLOWING if measure else 0.0
        report, self._left = stage(self._progress, 1 - self._left, 1 - left), left
        total: Sums = ()
        for panel in self.layout.panels():
            if panel not in self._term_values:
                self._term_values.clear()
                self._term_values[panel] = self.layout.term_values(panel)
            work = partial(self._solve, shared, measure, adjust)
            results = self._pool.map(work, panel, self._term_values[panel])
            for done, sums in enumerate(results, panel.start + 1):
                total = tuple(map(np.add, total, sums)) if total else sums
                if report:
                    report(done, len(self.layout.tiles))
        return total

    def _solve(
        self, shared: Vector, measure: Measure | None, adjust: Adjust | None, number: int, terms: Floats
    ) -> Sums:
        tile, lanes = self.layout.tile(number, terms), self.layout.lanes(number)
        if adjust:
            adjust(tile, lanes)
        is_new = number not in self.parameters
        if is_new:
            self.parameters[number] = zeros(len(tile.mean))
            self.parameters[number][:] = tile.mean
        parameters, logits = self.parameters[number], zeros(self.layout.rows)
        multiply(tile.design, parameters, logits)
        if len(shared):
            logits += np.tensordot(shared.astype(np.float32), terms, 1)
        if is_new and len(logits):
            _start_bias(tile, self.layout.counts[lanes], parameters, logits)
        self._finished[number] = minimise(
            tile, parameters, logits, self.effort.tolerance, self.effort.max_steps
        )
        return measure(Optimum(tile, self.layout.tiles[number], parameters, logits, terms)) if measure else ()


@contextmanager
def sweeping(problem: Problem, effort: Effort, progress: Progress | None) -> Iterator[Sweeper]:
    threads = effort.threads or thread_count()
    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        yield Sweeper(problem, effort, pool, progress)
    if progress:
        progress(1000, 1000)


def _start_bias(tile: Tile, counts: Vector, parameters: Floats, logits: Floats) -> None:
    """Start each bias at its target's frequency.

    A free bias has no optimum if the target is on no item or on all. It starts so far out that the loss left
    is below any tolerance, and stays finite.
    """
    items = tile.trials.sum(dtype=np.float64)
    smoothing = np.where(tile.precision[-1] > 0, 0.5, 1e-9)
    wanted = np.log(counts + smoothing) - np.log(items - counts + smoothing)
    shift = (wanted - tile.trials @ logits / items).astype(np.float32)
    parameters[-1] += shift
    logits += shift
