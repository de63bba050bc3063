"""Tables that are already in memory: Polars, pandas and Arrow frames, and lists of records."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import polars as pl

from genrebridge.errors import InputError
from genrebridge.tables.cells import cell_text
from genrebridge.tables.records import records_frame

BATCH_ROWS = 500_000


def frame_batches(source: Any) -> Iterator[pl.DataFrame]:
    """Polars frames, at least one, with the columns' own types."""
    if isinstance(source, pl.LazyFrame):
        yield pl.DataFrame(schema=source.collect_schema())
        yield from source.collect_batches(chunk_size=BATCH_ROWS)
    elif library_of(source) == "dask":
        for partition in source.partitions:
            yield from frame_batches(partition.compute())
    else:
        frame = _as_polars(source)
        yield from frame.iter_slices(BATCH_ROWS) if frame.height else [frame]


def library_of(source: object) -> str:
    """The package that a frame's class comes from, found without importing any."""
    packages = [cls.__module__.partition(".")[0] for cls in type(source).__mro__]
    return next((name for name in packages if name in ("pandas", "dask")), packages[0])


def _as_polars(source: Any) -> pl.DataFrame:
    if isinstance(source, pl.DataFrame):
        return source
    if library_of(source) == "pandas":
        return _from_pandas(source.to_frame() if source.ndim == 1 else source)
    if isinstance(source, list | tuple):
        return records_frame(source, "the list")
    if isinstance(source, pl.Series) or hasattr(source, "__arrow_c_stream__"):
        return pl.DataFrame(source)
    if isinstance(source, Mapping):
        return records_frame([{"item": item, "tag": tags} for item, tags in source.items()], "the mapping")
    raise InputError(f"a table is a path, a data frame or a list of records, not {type(source).__name__}")


def _from_pandas(frame: Any) -> pl.DataFrame:
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    if not frame.columns.is_unique:
        raise InputError("the data frame has several columns with one name: give each its own")
    return pl.DataFrame([_from_pandas_column(column).alias(str(name)) for name, column in frame.items()])


def _from_pandas_column(column: Any) -> pl.Series:
    if column.dtype != object:
        with suppress(ImportError, NotImplementedError):  # pyarrow is optional, and lacks some types
            if not isinstance((typed := pl.Series(pl.from_pandas(column))).dtype, pl.BaseExtension):
                return typed
    cells = column.to_numpy(dtype=object, na_value=None)
    try:
        return pl.Series(values=[cell_text(cell) for cell in cells], dtype=pl.String)
    except UnicodeError as error:
        raise InputError(f"the column {column.name!r} holds text that is not valid Unicode") from error
