"""Evidence that comes as tables: documents, listens, features, tags and ready scores."""

from collections.abc import Collection, Sequence

import numpy as np
import polars as pl
from scipy import sparse

from genrebridge.discovery.arrays import Rows, Scores, Sparse
from genrebridge.discovery.inputs.catalogue import Catalogue, name_keys, positions
from genrebridge.discovery.inputs.keys import Keys, Units, key_columns
from genrebridge.errors import InputError
from genrebridge.tables.items import ItemColumns, read_items
from genrebridge.tables.names import (
    DESCRIPTIVE_NAMES,
    GROUP_NAMES,
    TAG_NAMES,
    find_column,
    fold_name,
    listed,
    need_column,
)
from genrebridge.tables.numbers import counts, numbers
from genrebridge.tables.reading import TableSource, read_table, table_name

_NOT_VALUES = {*GROUP_NAMES, *DESCRIPTIVE_NAMES, "fold"}
_NUMERIC = r"^[-+−.,\d\s]*\d([eE][-+]?\d+)?$"  # a column with no such cell is not a feature


def incidence(rows: Rows, values: pl.Series, height: int) -> tuple[Sparse, pl.Series]:
    """How often each row has each value, and the distinct values in the order of the columns."""
    distinct = values.unique().sort()
    entries = np.ones(len(rows), np.float32), (rows, positions(values, distinct))
    return sparse.csr_array(entries, shape=(height, len(distinct))), distinct


def read_documents(source: TableSource, catalogue: Catalogue) -> tuple[Units, pl.Series]:
    """The units, and the text of each document that one of them has."""
    table = read_table(source, required=["text"]).drop_nulls("text")
    units, used = _with_used_rows(Keys.of(table, catalogue, table_name(source)).units(inherit=True))
    return units, table["text"].gather(used)


def read_listens(source: TableSource, catalogue: Catalogue) -> Sparse:
    """Groups by listeners: 1 where the listener has played the artist."""
    name = table_name(source)
    table = read_table(source, optional=["count"], expected=["listener", "user"])
    listener = find_column(table.columns, "listener", "listener_id", "user", "user_id")
    listeners = table[listener or need_column(table.columns, "listener", name)]
    artists = Keys.of(table, catalogue, name).artists()
    heard = (artists >= 0) & listeners.is_not_null().to_numpy()
    if "count" in table.columns:
        heard &= counts(table["count"], name) != 0
    return incidence(artists[heard], listeners.filter(heard), int(catalogue.groups.max()) + 1)[0].sign()


def read_features(source: TableSource, catalogue: Catalogue) -> tuple[Units, Scores]:
    """The units, and one vector for each. An empty cell takes its column's mean."""
    name = table_name(source)
    table = read_table(source)
    columns = [c for c in table.columns if c not in key_columns(table) and fold_name(c) not in _NOT_VALUES]
    columns = [column for column in columns if table[column].str.contains(_NUMERIC).any()]
    values = np.array([numbers(table[column], name) for column in columns]).T
    is_known = ~np.isnan(values)
    if not is_known.any():
        raise InputError(f"{name} has no features: it needs a column of numbers for each", [name])
    rows = is_known.any(axis=1)
    values = values[rows][:, is_known.any(axis=0)]
    units = Keys.of(table.filter(rows), catalogue, name).units(inherit=False)
    return units, units.mean(np.where(np.isnan(values), np.nanmean(values, axis=0), values))


def read_tags(
    source: TableSource, catalogue: Catalogue, systems: Collection[str]
) -> tuple[Units, pl.DataFrame]:
    """The units, and the `system` and `tag` of each row that one of them has."""
    name = table_name(source)
    table = read_table(source, expected=systems)
    keys = Keys.of(table, catalogue, name)
    # The item reader finds the tag columns of long and wide tables. Each row is an item to it.
    cells = table.drop(column for column in key_columns(table) if column).with_row_index("item")
    tags = read_items(cells, columns=ItemColumns(item="item"), systems=systems).drop_nulls("tag")
    rows = tags["item"].cast(pl.Int64).to_numpy()
    units, used = _with_used_rows(Keys(catalogue, keys.items[rows], keys.groups[rows]).units(inherit=True))
    if not len(used):
        raise InputError(f"{name} has no tag for any item of {catalogue.name}", [name])
    return units, tags.select("system", "tag")[used]


def read_scores(source: TableSource, catalogue: Catalogue, tags: Sequence[str]) -> tuple[Units, Scores]:
    """The units, and their scores for `tags`, from the columns `tag` and `score` or from a column a tag.

    A unit's missing score for a tag is 0, or the table's lowest score if that is below 0.
    """
    name = table_name(source)
    table = read_table(source, optional=["score"], expected=tags)
    keys = [column for column in key_columns(table) if column]
    if tag := find_column(table.columns, *TAG_NAMES):
        values = numbers(table[need_column(table.columns, "score", name)], name)
        table = table.select(*keys, tag=tag, score=values)
    else:
        named = {
            tag: column for tag in tags if (column := _column_of(tag, table.columns)) and column not in keys
        }
        if not named:
            raise InputError(
                f"{name} needs the columns 'tag' and 'score', or a column for each tag. "
                f"Its columns are {listed(table.columns)}"
            )
        table = pl.concat(
            table.select(*keys, tag=pl.lit(tag), score=numbers(table[column], name))
            for tag, column in named.items()
        )
    table = table.drop_nans("score")
    columns = positions(name_keys(table["tag"]), name_keys(pl.Series(tags)))
    if not (known := np.flatnonzero(columns >= 0)).size:
        raise InputError(f"{name} scores none of the labels' tags, such as {listed(tags, 3)}", [name])
    units = Keys.of(table, catalogue, name).units(inherit=False)
    values, shape = table["score"].to_numpy(), (table.height, len(tags))
    sums, sizes = (
        (units.rows @ sparse.csr_array((entries, (known, columns[known])), shape=shape)).toarray()
        for entries in (values[known], np.ones(len(known)))
    )
    return units, np.where(sizes > 0, sums / np.maximum(sizes, 1), min(0, values.min())).astype(np.float32)


def _column_of(tag: str, columns: Sequence[str]) -> str | None:
    return tag if tag in columns else find_column(columns, tag)


def _with_used_rows(units: Units) -> tuple[Units, Rows]:
    used = np.unique(units.rows.indices).astype(np.intp)
    return Units(units.of_item, units.rows[:, used]), used
