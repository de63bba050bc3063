"""Lists of tags, where a tag may be written as a path: `Rock > Punk`, `Music|Rock`, `rock---indie`."""

from collections import Counter
from collections.abc import Sequence

from genrebridge.tables.entry import Entry
from genrebridge.tables.outlines.collecting import Collector, Row
from genrebridge.text.lists import PATH_MARKS, split_path

# Where two split as many rows, the earlier one wins. In an item's field, `|` lists tags.
SEPARATORS = (*PATH_MARKS, "|")
ITEM_SEPARATORS = PATH_MARKS


def entries_from_paths(rows: Sequence[Row], separators: Sequence[str] = SEPARATORS) -> list[Entry]:
    """One entry for each distinct path and each of its ancestors. A list uses one separator throughout.

    >>> [entry.path for entry in entries_from_paths([Row("Pop/Rock > Punk")])]
    [('Pop/Rock',), ('Pop/Rock', 'Punk')]
    """
    paths = {
        separator: {
            row.text: path
            for row in rows
            if separator in row.text and len(path := split_path(row.text, (separator,))) > 1
        }
        for separator in separators
    }
    separator = max(separators, key=lambda candidate: len(paths[candidate]))
    split = paths[separator]
    collector = Collector()
    for row in rows:
        collector.add(split.get(row.text, (row.text,)), row, spelling=row.text)
    if not split:
        return collector.entries()
    spaced = Counter(f" {separator} " in text for text in split)
    return collector.entries(f" {separator} " if spaced[True] > spaced[False] else separator)
