"""Words that are spelled nearly alike, within a script or across scripts."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from genrebridge.text.words import basic_words

_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")


def script(word: str) -> str:
    """The script of a word's last letter, as Unicode names it: LATIN, CYRILLIC, CJK."""
    return "LATIN" if word.isascii() else unicodedata.name(word[-1], "").replace("-", " ").partition(" ")[0]


def is_unspaced(word: str) -> bool:
    """Whether the word has letters of a script that runs words together."""
    return script(word) in _UNSPACED_SCRIPTS or script(word[0]) in _UNSPACED_SCRIPTS


def romanised(word: str) -> str:
    """The word in plain Latin letters. Both Chinese scripts give the same.

    >>> romanised("джаз"), romanised("搖滾") == romanised("摇滚")
    ('dzhaz', True)
    """
    if word.isascii():
        return word
    from anyascii import anyascii

    if script(word[0]) == "KATAKANA":
        from jaconv import kata2alphabet

        word = kata2alphabet(word)
    return "".join(filter(str.isalnum, anyascii(word).lower()))


def likeness(first: str, second: str) -> float:
    """How alike two texts are once romanised, in any order of their words, from 0 to 1."""
    from rapidfuzz.distance import Indel

    ours, theirs = ([romanised(word) for word in basic_words(text)] for text in (first, second))
    return max(Indel.normalized_similarity("".join(words), "".join(theirs)) for words in (ours, ours[::-1]))


class NearWords:
    """Finds the words that are a few slips from a given one and start with the same letter."""

    def __init__(self, words: Iterable[str]) -> None:
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        self._extract = partial(extract, scorer=OSA.distance, limit=None)
        self._candidates: dict[tuple[str, int, int], list[str]] = {}
        self._by_start: dict[tuple[str, int], list[str]] = defaultdict(list)
        for word in sorted(words):
            self._by_start[word[:1], len(word)].append(word)

    def within(self, word: str, slips: int) -> list[str]:
        """The nearest other words. A slip adds, drops or changes a letter, or swaps two.

        >>> NearWords(["dubstep", "dub", "step"]).within("dubsetp", 1)
        ['dubstep']
        """
        start, size = word[:1], len(word)
        if (words := self._candidates.get((start, size, slips))) is None:
            lengths = range(size - slips, size + slips + 1)
            words = [other for length in lengths for other in self._by_start.get((start, length), ())]
            if words:
                self._candidates[start, size, slips] = words
        found = [each for each in self._extract(word, words, score_cutoff=slips) if each[1]] if words else []
        return [other for other, distance, _ in found if distance == found[0][1]]
