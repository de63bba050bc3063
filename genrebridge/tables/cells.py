"""Typed cells as text."""

import json
import math
from collections.abc import Iterable

import polars as pl


def cell_text(value: object) -> str | None:
    """A Python value as a cell: None where it is missing, and JSON where it has parts.

    >>> cell_text(17.0), cell_text(float("nan")), cell_text(["Jazz", 311])
    ('17', None, '["Jazz", 311]')
    """
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else repr(float(value)).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):  # as some databases write text to Parquet
        return value.decode(errors="backslashreplace")
    if isinstance(value, Iterable):
        parts = value if isinstance(value, dict) else list(value)
        return json.dumps(parts, ensure_ascii=False, default=cell_text)
    return str(value)


def as_text(column: pl.Series) -> pl.Series:
    """A column of any type as text, spelled as `cell_text` spells it."""
    if isinstance(column.dtype, pl.BaseExtension):
        column = column.ext.storage()
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Duration, pl.Binary):
        return pl.Series(column.name, map(cell_text, column.to_list()), pl.String)
    if column.dtype.is_float():  # pandas holds whole-number ids as floats where one is missing
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)


def trimmed(text: pl.Expr) -> pl.Expr:
    """Text without the spaces around it, and null where nothing is left."""
    stripped = text.str.strip_chars()
    return pl.when(stripped != "").then(stripped).name.keep()


def coded_text() -> pl.Categorical:
    """A type for text as integers, with a dictionary of its own that is freed with the last column."""
    return pl.Categorical(pl.Categories.random())
