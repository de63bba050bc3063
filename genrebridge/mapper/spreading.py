"""How alike two tags are: the cosine of their seeds, once those have spread over the pivot."""

import threading
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, repeat

import numpy as np
from scipy import sparse

from genrebridge.mapper.derivation import Derivation
from genrebridge.numeric.arrays import Dense, Sparse, inverse, scale_rows, weight_matrix

Seeds = Mapping[str, float]  # by the IRI of a concept or a place, or by a word

_AT_ONCE = 64  # keeps a block of spread vectors in the processor's cache
_NOWHERE = 0  # the row of a seed that starts at no concept


class Spreading:
    """A tag's likeness is a weighted sum of its seeds', so each seed spreads once, whatever the number of tags."""

    def __init__(
        self, derivation: Derivation, holders: Mapping[str, Sequence[int]], targets: Sequence[Seeds]
    ) -> None:
        parameters, self._concepts, self._holders = derivation.parameters, derivation.pivot.index, holders
        self._steps = int(parameters.number("rank-steps"))
        edges = derivation.pivot.upward(parameters.numbers("spread"))
        edges = edges.maximum(edges.T)
        self.degree: Dense = edges.sum(axis=1)
        balance = np.sqrt(inverse(self.degree) * parameters.number("rank-retention"))
        self._step = scale_rows(scale_rows(edges, balance).T.tocsr(), balance)
        starts = self._starts(targets)
        blocks = (starts[at : at + _AT_ONCE] for at in range(0, len(targets), _AT_ONCE))
        lengths = np.concatenate([_lengths(self._spread(block.T.toarray(order="C"))) for block in blocks])
        self._targets = scale_rows(starts, inverse(lengths))
        self._rows: dict[str, int] = {}  # where each seed that has spread is in the two below
        self._by_start: dict[tuple[int, ...], int] = {(): _NOWHERE}  # seeds that start alike share a row
        self._likeness: Dense = np.zeros((_AT_ONCE, len(targets)), np.float32)
        self._lengths: Dense = np.zeros(_AT_ONCE, np.float32)
        self._lock = threading.Lock()

    def likeness(self, tags: Sequence[Seeds]) -> Dense:
        """Tags by target tags. A tag's length is taken as if its seeds were half way to being unrelated."""
        seeds = list(chain.from_iterable(tags))
        with self._lock:
            new = (seed for seed in dict.fromkeys(seeds) if seed not in self._rows)
            self._add([seed for seed in new if seed in self._concepts or seed in self._holders])
            rows = np.fromiter(map(self._rows.get, seeds, repeat(_NOWHERE)), np.int32)
            likeness, lengths = self._likeness, self._lengths
        weights = np.fromiter(chain.from_iterable([each.values() for each in tags]), np.float32)
        starts = np.fromiter(accumulate(map(len, tags), initial=0), np.int32)
        owners, parts = np.arange(len(tags)).repeat(np.diff(starts)), weights * lengths[rows]
        sums, squares = (np.bincount(owners, each, len(tags)) for each in (parts, parts * parts))
        weights *= inverse(np.sqrt(sums * np.sqrt(squares)))[owners]
        return np.asarray(Sparse((weights, rows, starts), shape=(len(tags), len(likeness))) @ likeness)

    def _add(self, seeds: Sequence[str]) -> None:
        if (size := len(self._by_start) + len(seeds)) > len(self._likeness):
            self._likeness, self._lengths = (_grown(each, size) for each in (self._likeness, self._lengths))
        held_by = {seed: tuple(self._holders.get(seed) or [self._concepts[seed]]) for seed in seeds}
        new = [held for held in dict.fromkeys(held_by.values()) if held not in self._by_start]
        for at in range(0, len(new), _AT_ONCE):
            block, first = new[at : at + _AT_ONCE], len(self._by_start)
            starts = np.zeros((len(self._concepts), len(block)), np.float32)
            for column, held in enumerate(block):
                np.add.at(starts[:, column], list(held), 1 / len(held))
            spread = self._spread(starts)
            self._lengths[first : first + len(block)] = _lengths(spread)
            # Spreading is symmetric, so spreading these once more spares keeping the target's.
            self._likeness[first : first + len(block)] = (self._targets @ self._spread(spread)).T
            self._by_start.update(zip(block, range(first, first + len(block)), strict=True))
        self._rows.update((seed, self._by_start[held]) for seed, held in held_by.items())

    def _starts(self, tags: Sequence[Seeds]) -> Sparse:
        """Tags by concepts. A word's weight is divided among the concepts that hold it."""
        words = {seed: self._holders[seed] for seeds in tags for seed in seeds if seed in self._holders}
        counts = np.array([len(each) for each in words.values()], np.intp)
        held = np.array([position for each in words.values() for position in each], np.int32)
        shares = np.repeat(inverse(counts.astype(np.float32)), counts), held, np.r_[0, counts.cumsum()]
        holders = sparse.csr_array(shares, shape=(len(words), len(self._concepts)))
        by_word = weight_matrix(tags, {word: row for row, word in enumerate(words)})
        return Sparse(weight_matrix(tags, self._concepts) + by_word @ holders)

    def _spread(self, columns: Dense) -> Dense:
        """Σ Aᵏ·columns, with A the degree-normalised edges times the retention."""
        spread = columns
        for _ in range(self._steps):
            spread = self._step @ spread
            spread += columns
        return spread


def _grown(rows: Dense, size: int) -> Dense:
    """With room for more than `size` rows. Those that are not used take no memory."""
    grown = np.zeros((size + size // 2, *rows.shape[1:]), np.float32)
    grown[: len(rows)] = rows
    return grown


def _lengths(columns: Dense) -> Dense:
    # Summed in double precision, so that a column's length does not depend on how many stand beside it.
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", columns, columns, dtype=np.float64)), np.float32)
