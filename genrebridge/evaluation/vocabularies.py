"""The vocabulary of a system that came without one."""

from collections import Counter
from collections.abc import Iterable

from genrebridge.text.lists import BARS, COMMAS, SEMICOLONS, ends_a_name, split


def distinct_tags(cells: Iterable[str]) -> list[str]:
    """The tags in some cells. `;` always parts tags; `,` and `|` do where each part also occurs elsewhere.

    >>> distinct_tags(["Dub; Ska", "Ska, Dub", "Folk, World, & Country", "Hello, Goodbye"])
    ['Dub', 'Folk, World, & Country', 'Hello, Goodbye', 'Ska']
    """
    parts = {text: set(split(text, COMMAS + BARS)) for cell in cells for text in split(cell, SEMICOLONS)}
    uses = Counter(part for each in parts.values() for part in each)
    tags: set[str] = set()
    for text, each in parts.items():
        is_list = all(uses[part] > 1 and not ends_a_name(part) for part in each)
        tags |= each if is_list else {text}
    return sorted(tags)
