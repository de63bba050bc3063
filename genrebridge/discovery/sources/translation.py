"""An item's tags in other systems: translated through a bridge, and as counts to learn from."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from genrebridge.discovery.arrays import Scores, Sparse
from genrebridge.discovery.inputs.keys import Units
from genrebridge.discovery.inputs.tables import incidence
from genrebridge.discovery.linking import label_tags
from genrebridge.errors import InputError
from genrebridge.model.item_matrix import items_by_tags, texts_by_tags
from genrebridge.model.model import Model
from genrebridge.tables.names import listed

_BLOCK = 4_096  # units translated at a time


class OtherTags:
    """The tags that each unit holds, as a bridge reads them."""

    def __init__(self, model: Model, units: Units, rows: pl.DataFrame) -> None:
        distinct = rows.unique().sort("system", "tag").with_row_index("place")
        matches = [model.resolver.resolve(text, system) for _, system, text in distinct.rows()]
        if not any(matches):
            raise InputError(
                f"the table of other tags holds no tag, only {listed(distinct['tag'].to_list(), 3)}"
            )
        by_iri = {tag.iri: tag for found in matches for tag, _ in found}
        weights = texts_by_tags(matches, {iri: column for column, iri in enumerate(by_iri)})
        places = rows.join(distinct, on=rows.columns, nulls_equal=True, maintain_order="left")["place"]
        self._model, self._tags = model, list(by_iri.values())
        self._held: Sparse = items_by_tags(units.rows, weights[places.to_numpy()])

    def translated(self, labels: Sequence[str]) -> Scores:
        """The bridge's scores as (units, labels): 0 for a label that its target lacks."""
        model = self._model
        columns = np.array(
            [model.derivation.target_index.get(tag.iri, -1) for tag in label_tags(model, labels)]
        )
        if (columns < 0).all():
            raise InputError(f"the bridge's target has none of the labels' tags, such as {listed(labels, 3)}")
        table = model.table(self._tags)
        blocks = (self._held[start : start + _BLOCK] for start in range(0, self._held.shape[0], _BLOCK))
        scores = np.vstack(
            [model.scorer.scores(model.scorer.values(block, table)[:, columns]) for block in blocks]
        )
        return np.where(columns >= 0, scores, 0).astype(np.float32)

    def presence(self) -> Sparse:
        """(units, names). A name is one column, however the systems spell it."""
        name_key = self._model.derivation.knowledge.lexicon.name_key
        names = pl.Series([name_key(tag.name) or tag.name for tag in self._tags])
        return (self._held @ incidence(np.arange(len(names)), names, len(names))[0]).sign()
