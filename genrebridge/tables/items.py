"""Item tables, long or wide, as one row for each tag of each item."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import polars as pl

from genrebridge.errors import InputError
from genrebridge.tables.cells import as_text, coded_text, trimmed
from genrebridge.tables.layout import GUESS, ItemColumns, Layout
from genrebridge.tables.names import GROUP_NAMES, ITEM_NAMES, find_column, listed
from genrebridge.tables.reading import TableSource, read_table, table_name
from genrebridge.tables.streams import STANDARD_INPUT, plain_name
from genrebridge.tables.tag_rows import item_batches, item_names, tag_cells, weight_shares

__all__ = ["GUESS", "ItemColumns", "read_annotations", "read_items"]

NamedTable = tuple[str | None, TableSource]
Annotations = TableSource | Sequence[TableSource | NamedTable] | Mapping[str | None, TableSource]

_ACOUSTICBRAINZ = re.compile(
    r"(?:acousticbrainz-\w+-)?(allmusic|discogs|lastfm|tagtraum)-(?:train|validation|test)"
)


def read_items(
    source: TableSource,
    *,
    system: str | None = None,
    columns: ItemColumns = GUESS,
    systems: Collection[str] = (),
) -> pl.DataFrame:
    """The columns `item`, `system` and `tag`, and `group`, `fold` and `weight` where the table has them.

    A weight is a share of the item's heaviest tag in that system.

    `system` is for tags whose system the table does not name; without it theirs is null. `systems` are
    the names that the caller knows, which help to find a wide table's columns. With no item column,
    items are numbered by row from 1. An item with no tag has one row, whose tag is null.

    >>> read_items([{"Title": "So What", "Genre": ["Jazz", "Modal"]}], system="mine").rows()
    [('1', 'mine', 'Jazz'), ('1', 'mine', 'Modal')]
    """
    table, _ = _read_coded(source, system, columns, systems, coded_text())
    if table["tag"].has_nulls():
        only_row = pl.col("item").is_first_distinct() & pl.col("tag").is_null().all().over("item")
        table = table.filter(pl.col("tag").is_not_null() | only_row)
    return _distinct(table).cast({table["tag"].dtype: pl.String})


def _distinct(table: pl.DataFrame) -> pl.DataFrame:
    """Each row once, at its highest weight."""
    if "weight" not in table.columns:
        return table.unique(maintain_order=True)
    shared = table.with_columns(weight_shares("item", "system"))
    return shared.group_by(pl.exclude("weight"), maintain_order=True).max()


def _read_coded(
    source: TableSource,
    system: str | None,
    columns: ItemColumns,
    systems: Collection[str],
    coded: pl.Categorical,
) -> tuple[pl.DataFrame, Layout]:
    """A row for each cell, with all text as codes, which take a fraction of the time and memory."""
    name = table_name(source)
    parts = []
    for batch, layout, first_row in item_batches(source, columns, [*systems, *filter(None, [system])]):
        keys = {"item": item_names(batch, layout, first_row, name)}
        keys |= {key: as_text(batch[column]) for key in ("group", "fold") if (column := getattr(layout, key))}
        cells = tag_cells(batch, layout, name)
        part = (
            pl.DataFrame(keys)[cells["row"]]
            .hstack(cells.drop("row"))
            .with_columns(trimmed(pl.col(pl.String)))
        )
        found = part["system"].drop_nulls().unique()
        spelling = {each: known for each in found if (known := find_column(systems, each) or each) != each}
        named = pl.col("system").replace(spelling).fill_null(pl.lit(system, pl.String))
        parts.append(
            part.select("item", named, "tag", pl.exclude("item", "system", "tag")).cast({pl.String: coded})
        )
    return pl.concat(parts, how="diagonal", rechunk=True), layout


def read_annotations(
    sources: Annotations,
    artists: TableSource | None = None,
    *,
    columns: ItemColumns = GUESS,
    systems: Collection[str] = (),
) -> pl.DataFrame:
    """One or several item tables as `read_items` gives them, joined on the item, with no null tag or system.

    Tags whose system a table does not name take the table's name, which defaults to the file's stem.
    An item has one group and one fold in all its rows, or null. `artists` gives items their groups.
    """
    named = _named_sources(sources)
    tables, coded = [], coded_text()
    for name, source in named:
        table, layout = _read_coded(source, name or default_system(source, systems), columns, systems, coded)
        if layout.item is None and (len(named) > 1 or artists is not None):
            raise InputError(
                f"{table_name(source)} has no item column to join on: name it with --item-column "
                "(ItemColumns.item in Python)"
            )
        tables.append(table.drop_nulls("tag"))
        if tables[-1]["system"].has_nulls():
            raise InputError(
                f"{table_name(source)} does not say whose tags it holds: name it, as in NAME=TABLE "
                "({name: table} in Python)"
            )
    joined = pl.concat(tables, how="diagonal")
    if "fold" in joined.columns:
        _refuse_two_folds(joined)
    keys = [key for key in ("group", "fold") if key in joined.columns]
    first = joined.group_by("item").agg(pl.col(keys).first(ignore_nulls=True))
    joined = _distinct(joined.drop(keys))
    joined = joined.join(first, on="item", how="left", maintain_order="left").cast({coded: pl.String})
    return joined if artists is None else _with_artists(joined, artists)


def default_system(source: TableSource, systems: Collection[str] = ()) -> str | None:
    """The system that a file's name stands for.

    >>> default_system("acousticbrainz-mediaeval2017-discogs-train.tsv.bz2"), default_system("mine.csv")
    ('discogs', 'mine')
    """
    if not isinstance(source, str | os.PathLike) or source == STANDARD_INPUT:
        return None
    stem = plain_name(source).stem
    short = match[1] if (match := _ACOUSTICBRAINZ.match(stem)) else stem
    return find_column(systems, stem, short) or short


def _named_sources(sources: Any) -> list[NamedTable]:
    if isinstance(sources, Mapping):
        named = list(sources.items())
    elif isinstance(sources, list | tuple) and not any(isinstance(source, Mapping) for source in sources):
        named = [source if isinstance(source, tuple) else (None, source) for source in sources]
    else:
        named = [(None, sources)]
    if not named:
        raise InputError("no table of annotations was given")
    return named


def _refuse_two_folds(table: pl.DataFrame) -> None:
    items = table.select("item", "fold").drop_nulls().unique(maintain_order=True)["item"]
    if split := items.filter(items.is_duplicated()).unique(maintain_order=True).to_list():
        raise InputError(f"an item has one fold, but these have several: {listed(split)}", split)


def _with_artists(table: pl.DataFrame, artists: TableSource) -> pl.DataFrame:
    """Items that the artist table lacks keep the group that they had."""
    given = read_table(artists)
    item, group = find_column(given.columns, *ITEM_NAMES), find_column(given.columns, *GROUP_NAMES)
    if item is None or group is None:
        raise InputError(
            f"{table_name(artists)} needs the columns 'item' and 'artist'. "
            f"Its columns are {listed(given.columns)}"
        )
    pairs = (
        pl.DataFrame({"item": given[item], "artist": given[group]}).drop_nulls().unique("item", keep="first")
    )
    joined = table.join(pairs, on="item", how="left", maintain_order="left")
    if table.height and joined["artist"].is_null().all():
        raise InputError(f"{table_name(artists)} names none of the annotated items")
    groups = pl.coalesce(name for name in ("artist", "group") if name in joined.columns)
    return joined.with_columns(group=groups).drop("artist")
