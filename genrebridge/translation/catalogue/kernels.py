"""The loops that run once for each item."""

import numpy as np
from numpy.typing import NDArray

from genrebridge.numeric.arrays import Dense, Sparse
from genrebridge.numeric.compiling import kernel
from genrebridge.numeric.lanes import WIDTH, any_positive, full, if_less, load, maximum, store

Indices = NDArray[np.int32]


@kernel
def equal_rows(starts: Indices, columns: Indices) -> tuple[Indices, Indices]:
    """For CSR rows, the number of each one's distinct list of columns, and each list's first row."""
    count = len(starts) - 1
    slots = np.full(2 * count + 1, -1, np.int32)
    sets, firsts, found = np.empty(count, np.int32), np.empty(count, np.int32), 0
    for row in range(count):
        own = columns[starts[row] : starts[row + 1]]
        key = 1
        for column in own:
            key = (key * 1_000_003 + column) % 2_147_483_647
        slot = key * 48_271 % len(slots)
        while slots[slot] >= 0:
            first = firsts[slots[slot]]
            same = starts[first + 1] - starts[first] == len(own)
            for place in range(len(own) if same else 0):
                same &= own[place] == columns[starts[first] + place]
            if same:
                break
            slot = (slot + 1) % len(slots)
        if slots[slot] < 0:
            slots[slot], firsts[found] = found, row
            found += 1
        sets[row] = slots[slot]
    return sets, firsts[:found]


def product(items: Sparse, rows: Dense) -> Dense:
    """`items @ rows`, sooner than SciPy gives it."""
    summed = np.empty((items.shape[0], rows.shape[1]), np.float32)
    _sum_rows(items.indptr.astype(np.int32), items.indices.astype(np.int32), items.data, rows, summed)
    return summed


@kernel
def _sum_rows(starts: Indices, tags: Indices, weights: Dense, rows: Dense, summed: Dense) -> None:
    for item in range(len(starts) - 1):
        total = summed[item]
        for column in range(len(total)):
            total[column] = 0
        for entry in range(starts[item], starts[item + 1]):
            row, weight = rows[tags[entry]], weights[entry]
            for column in range(len(total)):
                total[column] += weight * row[column]


@kernel
def best_columns(values: Dense, floor: np.float32, top: int) -> tuple[Indices, Indices, Dense]:
    """The rows, columns and values of each row's `top` values above `floor`. Ties go to the lower column."""
    count, width = values.shape
    rows, columns = np.empty(count * top, np.int32), np.empty(count * top, np.int32)
    kept, lanes = np.empty(count * top, np.float32), np.empty(WIDTH, np.float32)
    groups, end = width // WIDTH, 0
    for item in range(count):
        row, first = values[item], end
        cut = max(floor, _below_top(row, top, lanes))
        for group in range(groups + 1):
            if group < groups and not any_positive(load(row, group) - cut):
                continue
            for column in range(group * WIDTH, min(width, (group + 1) * WIDTH)):
                value = row[column]
                if value > cut:
                    end = min(end + 1, first + top)
                    place = end - 1
                    while place > first and kept[place - 1] < value:
                        kept[place], columns[place] = kept[place - 1], columns[place - 1]
                        place -= 1
                    kept[place], columns[place], rows[end - 1] = value, column, item
                    if end == first + top:
                        cut = kept[end - 1]
    return rows[:end], columns[:end], kept[:end]


@kernel
def _below_top(row: Dense, top: int, lanes: Dense) -> np.float32:
    """A value that `top` of the row's exceed, and few others: just under the top-th of the lanes' maxima."""
    highest = full(-np.inf)
    for group in range(len(row) // WIDTH):
        highest = maximum(highest, load(row, group))
    store(lanes, 0, highest)
    as_high = full(0)
    for lane in range(WIDTH):
        as_high += if_less(lanes[lane], highest, 0, 1)
    store(lanes, 0, if_less(as_high, top, -np.inf, highest))
    bound = lanes[0]
    for lane in range(1, WIDTH):
        bound = max(bound, lanes[lane])
    return np.float32(np.nextafter(bound, np.float32(-np.inf)))
