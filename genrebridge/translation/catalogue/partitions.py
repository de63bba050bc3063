"""Dask frames, translated a partition at a time wherever Dask runs them."""

from dataclasses import replace
from typing import Any

import polars as pl
from dask.delayed import delayed

from genrebridge.model.model import Model
from genrebridge.tables.cells import as_text
from genrebridge.tables.reading import read_batches
from genrebridge.tables.tag_rows import item_batches
from genrebridge.translation.catalogue.options import CatalogueOptions
from genrebridge.translation.catalogue.pandas_results import as_pandas
from genrebridge.translation.catalogue.run import CatalogueRun

_ITEM = "genrebridge item"


def translate_partitions(model: Model, frame: Any, options: CatalogueOptions) -> Any:
    """A lazy frame with the rows that the whole table gives. A shuffle brings an item's rows together."""
    item = None
    if options.add_column is None:
        sources = model.derivation.settings.sources
        _, layout, _ = next(item_batches(frame._meta, options.columns, sources))
        item = layout.item or _ITEM
        if layout.item is None:  # by position, because each partition's index may start again
            frame = frame.assign(**{_ITEM: 1})
            frame[_ITEM] = frame[_ITEM].cumsum() - 1
        else:
            frame = frame.map_partitions(_with_item, layout.item).shuffle(_ITEM)
        tags = [f"{system}={column}" if system else column for column, system in layout.tags]
        options = replace(
            options, columns=replace(options.columns, item=_ITEM, system=layout.system, tags=tags)
        )
    shared = _Shared(model, options, item)
    meta = _translate(frame._meta, shared)
    return frame.map_partitions(_translate, delayed(shared, traverse=False), meta=meta).clear_divisions()


class _Shared:
    """What every task needs. Dask sends it once to each worker, and does not look inside."""

    def __init__(self, model: Model, options: CatalogueOptions, item: str | None) -> None:
        self.model, self.options, self.item = model, options, item


def _with_item(partition: Any, column: str) -> Any:
    """With the item as the reader spells it, so that `7` and ` 7` reach the same partition."""
    parts = (as_text(batch[column]) for batch in read_batches(partition))
    return partition.assign(**{_ITEM: pl.concat(parts).str.strip_chars().to_numpy()})


def _translate(partition: Any, shared: _Shared) -> Any:
    result = pl.concat(CatalogueRun(shared.model, partition, shared.options).batches())
    return as_pandas(result, partition, shared.options, shared.item)
