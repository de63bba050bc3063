"""What became of a table's items and tags."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genrebridge.tables.layout import Layout
from genrebridge.translation.catalogue.tag_book import TagBook


class UnmatchedTag(NamedTuple):
    """A tag that supports no target tag, and the number of items that carry it."""

    tag: str
    system: str | None
    items: int


@dataclass(frozen=True)
class Summary:
    """Every item is translated, has tags but no match, or has no tag."""

    items: int
    translated: int
    untagged: int
    unmatched: tuple[UnmatchedTag, ...]  # the most frequent first
    layout: Layout
    left_out: tuple[str, ...] = ()  # the target's own system, as the table spells it
    unknown_systems: tuple[str, ...] = ()

    @property
    def no_match(self) -> int:
        return self.items - self.translated - self.untagged


def unmatched_tags(
    book: TagBook, supported: NDArray[np.bool_], counts: NDArray[np.intp]
) -> tuple[UnmatchedTag, ...]:
    """Each text that matched nothing, and each part of a list that did not, given each text's count."""
    matches, totals = book.matches, Counter[tuple[str, str | None]]()
    missing = matches.astype(bool) @ (~supported).astype(np.intp)
    sizes = np.diff(matches.indptr)
    for code in np.flatnonzero((missing > 0) | (sizes == 0)):
        system, text = book.texts[code]
        if system not in book.left_out:
            tags = matches.indices[matches.indptr[code] : matches.indptr[code + 1]]
            names = {book.tags[tag].tag.name for tag in tags if not supported[tag]}
            for name in names if len(names) > 1 or missing[code] < sizes[code] else [text]:
                totals[name, system] += int(counts[code])
    found = (UnmatchedTag(*key, count) for key, count in totals.items())
    return tuple(sorted(found, key=lambda each: (-each.items, each.tag, each.system or "")))
