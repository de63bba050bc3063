"""The one splitter of lists and paths. Nothing inside brackets is ever split."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

Marks = tuple[str, ...]

# No `/`: it is part of too many names (`Pop/Rock`).
PATH_MARKS: Marks = ("---", "->", ">>", ">", "→", "»", "›", "::")
PATH_JOINT = " > "

SEMICOLONS: Marks = (";", "\n", "\r", "\t", "\0", "；")
BARS: Marks = ("|", "\\")
COMMAS: Marks = (",", "、", "，", "،")
DOTS: Marks = ("·", "•", "∙", " - ", " – ", " — ", " ・ ")
SLASHES: Marks = ("/", "／")
LIST_MARKS: tuple[Marks, ...] = (SEMICOLONS, BARS, COMMAS, DOTS)  # the loosest first

_BRACKETS = r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|（[^（）]*）"
_BRACKETED = re.compile(_BRACKETS)
_MOST_ITEMS_IN_A_NAME = 4


class Item(NamedTuple):
    text: str
    finer: Sequence[Marks]  # the marks at which it may still be split


def split(text: str, marks: Marks) -> list[str]:
    """The items between `marks`, trimmed, and none empty.

    >>> split("House (Deep, Soulful), Jazz,", COMMAS)
    ['House (Deep, Soulful)', 'Jazz']
    """
    return [item for start, end in _spans(text, marks) if (item := text[start:end].strip())]


def list_items(cell: str) -> list[str]:
    """The tags in a cell, where no vocabulary says which names have commas. A slash parts none.

    >>> list_items("House (Deep, Soulful), Jazz"), list_items("Folk, World, & Country; Jazz")
    (['House (Deep, Soulful)', 'Jazz'], ['Folk, World, & Country', 'Jazz'])
    """
    loose = SEMICOLONS + BARS
    keeps_commas = has_marks(cell, (*loose, "---")) or any(map(ends_a_name, split(cell, COMMAS)[1:]))
    return split(cell, loose if keeps_commas else COMMAS)


def ends_a_name(item: str) -> bool:
    """Whether an item after a comma is the last of one name, as in `Folk, World, & Country`."""
    return item.startswith("&") or item.lower().startswith("and ")


def is_plain(text: str) -> bool:
    """Whether the text is only words and hyphens, as most tags are. It is then no list, path or address.

    >>> is_plain("lo-fi hip hop"), is_plain("Metal - Doom"), is_plain("rock---indie")
    (True, False, False)
    """
    return text.replace(" ", "").replace("-", "").isalnum() and " - " not in text and "---" not in text


def has_marks(text: str, marks: Marks) -> bool:
    return len(_spans(text, marks)) > 1


def split_once(text: str, ladder: Sequence[Marks], is_name: Callable[[str], bool]) -> list[Item]:
    """The items at the loosest marks that the text has, if any. A run of them that `is_name` stays whole.

    >>> [item.text for item in split_once("Folk, World, Rock", LIST_MARKS, "Folk, World".__eq__)]
    ['Folk, World', 'Rock']
    """
    for depth, marks in enumerate(ladder):
        spans = _spans(text, marks)
        if len(spans) > 1:
            return [Item(item, ladder[depth + 1 :]) for item in _rejoined(text, spans, is_name) if item]
    return []


def split_path(text: str, marks: Marks = PATH_MARKS) -> tuple[str, ...]:
    """The labels of a path. A mark that is only decoration, as in `>_<`, makes none.

    >>> split_path("Rock -> Hardcore"), split_path(">_<")
    (('Rock', 'Hardcore'), ('>_<',))
    """
    labels = tuple(text[start:end].strip() for start, end in _spans(text, marks))
    return labels if all(labels) else (text,)


def without_brackets(text: str) -> tuple[str, list[str]]:
    """The text outside brackets, and the text in each pair of them."""
    if not (bracketed := _BRACKETED.findall(text)):
        return text, []
    return _BRACKETED.sub(" ", text), [found[1:-1] for found in bracketed]


@cache
def _patterns(marks: Marks) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Any of the marks, which is quick to rule out; and a mark or else a pair of brackets."""
    any_mark = "|".join(map(re.escape, marks)) or "(?!)"
    return re.compile(any_mark), re.compile(f"{_BRACKETS}|({any_mark})")


def _spans(text: str, marks: Marks) -> list[tuple[int, int]]:
    anywhere, outside_brackets = _patterns(marks)
    if not anywhere.search(text):
        return [(0, len(text))]
    spans, start = [], 0
    for match in outside_brackets.finditer(text):
        if match[1]:
            spans.append((start, match.start()))
            start = match.end()
    return [*spans, (start, len(text))]


def _rejoined(text: str, spans: list[tuple[int, int]], is_name: Callable[[str], bool]) -> Iterator[str]:
    first = 0
    while first < len(spans):
        for last in reversed(range(first, min(first + _MOST_ITEMS_IN_A_NAME, len(spans)))):
            item = text[spans[first][0] : spans[last][1]].strip()
            if last == first or is_name(item):
                yield item
                first = last + 1
                break
