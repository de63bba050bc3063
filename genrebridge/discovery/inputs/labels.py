"""The labels that are known of a catalogue's items."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from genrebridge.discovery.arrays import Flags, Rows
from genrebridge.discovery.inputs.catalogue import Catalogue, name_keys, positions
from genrebridge.errors import InputError
from genrebridge.tables.items import read_items
from genrebridge.tables.names import ITEM_NAMES, TAG_NAMES, find_column, listed, need_column
from genrebridge.tables.reading import TableSource, read_table, table_name


@dataclass(frozen=True)
class Labels:
    """What is known. A labelled item counts as lacking every tag that it was not given."""

    tags: tuple[str, ...]
    categories: tuple[str | None, ...]
    truth: Flags  # (items, tags)
    labelled: Rows
    unknown_items: tuple[str, ...]  # labelled items that the catalogue lacks

    @classmethod
    def read(cls, source: TableSource, catalogue: Catalogue, min_items: int = 1) -> "Labels":
        """Only the tags on `min_items` or more items are kept."""
        name = table_name(source)
        table = read_table(source, optional=["category"])
        item = find_column(table.columns, *ITEM_NAMES) or need_column(table.columns, "item", name)
        tag = find_column(table.columns, *TAG_NAMES) or need_column(table.columns, "tag", name)
        pairs = _pairs(table.select(item=item, tag=tag).drop_nulls("tag"), name)
        rows = catalogue.rows_of(pairs["item"])
        if not (rows >= 0).any():
            raise InputError(f"{name} labels none of the items of {catalogue.name}", [name])
        sizes = pairs.filter(rows >= 0)["tag"].value_counts()
        tags = sizes.filter(pl.col("count") >= min_items)["tag"].sort()
        if not len(tags):
            raise InputError(f"no tag of {name} is on {min_items:,} or more items: lower --min-items")
        columns = positions(pairs["tag"], tags)
        kept = (rows >= 0) & (columns >= 0)
        truth = np.zeros((len(catalogue), len(tags)), np.bool_)
        truth[rows[kept], columns[kept]] = True
        unknown_items = pairs["item"].filter(rows < 0).unique(maintain_order=True)
        categories = _categories(table, tag, tags, name)
        return cls(tuple(tags), categories, truth, np.unique(rows[rows >= 0]), tuple(unknown_items))


def _pairs(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """Distinct items and tags, with lists of tags unpacked, and each tag in its commonest spelling."""
    if table["item"].has_nulls():
        orphans = table.filter(pl.col("item").is_null())["tag"].to_list()
        raise InputError(f"{name} has tags with no item: {listed(orphans)}", orphans)
    if not table.height:
        raise InputError(f"{name} has no labels", [name])
    pairs = read_items(table).select(pl.col("item", "tag").str.normalize("NFC")).drop_nulls()
    spellings = pairs["tag"].value_counts().sort("count", "tag", descending=True)["tag"]
    usual = spellings.filter(name_keys(spellings).is_first_distinct())
    tags = usual.gather(positions(name_keys(pairs["tag"]), name_keys(usual)))
    return pairs.with_columns(tag=tags).unique(maintain_order=True)


def _categories(table: pl.DataFrame, tag: str, tags: pl.Series, name: str) -> tuple[str | None, ...]:
    if "category" not in table.columns or table.drop_nulls(["category", tag]).is_empty():
        return (None,) * len(tags)
    kinds = _pairs(table.select(item="category", tag=tag).drop_nulls(), name)
    kinds = kinds.filter(
        pl.DataFrame([name_keys(kinds["item"]), kinds["tag"]]).to_struct().is_first_distinct()
    )
    if in_several := kinds["tag"].filter(kinds["tag"].is_duplicated()).unique(maintain_order=True).to_list():
        raise InputError(
            f"a tag has one category, but in {name} these have several: {listed(in_several)}", in_several
        )
    category_of = dict(zip(name_keys(kinds["tag"]), kinds["item"], strict=True))
    return tuple(category_of.get(key) for key in name_keys(tags))
