"""The compiled pass of the logistic combiners: each tag's loss, gradient and Hessian."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from genrebridge.learners.weights import Indices
from genrebridge.numeric.compiling import inline, kernel, thread_count
from genrebridge.numeric.lanes import (
    WIDTH,
    Floats,
    Lanes,
    decay,
    full,
    if_less,
    load,
    log1p,
    maximum,
    store,
    zeros,
)

Doubles = NDArray[np.float64]

_ROWS = 32  # of lanes in a block of items, which stays in the nearest cache. Here each lane is an item
_BLOCK = _ROWS * WIDTH
_CELLS_A_THREAD = 1 << 20


def expand(x: Floats, y: Floats, tags: Indices, weights: Floats) -> tuple[Doubles, Doubles, Doubles]:
    """The logistic loss of each of `tags` at its row of `weights` (intercept last), and its two derivatives.

    `x` is (tags, sources, items) and `y` is (tags, items), of zeros and ones.
    """
    threads = min(thread_count(), len(tags) * y.shape[1] // _CELLS_A_THREAD)
    if threads > 1:
        with ThreadPoolExecutor(threads) as pool:
            parts = np.array_split(np.arange(len(tags)), threads)
            sums = np.concatenate(list(pool.map(lambda part: _sums(x, y, tags[part], weights[part]), parts)))
    else:
        sums = _sums(x, y, tags, weights)
    return sums[:, -1, -1], sums[:, -1, :-1], sums[:, :-1, :-1]


def _sums(x: Floats, y: Floats, tags: Indices, weights: Floats) -> Doubles:
    """For each tag, its Hessian, bordered by its gradient, with its loss in the corner."""
    size = weights.shape[1] + 1
    room = zeros(size * size), zeros(3 * _ROWS), zeros(size * _ROWS).reshape(size, _BLOCK)
    return _sums_in(x, y, tags, weights, *room)


@kernel
def _sums_in(
    x: Floats, y: Floats, tags: Indices, weights: Floats, totals: Floats, work: Floats, tail: Floats
) -> Doubles:
    size, items = len(tail), y.shape[1]
    sums = np.empty((len(tags), size, size))
    ones = np.ones(_BLOCK, np.float32)
    whole = items - items % _BLOCK
    tail[-2, : items - whole] = 1  # the last block is padded with items that count for nothing
    for k, tag in enumerate(tags):
        totals[:] = 0
        for start in range(0, whole, _BLOCK):
            _add_block(x[tag], start, y[tag, start:], ones, weights[k], work, totals)
        tail[:-2, : items - whole], tail[-1, : items - whole] = x[tag, :, whole:], y[tag, whole:]
        _add_block(tail, 0, tail[-1], tail[-2], weights[k], work, totals)
        for a in range(size):
            for b in range(a + 1):
                sums[k, a, b] = sums[k, b, a] = totals[a * size + b].sum()
    return sums


@inline
def _add_block(
    x: Floats, start: int, y: Floats, present: Floats, weights: Floats, work: Floats, totals: Floats
) -> None:
    sources, size = len(weights) - 1, len(weights) + 1
    residuals, curvatures, scaled = work[:_ROWS], work[_ROWS : 2 * _ROWS], work[2 * _ROWS :]
    logits = scaled
    for row in range(_ROWS):
        store(logits, row, full(weights[sources]))
    for source in range(sources):
        values, weight = x[source, start:], weights[source]
        for row in range(_ROWS):
            store(logits, row, load(logits, row) + weight * load(values, row))
    loss = full(0)
    for row in range(_ROWS):
        sign = 1 - 2 * load(y, row)
        error = sign * load(logits, row)  # positive where the logit is on the wrong side
        e = decay(error)
        larger = load(present, row) / (1 + e)
        loss += load(present, row) * (maximum(error, full(0)) + log1p(e))
        store(residuals, row, sign * if_less(error, 0, e * larger, larger))
        store(curvatures, row, e * larger * larger)
    _add(totals, size * size - 1, loss)
    for a in range(sources + 1):
        values = x[a, start:] if a < sources else present
        _add(totals, (size - 1) * size + a, _dot(values, residuals))
        for row in range(_ROWS):
            store(scaled, row, load(values, row) * load(curvatures, row))
        _add(totals, a * size + a, _dot(values, scaled))
        for b in range(a):
            _add(totals, a * size + b, _dot(x[b, start:], scaled))


@inline
def _dot(left: Floats, right: Floats) -> Lanes:
    even, odd = full(0), full(0)
    for row in range(0, _ROWS, 2):
        even += load(left, row) * load(right, row)
        odd += load(left, row + 1) * load(right, row + 1)
    return even + odd


@inline
def _add(totals: Floats, row: int, value: Lanes) -> None:
    store(totals, row, load(totals, row) + value)
