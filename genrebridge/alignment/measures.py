"""The numbers that a bridge holds about pairs of tags."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from genrebridge.alignment.relations.usage import FEWEST_ITEMS, Overlap
from genrebridge.model.decisions import NO_MATCH, REJECTED
from genrebridge.model.model import Model
from genrebridge.numeric.arrays import Dense
from genrebridge.ontology.tags import Tag

_CELLS_IN_A_BLOCK = 8_000_000
_STRONGEST = 5
_LEAST_SHARE = 0.3  # of either tag's items: below it, the data proposes nothing


class BridgeMeasures:
    """Weights are computed for a block of source tags at a time, so ask for tags in their order."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._derivation = derivation = model.derivation
        self._position = {tag.iri: position for position, tag in enumerate(derivation.sources)}
        self._block_size = max(1, _CELLS_IN_A_BLOCK // len(derivation.targets))
        self._blocks: dict[bool, tuple[int, Dense]] = {}
        self._together: tuple[str, dict[int, int]] = ("", {})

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

    def companions(self, source: Tag) -> Iterable[str]:
        counts = self._model.cooccurrence
        if counts is None or (row := counts.source_index.get(source.iri)) is None:
            return ()
        span = slice(*counts.together.indptr[row : row + 2])
        columns, both = counts.together.indices[span], counts.together.data[span]
        fewer = np.minimum(counts.source_counts[row], counts.target_counts[columns])
        iris = (
            counts.targets[column]
            for column in columns[both >= np.maximum(FEWEST_ITEMS, _LEAST_SHARE * fewer)]
        )
        return [iri for iri in iris if iri in self._derivation.target_index]

    def overlap(self, source: Tag, target: str) -> Overlap | None:
        counts = self._model.cooccurrence
        if counts is None:
            return None
        row, column = counts.source_index.get(source.iri), counts.target_index.get(target)
        if row is None or column is None:
            return None
        if self._together[0] != source.iri:  # one cell of a sparse matrix costs as much as its row
            span = slice(*counts.together.indptr[row : row + 2])
            cells = zip(
                counts.together.indices[span].tolist(), counts.together.data[span].tolist(), strict=True
            )
            self._together = source.iri, dict(cells)
        both = self._together[1].get(column, 0)
        return Overlap(both, int(counts.source_counts[row]), int(counts.target_counts[column]), counts.items)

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
