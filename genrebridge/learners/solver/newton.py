"""Truncated Newton's method for one tile of targets. Each lane takes its own steps and stops on its own."""

import numpy as np
from numpy.typing import NDArray

from genrebridge.learners.solver.design import Tile, multiply, multiply_transposed
from genrebridge.learners.solver.hessian import hessian_at, solve_hessian
from genrebridge.numeric.compiling import inline, loop
from genrebridge.numeric.lanes import (
    TINY,
    WIDTH,
    Floats,
    Lanes,
    absolute,
    add_scaled,
    any_positive,
    decay,
    dot,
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


def minimise(tile: Tile, parameters: Floats, logits: Floats, tolerance: float, max_steps: int) -> bool:
    """Move `parameters`, and the `logits` that they give, to the optimum. Returns whether every lane reached it.

    A lane stops after a step that was to gain less than `tolerance` times its objective (or times 1, if that
    is more).
    """
    gradient, change, curvature = zeros(len(parameters)), zeros(len(logits)), zeros(len(logits))
    active, length = np.ones((2, WIDTH), np.float32)
    for _ in range(max_steps):
        objective = evaluate(tile, parameters, logits, change, curvature)
        pull, downhill = tile.precision * (parameters - tile.mean), zeros(len(parameters))
        multiply_transposed(tile.design, change, gradient)
        gradient += pull
        add_scaled(-active, gradient, downhill)
        step = solve_hessian(tile, hessian_at(tile, curvature), downhill, _FORCING)
        multiply(tile.design, step, change)
        descent, enough = -dot(gradient, step), 2 * tolerance * np.maximum(objective, 1)
        line = dot(pull, step), dot(tile.precision * step, step), 0.1 * np.maximum(descent, 10 * enough)
        _find_lengths(tile.trials, tile.positives, logits, change, np.array(line, np.float32), length)
        add_scaled(length, step, parameters)
        add_scaled(length, change, logits)
        active[descent < enough] = 0
        if not active.any():
            return True
    return False


def evaluate(
    tile: Tile, parameters: Floats, logits: Floats, slope: Floats, curvature: Floats
) -> NDArray[np.float64]:
    """Each target's objective. Fills in the derivatives of each row's loss by its logit."""
    losses, away = zeros(len(logits) // _SUM_ROWS + 1), parameters - tile.mean
    _losses(tile.trials, tile.positives, logits, slope, curvature, losses)
    objective: NDArray[np.float64] = losses.sum(axis=0, dtype=np.float64)
    return objective + dot(tile.precision * away, away) / 2


@inline
def _derivatives(logit: Lanes, trials: float, positives: Lanes) -> tuple[Lanes, Lanes]:
    small = decay(logit)
    likelier = 1 / (1 + small)
    rarer = trials * small * likelier
    return if_less(logit, 0, rarer - positives, (trials - positives) - rarer), rarer * likelier


@loop
def _losses(
    trials: Floats, positives: Floats, logits: Floats, slope: Floats, curvature: Floats, losses: Floats
) -> None:
    for row in range(len(logits)):
        logit, count, have = load(logits, row), trials[row], load(positives, row)
        loss = count * log1p(decay(logit)) + logit * if_less(logit, 0, 0 - have, count - have)
        store(losses, row // _SUM_ROWS, load(losses, row // _SUM_ROWS) + loss)
        first, second = _derivatives(logit, count, have)
        store(slope, row, first)
        store(curvature, row, second)


@loop
def _find_lengths(
    trials: Floats, positives: Floats, logits: Floats, change: Floats, line: Floats, out: Floats
) -> None:
    """Lengths at which the slope along a step has all but vanished: Newton's method within a bracket.

    The rows of `line` are the prior's slope and bend along the step, and the slope that counts as vanished.
    """
    prior_slope, prior_bend, flat = load(line, 0), load(line, 1) + TINY, load(line, 2)
    longest = full(_LONGEST_FIRST_TRY)
    for row in range(len(change)):
        longest = maximum(longest, absolute(load(change, row)))
    length, low, high = _LONGEST_FIRST_TRY / longest, full(0), full(np.inf)
    for _ in range(_MAX_LINE_STEPS):
        slope, bend = prior_slope + length * prior_bend, prior_bend
        for row in range(len(change)):
            move = load(change, row)
            first, second = _derivatives(load(logits, row) + length * move, trials[row], load(positives, row))
            slope += first * move
            bend += second * move * move
        excess = absolute(slope) - flat
        if not any_positive(excess):
            break
        low, high = if_less(slope, 0, length, low), if_less(slope, 0, high, length)
        guess = minimum(length - slope / bend, 4 * length)
        middle = minimum((low + high) / 2, 4 * length)
        guess = if_less(low, guess, if_less(guess, high, guess, middle), middle)
        length = if_less(0, excess, guess, length)
    store(out, 0, length)
