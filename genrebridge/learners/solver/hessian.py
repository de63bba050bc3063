"""Solves with a tile's Hessian, by preconditioned conjugate gradients.

A column's own weight and the loadings can stand in for each other, which would slow the search where the data
are plenty. So it runs on `weight + firmness * (basis @ loadings)` in place of each weight, where firmness is
the data's share of the weight's curvature. That makes the two nearly independent at no extra cost a step.
"""

from typing import NamedTuple

import numpy as np

from genrebridge.learners.solver.design import Design, Tile, add_gram, add_rows, collect, spread
from genrebridge.numeric.compiling import inline, loop
from genrebridge.numeric.lanes import (
    TINY,
    Floats,
    Lanes,
    add_scaled,
    any_positive,
    full,
    if_less,
    load,
    store,
    zeros,
)

_MAX_STEPS = 250


class Hessian(NamedTuple):
    curvature: Floats  # of each row's loss
    centres: Floats  # each column's curvature-weighted mean
    scales: Floats  # the inverse of the diagonal, once columns are centred
    firmness: Floats  # for each row of the basis


def hessian_at(tile: Tile, curvature: Floats) -> Hessian:
    """Centring takes out what every column shares with the bias, which is the largest eigenvalue."""
    precision, tied = tile.precision, len(tile.design.basis)
    sums, scales, centres = zeros(len(precision)), zeros(len(precision)), zeros(len(precision))
    add_rows(tile.design, curvature, sums)
    add_rows(tile.squares, curvature, scales)
    per_total = 1 / (sums[-1] + precision[-1] + TINY)
    add_scaled(per_total, sums, centres)
    np.maximum(scales - centres * sums, 0.01 * scales, out=scales)
    firmness = scales[:tied].copy()
    firmness /= scales[:tied] + precision[:tied] + TINY
    collect(tile.design.basis, (1 - firmness) * centres[:tied], centres)
    collect(tile.squares.basis, firmness * precision[:tied], scales)
    np.reciprocal(scales + precision + TINY, out=scales)
    scales[-1] = per_total
    return Hessian(curvature, centres, scales, firmness)


def solve_hessian(tile: Tile, hessian: Hessian, right: Floats, forcing: float) -> Floats:
    """Solve Hessian @ x = right, until the squared residual has fallen by `forcing`. Overwrites `right`."""
    basis, firmness = tile.design.basis, hessian.firmness
    solution, direction, whole, work, tied = (zeros(len(each)) for each in (*[right] * 4, firmness))
    collect(basis, -firmness * right[: len(tied)], right)
    _search(tile.design, tile.precision, hessian, right, forcing, solution, direction, whole, work, tied)
    spread(basis, solution, tied)
    solution[: len(tied)] -= firmness * tied
    return solution


@loop
def _search(
    design: Design,
    precision: Floats,
    hessian: Hessian,
    residual: Floats,
    forcing: float,
    solution: Floats,
    direction: Floats,
    whole: Floats,
    work: Floats,
    tied: Floats,
) -> None:
    """Conjugate gradients, in the changed variables. The last four arrays are room to work in."""
    size = _precondition(hessian.centres, hessian.scales, residual, direction)
    goal = forcing * size + TINY
    for _ in range(_MAX_STEPS):
        if not any_positive(size - goal):
            break
        bend = _multiply(design, precision, hessian, direction, whole, tied, work)
        length = if_less(goal, size, size / bend, 0)
        for j in range(len(work)):
            store(solution, j, load(solution, j) + length * load(direction, j))
            store(residual, j, load(residual, j) - length * load(work, j))
        previous, size = size, _precondition(hessian.centres, hessian.scales, residual, work)
        keep = if_less(goal, size, size / previous, 0)
        for j in range(len(work)):
            store(direction, j, load(work, j) + keep * load(direction, j))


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
    design: Design,
    precision: Floats,
    hessian: Hessian,
    direction: Floats,
    whole: Floats,
    tied: Floats,
    out: Floats,
) -> Lanes:
    """out = Hessian @ direction, in the changed variables. Returns direction · out."""
    count = len(out)
    spread(design.basis, direction, tied)
    if len(tied):
        for j in range(len(tied)):
            store(whole, j, load(direction, j) + (1 - load(hessian.firmness, j)) * load(tied, j))
        for j in range(len(tied), count):
            store(whole, j, load(direction, j))
    for j in range(count):
        store(out, j, full(0))
    add_gram(design, hessian.curvature, whole if len(tied) else direction, out)
    bend = full(TINY)
    for j in range(len(tied)):
        firm, from_data = load(hessian.firmness, j), load(out, j)
        product = from_data + load(precision, j) * (load(direction, j) - firm * load(tied, j))
        store(out, j, product)
        store(tied, j, from_data - firm * product)
        bend += product * load(direction, j)
    collect(design.basis, tied, out)
    for j in range(len(tied), count):
        product = load(out, j) + load(precision, j) * load(direction, j)
        store(out, j, product)
        bend += product * load(direction, j)
    return bend
