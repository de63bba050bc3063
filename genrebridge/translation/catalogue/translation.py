"""Tables of items to frames and files of their translations."""

from collections.abc import Callable
from typing import Any

import polars as pl

from genrebridge.errors import InputError
from genrebridge.model.model import Model
from genrebridge.progress import Progress
from genrebridge.tables.frames import library_of
from genrebridge.tables.reading import TableSource
from genrebridge.tables.writing import Destination
from genrebridge.translation.catalogue.options import CatalogueOptions
from genrebridge.translation.catalogue.pandas_results import as_pandas
from genrebridge.translation.catalogue.run import CatalogueRun
from genrebridge.translation.catalogue.summary import Summary


def translate_items(
    model: Model,
    items: TableSource,
    options: CatalogueOptions,
    *,
    progress: Progress | None = None,
    report: Callable[[Summary], object] | None = None,
) -> Any:
    """A table's translation: a pandas or Dask frame for one of those, and a Polars frame otherwise.

    `report` is given the summary. A Dask frame is translated lazily, so it has neither that nor progress.
    """
    library = library_of(items)
    if library == "dask":
        from genrebridge.translation.catalogue.partitions import translate_partitions

        if progress or report:
            raise InputError("a Dask frame is translated when it is computed: it has no progress or summary")
        return translate_partitions(model, items, options)
    run = CatalogueRun(model, items, options, progress)
    result = pl.concat(run.batches())
    if report:
        report(run.summary())
    return as_pandas(result, items, options, run.layout.item) if library == "pandas" else result


def write_translation(
    model: Model,
    items: TableSource,
    destination: Destination,
    options: CatalogueOptions,
    *,
    format: str | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Write the translation of a table as it is made, so that it is never all in memory."""
    run = CatalogueRun(model, items, options, progress)
    run.write(destination, format)
    return run.summary()
