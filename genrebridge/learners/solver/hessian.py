"""Solves with a tile's Hessian, by preconditioned conjugate gradients.

A column's own weight and the loadings can stand in for each other, which would slow the search where the data
are plenty. So it runs on `weight + firmness * (basis @ loadings)` in place of each weight, where firmness is
the data's share of the weight's curvature. That makes the two nearly independent at no extra cost a step.
"""

from typing import NamedTuple

from genrebridge.learners.solver.design import Tile, collect, multiply_gram, spread, sum_rows
from genrebridge.numeric.compiling import inline, kernel
from genrebridge.numeric.lanes import (
    TINY,
    Floats,
    Lanes,
    any_positive,
    full,
    if_less,
    load,
    maximum,
    store,
    zeros,
)

_MAX_STEPS = 250


class Hessian(NamedTuple):
    curvature: Floats  # of each row's loss
    centres: Floats  # each column's curvature-weighted mean
    scales: Floats  # the inverse of the diagonal, once columns are centred
    firmness: Floats  # for each row of the basis


@kernel
def hessian_at(tile: Tile, curvature: Floats) -> Hessian:
    """Centring takes out what every column shares with the bias, which is the largest eigenvalue."""
    bias, tied = len(tile.mean) - 1, len(tile.design.basis)
    centres, scales = zeros(bias + 1), zeros(bias + 1)
    sum_rows(tile.design, curvature, centres)
    sum_rows(tile.squares, curvature, scales)
    total = load(centres, bias) + load(tile.precision, bias) + TINY
    for j in range(bias):
        centre, square = load(centres, j) / total, load(scales, j)
        store(centres, j, centre)
        store(scales, j, maximum(square - centre * centre * total, 0.01 * square))
    firmness, passed_on, resistance = zeros(tied), zeros(tied), zeros(tied)
    for j in range(tied):
        firm = load(scales, j) / (load(scales, j) + load(tile.precision, j) + TINY)
        store(firmness, j, firm)
        store(passed_on, j, (1 - firm) * load(centres, j))
        store(resistance, j, firm * load(tile.precision, j))
    collect(tile.design.basis, passed_on, centres)
    collect(tile.squares.basis, resistance, scales)
    for j in range(bias):
        store(scales, j, 1 / (load(scales, j) + load(tile.precision, j) + TINY))
    store(scales, bias, 1 / total)
    return Hessian(curvature, centres, scales, firmness)


@inline
def _precondition(centres: Floats, scales: Floats, residual: Floats, out: Floats) -> Lanes:
    """out = M⁻¹ residual. Returns residual · out."""
    bias = len(out) - 1
    of_bias = load(residual, bias)
    shift = of_bias * load(scales, bias)
    size = of_bias * shift
    for j in range(bias):
        centred = load(residual, j) - load(centres, j) * of_bias
        value = centred * load(scales, j)
        store(out, j, value)
        shift -= load(centres, j) * value
        size += centred * value
    store(out, bias, shift)
    return size


@inline
def _multiply(
    tile: Tile, hessian: Hessian, direction: Floats, whole: Floats, tied: Floats, out: Floats
) -> Lanes:
    """out = Hessian @ direction, in the changed variables. Returns direction · out."""
    count = len(out)
    spread(tile.design.basis, direction, tied)
    if len(tied):
        for j in range(len(tied)):
            store(whole, j, load(direction, j) + (1 - load(hessian.firmness, j)) * load(tied, j))
        for j in range(len(tied), count):
            store(whole, j, load(direction, j))
    multiply_gram(tile.design, hessian.curvature, whole if len(tied) else direction, out)
    bend = full(TINY)
    for j in range(len(tied)):
        firm, from_data = load(hessian.firmness, j), load(out, j)
        product = from_data + load(tile.precision, j) * (load(direction, j) - firm * load(tied, j))
        store(out, j, product)
        store(tied, j, from_data - firm * product)
        bend += product * load(direction, j)
    collect(tile.design.basis, tied, out)
    for j in range(len(tied), count):
        product = load(out, j) + load(tile.precision, j) * load(direction, j)
        store(out, j, product)
        bend += product * load(direction, j)
    return bend


@kernel
def solve_hessian(tile: Tile, hessian: Hessian, right: Floats, forcing: float) -> Floats:
    """Solve Hessian @ x = right, until the squared residual has fallen by `forcing`. Overwrites `right`."""
    count, centres, scales = len(right), hessian.centres, hessian.scales
    solution, direction, whole, work = zeros(count), zeros(count), zeros(count), zeros(count)
    tied = zeros(len(hessian.firmness))
    for j in range(len(tied)):
        store(work, j, 0 - load(hessian.firmness, j) * load(right, j))
    collect(tile.design.basis, work, right)
    size = _precondition(centres, scales, right, direction)
    goal = forcing * size + TINY
    for _ in range(_MAX_STEPS):
        if not any_positive(size - goal):
            break
        length = if_less(goal, size, size / _multiply(tile, hessian, direction, whole, tied, work), 0)
        for j in range(count):
            store(solution, j, load(solution, j) + length * load(direction, j))
            store(right, j, load(right, j) - length * load(work, j))
        previous, size = size, _precondition(centres, scales, right, work)
        keep = if_less(goal, size, size / previous, 0)
        for j in range(count):
            store(direction, j, load(work, j) + keep * load(direction, j))
    spread(tile.design.basis, solution, tied)
    for j in range(len(tied)):
        store(solution, j, load(solution, j) - load(hessian.firmness, j) * load(tied, j))
    return solution
