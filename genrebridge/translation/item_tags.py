"""One item's tags, in each shape that Python callers give them."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias

from genrebridge.errors import InputError
from genrebridge.tables.weights import tag_and_weight
from genrebridge.translation.tag_book import Text

# One tag; several; tags with weights, as a mapping, pairs or records; or any of those for each source vocabulary.
ItemTags: TypeAlias = str | Iterable[Any] | Mapping[str, Any]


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
    pairs = list(map(tag_and_weight, tags.items() if isinstance(tags, Mapping) else tags))
    if others := [tag for tag, _ in pairs if not isinstance(tag, str)]:
        raise InputError(f"a tag must be text, not {others[0]!r}", others)
    heaviest = max((weight for _, weight in pairs if weight is not None), default=0)
    shares = [1.0 if weight is None else weight / heaviest for _, weight in pairs] if heaviest else None
    return [(text, system) for text, _ in pairs], shares
