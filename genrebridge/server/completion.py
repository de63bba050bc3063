"""Finding tags from the first letters that someone types."""

import heapq
from collections.abc import Callable, Iterable, Iterator

from genrebridge.ontology.tags import Tag
from genrebridge.text.labels import Key, LabelIndex
from genrebridge.text.words import basic_words

_LETTERS_FOR_A_SLIP = 4
_MOST_SLIPS = 3
_PREFERRED, _OTHER, _LATER_WORDS = range(3)


class Completer:
    """Searches every label, blind to case, accents and punctuation. Ties go to frequent, then short tags."""

    def __init__(self, tags: Iterable[Tag], items: Callable[[Tag], int | None]) -> None:
        self._tags = sorted(tags, key=lambda tag: (-(items(tag) or 0), len(tag.label), tag.name))
        self._index = LabelIndex(range(len(self._tags)), self._labels, (_letters,))

    def completions(self, text: str, most: int) -> list[Tag]:
        """Whole labels first, then those that start with the text, have a word that does, or hold it."""
        if not (typed := _letters(text)):
            return [] if text.strip() else self._tags[:most]
        orders: dict[int, tuple[bool, ...]] = {}
        for letters, position, rank in self._index.containing(text):
            is_later = rank == _LATER_WORDS
            order = (is_later or letters != typed, not letters.startswith(typed), is_later, rank == _OTHER)
            orders[position] = min(order, orders.get(position, order))
        best = heapq.nsmallest(most, orders, key=lambda position: (orders[position], position))
        return [self._tags[position] for position in best]

    def look_alikes(self, text: str) -> list[Tag]:
        """The tags that the text may be a misspelling of."""
        slips = min(len(_letters(text)) // _LETTERS_FOR_A_SLIP, _MOST_SLIPS)
        found = {position for _, position, rank in self._index.near(text, slips) if rank != _LATER_WORDS}
        return [self._tags[position] for position in sorted(found)]

    def resembling(self, text: str, most: int) -> list[Tag]:
        """What someone may have meant by a text that names no tag."""
        return list(dict.fromkeys((*self.look_alikes(text), *self.completions(text, most))))[:most]

    def _labels(self, position: int, key: Key) -> Iterator[tuple[str, int]]:
        tag = self._tags[position]
        yield tag.name, _OTHER
        for text, _, preferred in tag.labels:
            yield text, _PREFERRED if preferred else _OTHER
            words = basic_words(text)
            yield from ((" ".join(words[start:]), _LATER_WORDS) for start in range(1, len(words)))


def _letters(text: str) -> str:
    return "".join(basic_words(text))
