"""Results for those who came with a pandas frame."""

from typing import Any

import polars as pl

from genrebridge.translation.catalogue.options import CatalogueOptions


def as_pandas(result: pl.DataFrame, items: Any, options: CatalogueOptions, item: str | None) -> Any:
    """The scores as a new frame, or the caller's own frame, index and types, with the added columns.

    The scores join back to `items`: on its `item` column or, with none, on its index, or on the rows'
    positions where the index repeats.
    """
    import pandas as pd

    def array(column: pl.Series) -> Any:  # `to_pandas` would need pyarrow
        return pd.array(column.to_numpy(), dtype="string" if column.dtype == pl.String else "float64")

    if options.add_column is None:
        scores = pd.DataFrame({column.name: array(column) for column in result})
        frame = pd.DataFrame(items)
        if item is None:
            labels = frame.index.to_flat_index() if frame.index.is_unique else pd.RangeIndex(len(frame))
            scores["item"] = labels.take(result["item"].cast(pl.Int64).to_numpy() - 1)
        else:
            dtypes = {frame.index.name: frame.index.dtype, **frame.dtypes}
            dtype = next((each for name, each in dtypes.items() if str(name).strip() == item), None)
            if pd.api.types.is_integer_dtype(dtype) and result["item"].str.contains(r"^-?\d+$").all():
                scores["item"] = pd.array([int(name) for name in result["item"]], dtype=dtype)
        return scores
    return pd.DataFrame(items).assign(**{name: array(result[name]) for name in options.added_columns})
