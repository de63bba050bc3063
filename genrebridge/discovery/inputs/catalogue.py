"""The items and their artists."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from genrebridge.discovery.arrays import Rows
from genrebridge.errors import InputError
from genrebridge.tables.names import GROUP_NAMES, ITEM_NAMES, find_column, listed, need_column
from genrebridge.tables.reading import TableSource, read_table, table_name


def name_keys(names: pl.Series) -> pl.Series:
    """Artists, and tags, are the same whatever their case, spacing or Unicode form."""
    return names.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ")


def positions(values: pl.Series, among: pl.Series) -> Rows:
    """Where each value stands in a series of distinct values, or −1."""
    places = pl.DataFrame({"value": among}).with_row_index("place")
    found = pl.DataFrame({"value": values}).join(places, on="value", how="left", maintain_order="left")
    return found["place"].cast(pl.Int64).fill_null(-1).to_numpy().astype(np.intp)


@dataclass(frozen=True)
class Catalogue:
    """The items. One whose artist is not named has a group of its own, numbered after the named ones."""

    name: str
    folder: Path  # where relative audio paths start
    table: pl.DataFrame
    items: pl.Series
    group_names: pl.Series
    groups: Rows  # each item's group

    @classmethod
    def read(cls, source: TableSource) -> "Catalogue":
        is_file = isinstance(source, str | os.PathLike)
        name = table_name(source) if is_file else "the catalogue"
        table = read_table(source, optional=["popularity", "audio", "fold", "title"])
        if not table.height:
            raise InputError(f"{name} has no items", [name])
        items = table[find_column(table.columns, *ITEM_NAMES) or need_column(table.columns, "item", name)]
        if items.has_nulls():
            row = items.is_null().arg_true()[0] + 1
            raise InputError(f"{name}, row {row} below the header: '{items.name}' is empty")
        if (
            repeated := items.filter(items.str.normalize("NFC").is_duplicated())
            .unique(maintain_order=True)
            .to_list()
        ):
            raise InputError(f"{name} needs one row an item, but repeats {listed(repeated)}", repeated)
        column = find_column(table.columns, *GROUP_NAMES)
        keys = name_keys(table[column]) if column else items.clear(len(items))
        group_names = keys.drop_nulls().unique().sort()
        groups = positions(keys, group_names)
        groups[groups < 0] = len(group_names) + np.arange(keys.null_count())
        folder = Path(str(source)).parent if is_file else Path()
        return cls(name, folder, table, items, group_names, groups)

    def __len__(self) -> int:
        return len(self.items)

    def rows_of(self, items: pl.Series) -> Rows:
        """Where each of these items stands, or −1."""
        return positions(items.str.normalize("NFC"), self.items.str.normalize("NFC"))

    def column(self, *names: str) -> pl.Series | None:
        """The first of these columns that the table has, unless it is empty."""
        found = find_column(self.table.columns, *names)
        return self.table[found] if found and self.table[found].null_count() < len(self) else None
