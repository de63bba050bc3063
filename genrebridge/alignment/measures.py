"""The numbers that a bridge holds about pairs of tags."""

from collections.abc import Mapping, Sequence

import numpy as np

from genrebridge.model.cooccurrence import Counts
from genrebridge.model.decisions import NO_MATCH, REJECTED
from genrebridge.model.model import Model
from genrebridge.numeric.arrays import Dense
from genrebridge.ontology.tags import Tag

_CELLS_IN_A_BLOCK = 8_000_000
_STRONGEST = 5


class BridgeMeasures:
    """Weights are computed for a block of source tags at a time, so ask for tags in their order."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._derivation = derivation = model.derivation
        self._position = {tag.iri: position for position, tag in enumerate(derivation.sources)}
        self._block_size = max(1, _CELLS_IN_A_BLOCK // len(derivation.targets))
        self._blocks: dict[bool, tuple[int, Dense]] = {}

    def prior(self, source: Tag, target: str) -> float:
        return float(self._row(source, learned=False)[self._derivation.target_index[target]])

    def learned(self, source: Tag, target: str) -> float:
        return float(self._row(source, learned=True)[self._derivation.target_index[target]])

    def strongest(self, source: Tag) -> Mapping[str, float]:
        return self._largest(self._row(source, learned=False), self._model.prior.floor)

    def strongest_learned(self, source: Tag) -> Mapping[str, float]:
        learned = self._model.learned
        seen = learned is not None and learned.has_seen(source.iri)
        return self._largest(self._row(source, learned=True), 0.0) if seen else {}

    def overlap(self, source: Tag, target: str) -> Counts | None:
        """The counts of a pair whose tags were both in the annotations."""
        counts = self._model.cooccurrence
        is_seen = counts and source.iri in counts.source_index and target in counts.target_index
        return counts.of(source.iri, target) if counts and is_seen else None

    def _largest(self, row: Dense, floor: float) -> dict[str, float]:
        rank = max(len(row) - _STRONGEST, 0)
        above = np.flatnonzero((row > floor) & (row >= np.partition(row, rank)[rank]))
        best = above[np.argsort(-row[above], kind="stable")[:_STRONGEST]]
        return {self._derivation.targets[column].iri: float(row[column]) for column in best}

    def _row(self, source: Tag, *, learned: bool) -> Dense:
        block, offset = divmod(self._position[source.iri], self._block_size)
        row: Dense = self._block(block, learned=learned)[offset]
        return row

    def _block(self, block: int, *, learned: bool) -> Dense:
        if self._blocks.get(learned, (None,))[0] != block:
            tags = self._derivation.sources[block * self._block_size : (block + 1) * self._block_size]
            if learned:
                rows = self._learned_rows(tags, self._block(block, learned=False))
            else:
                rows = self._model.scorer.pairwise(self._derivation.anchored(tags))
            self._blocks[learned] = block, rows
        return self._blocks[learned][1]

    def _learned_rows(self, tags: Sequence[Tag], pairwise: Dense) -> Dense:
        assert self._model.learned is not None
        rows = self._model.learned.rows([tag.iri for tag in tags], pairwise)[:, : pairwise.shape[1]].copy()
        for position, tag in enumerate(tags):
            decided = self._model.decisions.get(tag.iri, {})
            for target, column in self._derivation.target_index.items() if decided else ():
                if decided.get(target, decided.get(NO_MATCH)) == REJECTED:
                    rows[position, column] = 0
        return rows
