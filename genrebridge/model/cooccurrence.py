"""How often source and target tags stood together in the annotations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from genrebridge.archive import Archive, Member


@dataclass(frozen=True)
class Counts:
    """Of all training `items`: those with the `source` tag, with the `target` tag, and with `both`."""

    both: int
    source: int
    target: int
    items: int


@dataclass(frozen=True, eq=False)
class Cooccurrence:
    """`together` is sources by targets, with sorted indices. Tags are named by IRI, to outlast edits."""

    sources: tuple[str, ...]
    targets: tuple[str, ...]
    together: sparse.csr_array
    source_counts: NDArray[np.int64]
    target_counts: NDArray[np.int64]
    items: int

    @classmethod
    def count(cls, sources: Sequence[str], targets: Sequence[str], x: Any, y: Any) -> "Cooccurrence":
        """Count in sparse matrices of items by sources and items by targets."""
        x, y = (sparse.csr_array(matrix != 0).astype(np.int32) for matrix in (x, y))
        together = sparse.csr_array(x.T @ y)
        together.sort_indices()
        return cls(tuple(sources), tuple(targets), together, x.sum(axis=0), y.sum(axis=0), x.shape[0])

    @cached_property
    def source_index(self) -> dict[str, int]:
        return {iri: position for position, iri in enumerate(self.sources)}

    @cached_property
    def target_index(self) -> dict[str, int]:
        return {iri: position for position, iri in enumerate(self.targets)}

    def of(self, source: str, target: str) -> Counts:
        row, column = self.source_index.get(source), self.target_index.get(target)
        columns, both = self._row(row)
        at = -1 if column is None else int(columns.searchsorted(column))
        return Counts(
            int(both[at]) if 0 <= at < len(columns) and columns[at] == column else 0,
            0 if row is None else int(self.source_counts[row]),
            0 if column is None else int(self.target_counts[column]),
            self.items,
        )

    def companions(self, source: str, share: float) -> list[tuple[str, Counts]]:
        """The target tags that stood with a source tag on this share of the rarer one's items."""
        if (row := self.source_index.get(source)) is None:
            return []
        columns, both = self._row(row)
        own = int(self.source_counts[row])
        kept = both >= share * np.minimum(own, self.target_counts[columns])
        return [
            (self.targets[column], Counts(count, own, int(self.target_counts[column]), self.items))
            for column, count in zip(columns[kept].tolist(), both[kept].tolist(), strict=True)
        ]

    def shares(self, source: str) -> tuple[int, dict[str, float]]:
        """The items with a source tag, and for each target tag its count beside that of the commonest."""
        if (row := self.source_index.get(source)) is None:
            return 0, {}
        columns, both = self._row(row)
        targets = (self.targets[column] for column in columns.tolist())
        return int(self.source_counts[row]), dict(
            zip(targets, (both / both.max(initial=1)).tolist(), strict=True)
        )

    def _row(self, row: int | None) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        span = slice(0) if row is None else slice(*self.together.indptr[row : row + 2].tolist())
        return self.together.indices[span], self.together.data[span]

    def members(self) -> dict[str, Member]:
        return {
            "counts/sources.txt": "\n".join(self.sources).encode(),
            "counts/targets.txt": "\n".join(self.targets).encode(),
            "counts/data": self.together.data.astype(np.int32),
            "counts/indices": self.together.indices.astype(np.int32),
            "counts/indptr": self.together.indptr.astype(np.int64),
            "counts/source": self.source_counts,
            "counts/target": self.target_counts,
            "counts/items": np.array(self.items),
        }

    @classmethod
    def from_archive(cls, archive: Archive) -> "Cooccurrence":
        sources, targets = (
            tuple(archive.member(f"counts/{side}.txt").decode().split("\n"))
            for side in ("sources", "targets")
        )
        arrays = archive.arrays("counts/")
        together = sparse.csr_array(
            (arrays["data"], arrays["indices"], arrays["indptr"]), shape=(len(sources), len(targets))
        )
        together.check_format()
        together.sort_indices()
        return cls(sources, targets, together, arrays["source"], arrays["target"], int(arrays["items"]))
