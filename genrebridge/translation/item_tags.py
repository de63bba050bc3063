"""One item's tags, in each shape that Python callers give them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isfinite
from numbers import Real
from typing import Any, TypeAlias

from genrebridge.errors import InputError
from genrebridge.translation.tag_book import Text

# One tag; several; tags with weights, as a mapping, pairs or records; or any of those for each source vocabulary.
ItemTags: TypeAlias = str | Iterable[Any] | Mapping[str, Any]

TAG_FIELDS, WEIGHT_FIELDS = ("name", "tag"), ("count", "weight")


def item_texts(
    tags: ItemTags, system: str | None, sources: Sequence[str]
) -> tuple[list[Text], list[float] | None]:
    """The texts, and their weights as shares of the heaviest in their system, if any are given."""
    if system is not None and sources and system not in sources:
        raise InputError(
            f"unknown system '{system}': the bridge's sources are {', '.join(sources)}", [system]
        )
    if isinstance(tags, str):
        return [(tags, system)], None
    if type(tags) is list and all(type(tag) is str for tag in tags):
        return [(tag, system) for tag in tags], None
    if isinstance(tags, Mapping) and not any(isinstance(value, Real) for value in tags.values()):
        parts = [item_texts(each, name, sources) for name, each in tags.items()]
        texts = [text for part, _ in parts for text in part]
        if all(weights is None for _, weights in parts):
            return texts, None
        return texts, [weight for part, weights in parts for weight in weights or [1.0] * len(part)]
    pairs = list(_weighed(tags.items() if isinstance(tags, Mapping) else tags))
    heaviest = max((weight for _, weight in pairs if weight is not None), default=0)
    shares = [1.0 if weight is None else weight / heaviest for _, weight in pairs] if heaviest else None
    return [(text, system) for text, _ in pairs], shares


def _weighed(tags: Iterable[Any]) -> Iterator[tuple[str, float | None]]:
    for tag in tags:
        text, weight = tag, None
        if isinstance(tag, Mapping):
            text, weight = (
                next((tag[name] for name in names if name in tag), None)
                for names in (TAG_FIELDS, WEIGHT_FIELDS)
            )
        elif isinstance(tag, tuple | list) and len(tag) == 2:
            text, weight = tag
        if not isinstance(text, str):
            raise InputError(f"a tag must be text, not {tag!r}", [tag])
        yield text, None if weight is None else _number(weight, text)


def _number(weight: Any, text: str) -> float:
    try:
        number = float(weight)
    except (TypeError, ValueError):
        number = -1
    if not isfinite(number) or number < 0:
        raise InputError(f"the weight of '{text}' is {weight!r}: give a number that is 0 or more", [text])
    return number
