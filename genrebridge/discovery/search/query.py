"""A query as it was read: terms, joined by all and any."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Term:
    """Some words of a query, and the tags that they stand for, with their weights."""

    text: str
    tags: tuple[tuple[str, float], ...]
    negated: bool = False
    is_exact: bool = True  # false where the labels lack what was asked, and the tags are only near it
    examples: tuple[int, ...] = ()  # after `like`: the positions of the items. `tags` is then their profile


@dataclass(frozen=True)
class Joint:
    """An item must fit all the parts, or any of them."""

    parts: tuple["Condition", ...]
    needs_all: bool
    negated: bool = False
    weight: float = 1.0


Condition = Term | Joint


@dataclass(frozen=True)
class Query:
    condition: Condition | None  # None if nothing was understood
    unknown: tuple[str, ...]  # words that lead to no tag

    @property
    def terms(self) -> tuple[Term, ...]:
        """Each term once, negated if it counts against an item."""
        return tuple(dict.fromkeys(_terms(self.condition, False))) if self.condition else ()


def joined(parts: Sequence[Condition], *, needs_all: bool) -> Condition:
    """Parts that say the same count once."""
    distinct = {replace(part, text="") if isinstance(part, Term) else part: part for part in reversed(parts)}
    kept = tuple(reversed(distinct.values()))
    return kept[0] if len(kept) == 1 else Joint(kept, needs_all)


def _terms(condition: Condition, negated: bool) -> Iterator[Term]:
    if isinstance(condition, Term):
        yield replace(condition, negated=condition.negated != negated)
    else:
        for part in condition.parts:
            yield from _terms(part, condition.negated != negated)
