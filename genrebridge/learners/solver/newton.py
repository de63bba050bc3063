"""Truncated Newton's method for one tile of targets. Each lane takes its own steps and stops on its own."""

import numpy as np
from numpy.typing import NDArray

from genrebridge.learners.solver.design import Tile, multiply, multiply_transposed
from genrebridge.learners.solver.hessian import hessian_at, solve_hessian
from genrebridge.numeric.compiling import inline, kernel
from genrebridge.numeric.lanes import (
    TINY,
    WIDTH,
    Floats,
    Lanes,
    absolute,
    any_positive,
    decay,
    full,
    if_less,
    load,
    log1p,
    maximum,
    minimum,
    store,
    zeros,
)

_FORCING = 0.03  # conjugate gradients stop when the squared residual has fallen by this factor
_MAX_LINE_STEPS = 30
_LONGEST_FIRST_TRY = 8.0  # the line search starts by moving no logit further than this
_SUM_ROWS = 128  # rows summed in float32 before the sum moves to float64


@inline
def _derivatives(logit: Lanes, trials: float, positives: Lanes) -> tuple[Lanes, Lanes]:
    small = decay(logit)
    likelier = 1 / (1 + small)
    rarer = trials * small * likelier
    return if_less(logit, 0, rarer - positives, (trials - positives) - rarer), rarer * likelier


@kernel
def evaluate(
    tile: Tile, parameters: Floats, logits: Floats, slope: Floats, curvature: Floats
) -> NDArray[np.float64]:
    """Each target's objective. Fills in the derivatives of each row's loss by its logit."""
    objective, part = np.zeros(WIDTH), zeros(np.intp(1))
    for start in range(0, len(logits), _SUM_ROWS):
        loss = full(0)
        for row in range(start, min(start + _SUM_ROWS, len(logits))):
            logit, trials, positives = load(logits, row), tile.trials[row], load(tile.positives, row)
            loss += trials * log1p(decay(logit)) + logit * if_less(
                logit, 0, 0 - positives, trials - positives
            )
            first, second = _derivatives(logit, trials, positives)
            store(slope, row, first)
            store(curvature, row, second)
        store(part, 0, loss)
        for lane in range(WIDTH):
            objective[lane] += part[0, lane]
    for j in range(len(parameters)):
        for lane in range(WIDTH):
            objective[lane] += tile.precision[j, lane] * (parameters[j, lane] - tile.mean[j, lane]) ** 2 / 2
    return objective


@inline
def _step_length(
    tile: Tile, parameters: Floats, step: Floats, logits: Floats, change: Floats, descent: Lanes
) -> Lanes:
    """A length at which the slope along `step` has all but vanished: Newton's method within a bracket."""
    prior_slope, prior_bend, longest = full(0), full(TINY), full(_LONGEST_FIRST_TRY)
    for j in range(len(step)):
        pull = load(tile.precision, j) * load(step, j)
        prior_slope += pull * (load(parameters, j) - load(tile.mean, j))
        prior_bend += pull * load(step, j)
    for row in range(len(change)):
        longest = maximum(longest, absolute(load(change, row)))
    length, low, high = _LONGEST_FIRST_TRY / longest, full(0), full(np.inf)
    for _ in range(_MAX_LINE_STEPS):
        slope, bend = prior_slope + length * prior_bend, prior_bend
        for row in range(len(change)):
            move = load(change, row)
            logit = load(logits, row) + length * move
            first, second = _derivatives(logit, tile.trials[row], load(tile.positives, row))
            slope += first * move
            bend += second * move * move
        excess = absolute(slope) - 0.1 * descent
        if not any_positive(excess):
            break
        low, high = if_less(slope, 0, length, low), if_less(slope, 0, high, length)
        guess = minimum(length - slope / bend, 4 * length)
        middle = minimum((low + high) / 2, 4 * length)
        guess = if_less(low, guess, if_less(guess, high, guess, middle), middle)
        length = if_less(0, excess, guess, length)
    return length


@kernel
def minimise(tile: Tile, parameters: Floats, logits: Floats, tolerance: float, max_steps: int) -> Floats:
    """Move `parameters`, and the `logits` that they give, to the optimum. Returns 1 for each lane left short.

    A lane stops after a step that was to gain less than `tolerance` times its objective (or times 1, if that
    is more).
    """
    count, rows = len(parameters), len(logits)
    downhill, change, curvature, unfinished = zeros(count), zeros(rows), zeros(rows), zeros(np.intp(1))
    active = full(1)
    for _ in range(max_steps):
        objective = evaluate(tile, parameters, logits, change, curvature).astype(np.float32)
        multiply_transposed(tile.design, change, downhill)
        for j in range(count):
            pull = load(tile.precision, j) * (load(tile.mean, j) - load(parameters, j))
            store(downhill, j, active * (pull - load(downhill, j)))
        step = solve_hessian(tile, hessian_at(tile, curvature), downhill.copy(), _FORCING)
        descent = full(0)
        for j in range(count):
            descent += load(downhill, j) * load(step, j)
        multiply(tile.design, step, change)
        enough = 2 * tolerance * maximum(load(objective, 0), 1)
        length = _step_length(tile, parameters, step, logits, change, maximum(descent, 10 * enough))
        for j in range(count):
            store(parameters, j, load(parameters, j) + length * load(step, j))
        for row in range(rows):
            store(logits, row, load(logits, row) + length * load(change, row))
        active = if_less(descent, enough, 0, active)
        if not any_positive(active):
            break
    store(unfinished, 0, active)
    return unfinished
