"""Numbers as people and files give them."""

from math import isfinite
from typing import Any


def finite_number(value: Any) -> float | None:
    """The number that a value is or spells, if there is one.

    >>> [finite_number(each) for each in ("0.5", 2, "many", "nan", "inf", None)]
    [0.5, 2.0, None, None, None, None]
    """
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if isfinite(number) else None
