"""Which words are English, by wordninja's list. It loads on first use."""

import gzip
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

_EVERYDAY_WORDS = 15_000


def is_english(word: str) -> bool:
    """Whether English texts use the word. That includes many names, and some foreign words."""
    return word in _commonest(None)


def is_everyday(word: str) -> bool:
    return word in _commonest(_EVERYDAY_WORDS)


def english_pieces(word: str) -> list[str]:
    """The likeliest split of run-together words."""
    import wordninja

    return list(wordninja.split(word))


@cache
def _commonest(count: int | None) -> frozenset[str]:
    """So many words, or all. Importing wordninja for this would take four times as long."""
    spec = find_spec("wordninja")
    assert spec and spec.origin
    with gzip.open(
        Path(spec.origin).with_suffix("") / "wordninja_words.txt.gz", "rt", encoding="utf-8"
    ) as words:
        return frozenset(words.read().split() if count is None else map(str.strip, islice(words, count)))
