"""How far `or` and `not` reach in a query."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from genrebridge.discovery.search.query import Condition, joined


class Mark(Enum):
    COMMA = auto()
    OR = auto()
    NOT = auto()


class Kind(Enum):
    GENRE = auto()
    SETTING = auto()  # an instrument or an ensemble
    PLACE = auto()
    EXAMPLE = auto()
    WORD = auto()


class Phrase(NamedTuple):
    """What some words ask for, and what `not` before them rules out. Both are None if they lead to no tag."""

    kind: Kind
    asked: Condition | None = None
    denied: Condition | None = None


@dataclass
class _Choice:
    """Phrases of one kind, of which any will do."""

    phrases: list[Phrase]
    before: set[Mark] = field(default_factory=set)

    def condition(self) -> Condition | None:
        negated = Mark.NOT in self.before
        parts = (phrase.denied if negated else phrase.asked for phrase in self.phrases)
        choice = _joined(parts, needs_all=False)
        return replace(choice, negated=True) if choice and negated else choice


def condition_of(tokens: Iterable[Phrase | Mark]) -> Condition | None:
    """`or` joins its two neighbours if they are of one kind (`sad jazz or blues`), and otherwise all that
    stands on each side of it, up to a comma (`sad jazz or happy pop`). `not` denies one phrase or choice."""
    clauses: list[list[list[Condition | None]]] = [[[]]]
    for choice in _choices(tokens):
        if Mark.OR in choice.before:
            clauses[-1].append([])
        elif Mark.COMMA in choice.before:
            clauses.append([[]])
        clauses[-1][-1].append(choice.condition())
    either = (
        _joined((_joined(side, needs_all=True) for side in sides), needs_all=False) for sides in clauses
    )
    return _joined(either, needs_all=True)


def _choices(tokens: Iterable[Phrase | Mark]) -> list[_Choice]:
    choices: list[_Choice] = []
    marks: set[Mark] = set()

    def is_alike(choice: _Choice, phrase: Phrase) -> bool:
        return choice.phrases[-1].kind is phrase.kind

    for token in tokens:
        if isinstance(token, Mark):
            marks.add(token)
            continue
        if Mark.OR in marks and Mark.NOT not in marks and choices and is_alike(choices[-1], token):
            choices[-1].phrases.append(token)
            # In `jazz, blues or soul`, the comma is an `or` too.
            while len(choices) > 1 and choices[-1].before == {Mark.COMMA} and is_alike(choices[-2], token):
                listed = choices.pop().phrases
                choices[-1].phrases += listed
        else:
            choices.append(_Choice([token], marks))
        marks = set()
    return choices


def _joined(parts: Iterable[Condition | None], *, needs_all: bool) -> Condition | None:
    understood = [part for part in parts if part]
    return joined(understood, needs_all=needs_all) if understood else None
