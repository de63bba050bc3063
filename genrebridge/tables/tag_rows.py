"""The items and the tags in each part of an item table."""

import ast
import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from genrebridge.errors import InputError
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.tables.cells import as_text, cell_text, trimmed
from genrebridge.tables.layout import ItemColumns, Layout, find_layout
from genrebridge.tables.names import OPTIONAL_ID_NAMES, find_column, fold_name, listed
from genrebridge.tables.numbers import read_numbers
from genrebridge.tables.reading import Progress, TableSource, read_batches, table_name
from genrebridge.tables.text import check_json_escapes
from genrebridge.tables.weights import TAG_FIELDS, tag_and_weight

_OPENINGS = ("[", "{")


def item_batches(
    source: TableSource, columns: ItemColumns, systems: Collection[str], progress: Progress | None = None
) -> Iterator[tuple[pl.DataFrame, Layout, int]]:
    """Each part of a table as it is stored, with its layout and the number of rows before it."""
    layout, rows = None, 0
    for batch in read_batches(source, expected=[*columns.names, *systems], progress=progress):
        layout = layout or _layout(batch, columns, systems, table_name(source))
        yield batch, layout, rows
        rows += batch.height


def _layout(batch: pl.DataFrame, columns: ItemColumns, systems: Collection[str], table: str) -> Layout:
    """In a catalogue, a column may be called `weight` and hold something else: `180 g`."""
    layout = find_layout(batch.columns, columns, systems, table)
    if layout.weight and not (columns.weight or layout.is_long) and _numbers(batch[layout.weight])[1]:
        return replace(layout, weight=None)
    return layout


def item_names(
    batch: pl.DataFrame, layout: Layout, first_row: int, table: str, *, number_missing: bool = False
) -> pl.Series:
    """The item of each row. With `number_missing`, a track with no ISRC, path or the like is `row 7`."""
    numbers = pl.int_range(first_row + 1, first_row + batch.height + 1)
    if layout.item is None:
        return pl.select(numbers.cast(pl.String)).to_series()
    items = as_text(batch[layout.item]).str.strip_chars()
    if (missing := (items.fill_null("") == "").arg_true()).len():
        if number_missing and not layout.system and find_column([layout.item], *OPTIONAL_ID_NAMES):
            return items.zip_with(
                items.fill_null("") != "", pl.select(pl.format("row {}", numbers)).to_series()
            )
        raise InputError(
            f"{table}, row {first_row + missing[0] + 1} below the header: '{layout.item}' is empty. "
            "Give each row its item, or name another column with --item-column "
            "(ItemColumns.item in Python)"
        )
    return items


def tag_cells(batch: pl.DataFrame, layout: Layout, table: str) -> pl.DataFrame:
    """The columns `row`, `system` and `tag`, in the order of the rows, of which each has one or more.

    Where any tag has a weight, there is a column `weight` too.
    """
    parts: list[pl.DataFrame] = []
    weights = _weights(batch[layout.weight], table) if layout.weight else None
    for column, system in layout.tags:
        named = as_text(batch[layout.system]) if layout.system and not system else pl.lit(system, pl.String)
        part = _listed_tags(batch[column]).with_row_index("row").insert_column(1, named.alias("system"))
        if part["tag"].dtype != pl.String:
            part = part.explode(part.columns[2:], empty_as_null=True)
        if weights is not None and "weight" not in part.columns:
            part = part.with_columns(weight=weights.gather(part["row"]))
        parts.append(part.drop_nulls("tag") if parts else part)
    cells = pl.concat(parts, how="diagonal").sort("row", maintain_order=True) if len(parts) > 1 else parts[0]
    long = cells["tag"].filter(cells["tag"].str.len_bytes() > MAX_TAG_LENGTH)
    if (long := long.filter(long.str.len_chars() > MAX_TAG_LENGTH)).len():
        raise InputError(
            f"{table} has a tag of more than {MAX_TAG_LENGTH:,} characters: {listed(long[:1].to_list())}"
        )
    return cells


def weight_shares(*keys: str) -> pl.Expr:
    """Each `weight` as a share of the heaviest with the same keys. It is 1 where it is missing, or all are 0."""
    weight = pl.col("weight").cast(pl.Float64).fill_nan(None)
    return (weight / weight.max().over(keys)).fill_nan(None).fill_null(1).cast(pl.Float32)


def _weights(column: pl.Series, table: str) -> pl.Series:
    numbers, others = _numbers(column)
    if others:
        raise InputError(
            f"{table} has {listed(others)} in the column '{column.name}': a weight is a number that is 0 or more",
            others,
        )
    return numbers


def _numbers(column: pl.Series) -> tuple[pl.Series, list[str]]:
    """A column as weights, and the cells that are none."""
    if column.dtype.is_numeric():
        cells = numbers = column.cast(pl.Float64).fill_nan(None)
        is_unusable = ~numbers.is_finite()
    else:
        cells = as_text(column).to_frame().select(trimmed(pl.all())).to_series()
        numbers, is_unusable = read_numbers(cells, whole=fold_name(column.name).endswith("count"))
    others = cells.filter((is_unusable | (numbers < 0)).fill_null(False))
    return numbers, as_text(others.unique(maintain_order=True)).to_list()


def _listed_tags(column: pl.Series) -> pl.DataFrame:
    """The cells as `tag`: text, or lists of text where any is a list. Lists with weights have `weight` beside them."""
    if isinstance(column.dtype, pl.List) and column.dtype.inner in (pl.String, pl.Categorical):
        return column.cast(pl.List(pl.String)).to_frame("tag")
    text = as_text(column)
    if not text.str.strip_chars_start().str.head(1).is_in(_OPENINGS).any():
        return text.to_frame("tag")
    distinct = text.drop_nulls().unique()
    lists = [list(map(tag_and_weight, _parse_list(cell))) for cell in distinct]
    tags = pl.Series("tag", [[cell_text(tag) for tag, _ in each] for each in lists], pl.List(pl.String))
    lookup = pl.DataFrame({"cell": distinct, "tag": tags})
    if any(weight is not None for each in lists for _, weight in each):
        weights = [[weight for _, weight in each] for each in lists]
        lookup = lookup.with_columns(pl.Series("weight", weights, pl.List(pl.Float64)))
    return text.to_frame("cell").join(lookup, on="cell", how="left", maintain_order="left").drop("cell")


def _parse_list(cell: str) -> list[Any]:
    """The parts of a list, or of `{"tag": n}`, as JSON or Python writes it. `[unknown]` is one tag."""
    if cell.lstrip().startswith(_OPENINGS):
        check_json_escapes(cell)
        for parse in (json.loads, ast.literal_eval):
            try:
                parts = parse(cell.strip())
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
            if isinstance(parts, dict):
                is_record = any(isinstance(parts.get(name), str) for name in TAG_FIELDS)
                return [parts] if is_record else [pair for pair in parts.items() if pair[1] is not None]
            if isinstance(parts, list):
                return parts
    return [cell]
