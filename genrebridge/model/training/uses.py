"""Which item has which text: millions of rows of strings as one sparse matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from genrebridge.learners.examples import Rows
from genrebridge.model.item_matrix import items_by_tags, texts_by_tags
from genrebridge.model.resolver import Match

SystemTag = tuple[str, str]  # a system, and a tag as it was written
Matches = Mapping[SystemTag, Sequence[Match]]


@dataclass(frozen=True, eq=False)
class Uses:
    """`matrix` is items by `texts`, with their weights, each row in the order typed.

    Items are in order of name, and the commonest text is first.
    """

    keys: pl.DataFrame
    texts: Mapping[SystemTag, int]  # with the number of items that have each
    matrix: Rows

    @classmethod
    def of(cls, annotations: pl.DataFrame) -> "Uses":
        # An item's rows mostly stand together, so only the first of each run is sorted.
        runs = annotations["item"].rle_id()
        heads = annotations.drop("system", "tag", "weight", strict=False).filter(
            runs != runs.shift(fill_value=len(runs))
        )
        rows = (heads["item"].rank("dense") - 1).cast(pl.Int32)
        keys = heads[np.unique(rows.to_numpy(), return_index=True)[1]]

        texts = annotations.group_by("system", "tag").len()
        texts = texts.sort("len", "system", "tag", descending=[True, False, False])
        numbered = texts.lazy().with_row_index("column")
        joined = annotations.lazy().join(numbered, on=["system", "tag"], maintain_order="left")
        columns = joined.select(pl.col("column").cast(pl.Int32)).collect(engine="streaming").to_series()
        items = rows.gather(runs).to_numpy()
        order = np.argsort(items, kind="stable")
        is_weighed = "weight" in annotations.columns
        weights = annotations["weight"].to_numpy()[order] if is_weighed else np.ones(len(order), np.float32)
        starts = np.r_[0, np.bincount(items, minlength=keys.height).cumsum()].astype(np.int32)
        matrix = sparse.csr_array(
            (weights, columns.to_numpy()[order], starts), shape=(keys.height, texts.height)
        )
        return cls(keys, {(system, tag): count for system, tag, count in texts.rows()}, matrix)

    def of_systems(self, systems: Sequence[str]) -> Rows:
        """The matrix with only these systems' columns."""
        return self.matrix[:, np.flatnonzero([system in systems for system, _ in self.texts])]

    def tagged(self, found: Matches, columns: Mapping[str, int]) -> Rows:
        """Items by tags, which `columns` places by IRI. A tag counts once, at its highest weight."""
        tags = items_by_tags(
            self.matrix, texts_by_tags((found.get(text, ()) for text in self.texts), columns)
        )
        tags.eliminate_zeros()
        return tags
