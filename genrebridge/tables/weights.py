"""A tag with its weight, in the shapes that people write it."""

from collections.abc import Mapping
from typing import Any

from genrebridge.errors import InputError
from genrebridge.text.numbers import finite_number

TAG_FIELDS, WEIGHT_FIELDS = ("name", "tag", "key"), ("weight", "count", "value")


def tag_and_weight(part: Any) -> tuple[Any, float | None]:
    """One part of a list of tags: a tag, a pair or a record.

    >>> tag_and_weight({"name": "jazz", "count": "100"}), tag_and_weight(("jazz", 2)), tag_and_weight("jazz")
    (('jazz', 100.0), ('jazz', 2.0), ('jazz', None))
    """
    tag, weight = part, None
    if isinstance(part, Mapping) and not part.keys().isdisjoint(TAG_FIELDS):
        tag, weight = (
            next((part[name] for name in names if name in part), None)
            for names in (TAG_FIELDS, WEIGHT_FIELDS)
        )
    elif isinstance(part, tuple | list) and len(part) == 2:
        tag, weight = part
    return tag, None if weight is None else _number(weight, tag)


def _number(weight: Any, tag: Any) -> float:
    if (number := finite_number(weight)) is None or number < 0:
        raise InputError(f"the weight of '{tag}' is {weight!r}: give a number that is 0 or more", [tag])
    return number
