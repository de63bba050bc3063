"""Columns of text as numbers."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genrebridge.errors import InputError

_MISSING = ["na", "n/a", "#n/a", "nan", "null", "none", "-"]


def numbers(column: pl.Series, table: str) -> NDArray[np.float64]:
    """NaN where a cell is empty. The column as a whole shows which mark is the decimal one.

    >>> numbers(pl.Series("score", ["0,5", "NA", "1,250"]), "scores.csv").tolist()
    [0.5, nan, 1.25]
    """
    if (has_comma := column.str.contains(",").fill_null(False)).any():
        english, continental = _in_both_notations(column)
        if english.count() == continental.count():
            problem = "could be a fraction or thousands: drop the comma"
            _refuse(column, has_comma & english.is_not_null(), table, problem)
    return _parse(column, table, whole=False)


def counts(column: pl.Series, table: str) -> NDArray[np.float64]:
    """As `numbers`, for what cannot be negative, and where `1,250` is a whole number."""
    values = _parse(column, table, whole=True)
    _refuse(column, pl.Series(values < 0), table, "is negative")
    return values


def read_numbers(column: pl.Series, *, whole: bool) -> tuple[pl.Series, pl.Series]:
    """The numbers, and which cells are neither one nor missing. Among `whole` ones, `1.200` may be 1200."""
    text, values = column, column.cast(pl.Float64, strict=False)
    is_plain = values.null_count() == column.null_count() and values.is_finite().all()
    if not is_plain or (whole and column.str.contains(".", literal=True).any()):
        is_missing = column.str.to_lowercase().is_in(_MISSING).fill_null(False)
        text = column.set(is_missing, None).str.normalize("NFKC")
        text = text.str.replace_all(r"[ '’](\d{3})\b", "$1").str.replace("−", "-")
        values = _in_one_notation(text, whole=whole)
    return values, text.is_not_null() & ~(values.abs() < 1e30).fill_null(False)


def _parse(column: pl.Series, table: str, *, whole: bool) -> NDArray[np.float64]:
    values, is_unusable = read_numbers(column, whole=whole)
    _refuse(column, is_unusable, table, "is not a usable number")
    return values.to_numpy()


def _in_one_notation(text: pl.Series, *, whole: bool) -> pl.Series:
    """Read as 1,234.5 or as 1.234,5, whichever fits more of the column."""
    english, continental = _in_both_notations(text)
    if english.count() != continental.count():
        return max(english, continental, key=pl.Series.count)
    is_bare = text.str.contains(r"^\d+$").any()  # 45 beside 1.200 shows that these are whole numbers
    return continental if whole and is_bare and not text.str.contains(",").any() else english


def _in_both_notations(text: pl.Series) -> tuple[pl.Series, pl.Series]:
    english = _without_grouping(text, ",", ".").cast(pl.Float64, strict=False)
    return english, _without_grouping(text, ".", ",").str.replace(",", ".").cast(pl.Float64, strict=False)


def _without_grouping(text: pl.Series, grouping: str, decimal: str) -> pl.Series:
    """Null where the grouping mark stands anywhere but between thousands."""
    pattern = rf"^[+-]?[1-9]\d{{0,2}}([{grouping}]\d{{3}})+([{decimal}]\d+)?$"
    is_misplaced = text.str.contains(grouping, literal=True) & ~text.str.contains(pattern)
    return text.set(is_misplaced.fill_null(False), None).str.replace_all(grouping, "", literal=True)


def _refuse(column: pl.Series, at_fault: pl.Series, table: str, problem: str) -> None:
    if len(rows := at_fault.arg_true()):
        cell = column[rows[0]]
        raise InputError(
            f"{table}, row {rows[0] + 1} below the header: {column.name} {cell[:40]!r} {problem}", [cell]
        )
