"""Products with the design matrix of one tile of targets.

A tile's parameters are one (parameters, WIDTH) array: a weight for each column, a loading for each basis
vector, a coefficient for each term, and last the bias.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebridge.numeric.compiling import inline, loop
from genrebridge.numeric.lanes import Floats, Lanes, full, load, store, zeros

BASIS_STEP = 4  # basis vectors are taken this many at a time, so their number is a multiple of it
_COLUMNS_IN_CACHE = 32


class Design(NamedTuple):
    """Sparse rows, which all targets share, and terms, which differ from target to target."""

    indptr: NDArray[np.int64]
    indices: NDArray[np.int32]
    values: Floats  # empty where all are 1, which saves reading them
    basis: Floats  # columns x loadings, or 0 x 0: a column's whole weight is its own plus basis @ loadings
    terms: Floats  # rows x terms x WIDTH


class Tile(NamedTuple):
    """The problem of `WIDTH` targets."""

    design: Design
    squares: Design  # the design with each entry squared
    trials: Floats  # the number of items that each row stands for
    positives: Floats  # rows x WIDTH: how many of those have the target
    mean: Floats  # parameters x WIDTH
    precision: Floats  # parameters x WIDTH


@loop
def spread(basis: Floats, parameters: Floats, out: Floats) -> None:
    """out = basis @ loadings: one value for each row of the basis."""
    columns, rank = basis.shape
    for j in range(columns):
        a, b, c, d = full(0), full(0), full(0), full(0)
        for r in range(0, rank, BASIS_STEP):
            a += basis[j, r] * load(parameters, columns + r)
            b += basis[j, r + 1] * load(parameters, columns + r + 1)
            c += basis[j, r + 2] * load(parameters, columns + r + 2)
            d += basis[j, r + 3] * load(parameters, columns + r + 3)
        store(out, j, (a + b) + (c + d))


@loop
def collect(basis: Floats, by_column: Floats, out: Floats) -> None:
    """Add basis.T @ by_column to the loadings of `out`."""
    columns, rank = basis.shape
    for start in range(0, columns, _COLUMNS_IN_CACHE):
        end = start + _COLUMNS_IN_CACHE if start + _COLUMNS_IN_CACHE < columns else columns
        for r in range(0, rank, BASIS_STEP):
            at = columns + r
            a, b, c, d = load(out, at), load(out, at + 1), load(out, at + 2), load(out, at + 3)
            for j in range(np.uint64(start), np.uint64(end)):
                value = load(by_column, j)
                a += basis[j, r] * value
                b += basis[j, r + 1] * value
                c += basis[j, r + 2] * value
                d += basis[j, r + 3] * value
            store(out, at, a)
            store(out, at + 1, b)
            store(out, at + 2, c)
            store(out, at + 3, d)


@inline
def _gather(design: Design, row: int, parameters: Floats) -> Lanes:
    terms, bias = design.terms.shape[1], len(parameters) - 1
    total = load(parameters, bias)
    entries = range(np.uint64(design.indptr[row]), np.uint64(design.indptr[row + 1]))
    if len(design.values):
        for entry in entries:
            total += design.values[entry] * load(parameters, design.indices[entry])
    else:
        for entry in entries:
            total += load(parameters, design.indices[entry])
    for k in range(terms):
        total += load(design.terms, row * terms + k) * load(parameters, bias - terms + k)
    return total


@inline
def _scatter(design: Design, row: int, value: Lanes, sums: Floats) -> None:
    terms, bias = design.terms.shape[1], len(sums) - 1
    store(sums, bias, load(sums, bias) + value)
    entries = range(np.uint64(design.indptr[row]), np.uint64(design.indptr[row + 1]))
    if len(design.values):
        for entry in entries:
            column = design.indices[entry]
            store(sums, column, load(sums, column) + design.values[entry] * value)
    else:
        for entry in entries:
            column = design.indices[entry]
            store(sums, column, load(sums, column) + value)
    for k in range(terms):
        at = bias - terms + k
        store(sums, at, load(sums, at) + load(design.terms, row * terms + k) * value)


@loop
def _gather_rows(design: Design, parameters: Floats, out: Floats) -> None:
    for row in range(len(out)):
        store(out, row, _gather(design, row, parameters))


@loop
def add_rows(design: Design, by_row: Floats, out: Floats) -> None:
    """Add A.T @ by_row to `out`, but not to its loadings."""
    for row in range(len(by_row)):
        _scatter(design, row, load(by_row, row), out)


@inline
def add_gram(design: Design, curvature: Floats, parameters: Floats, out: Floats) -> None:
    """Add A.T @ (curvature * (A @ parameters)) to `out`, without the loadings, in one pass over the rows."""
    for row in range(len(curvature)):
        _scatter(design, row, load(curvature, row) * _gather(design, row, parameters), out)


def multiply(design: Design, parameters: Floats, out: Floats) -> None:
    """out = A @ parameters: one value for each row."""
    whole = zeros(len(parameters))
    spread(design.basis, parameters, whole)
    whole += parameters
    _gather_rows(design, whole, out)


def multiply_transposed(design: Design, by_row: Floats, out: Floats) -> None:
    """out = A.T @ by_row: one value for each parameter."""
    out.fill(0)
    add_rows(design, by_row, out)
    collect(design.basis, out, out)
