"""Finding tags from the first letters that someone types."""

import heapq
from collections.abc import Callable, Iterable

from rapidfuzz import fuzz, process

from genrebridge.ontology.tags import Tag
from genrebridge.text.words import basic_words

_LEAST_LIKENESS = 80  # of 100: about one wrong letter in five


class TagFinder:
    """Searches every label, blind to case, accents and punctuation. Ties go to frequent, then short tags."""

    def __init__(self, tags: Iterable[Tag], items: Callable[[Tag], int | None]) -> None:
        self._tags = sorted(tags, key=lambda tag: (-(items(tag) or 0), len(tag.label), tag.name))
        self._entries = [
            (" " + " ".join(words), "".join(words), not preferred, position)
            for position, tag in enumerate(self._tags)
            for text, preferred in {
                (tag.name, False),
                *((label.text, label.preferred) for label in tag.labels),
            }
            if (words := basic_words(text))
        ]

    def completions(self, text: str, most: int) -> list[Tag]:
        """Whole labels first, then those that start with the text, have a word that does, or hold it."""
        words = basic_words(text)
        if not words:
            return [] if text.strip() else self._tags[:most]
        spaced, joined = " " + " ".join(words), "".join(words)
        ranks: dict[int, tuple[bool, ...]] = {}
        for label, letters, is_alias, position in self._entries:
            if joined in letters:
                rank = (letters != joined, is_alias, not letters.startswith(joined), spaced not in label)
                ranks[position] = min(rank, ranks.get(position, rank))
        best = heapq.nsmallest(most, ranks, key=lambda position: (ranks[position], position))
        return [self._tags[position] for position in best]

    def look_alikes(self, text: str) -> dict[Tag, float]:
        """The tags that the text may be a misspelling of, best first, with a likeness from 0 to 1."""
        spellings = [letters for _, letters, _, _ in self._entries]
        found: dict[Tag, float] = {}
        for _, likeness, entry in process.extract(
            "".join(basic_words(text)), spellings, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS, limit=10
        ):
            found.setdefault(self._tags[self._entries[entry][-1]], likeness / 100)
        return found
