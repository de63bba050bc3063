"""Which words are English, by wordninja's list. It loads on first use."""

import gzip
from functools import cache
from importlib.util import find_spec
from itertools import count
from pathlib import Path

_EVERYDAY_WORDS = 15_000


def is_english(word: str) -> bool:
    """Whether English texts use the word. That includes many names, and some foreign words."""
    return word in _ranks()


def is_everyday(word: str) -> bool:
    return _ranks().get(word, _EVERYDAY_WORDS) < _EVERYDAY_WORDS


def english_pieces(word: str) -> list[str]:
    """The likeliest split of run-together words."""
    import wordninja

    return list(wordninja.split(word))


@cache
def _ranks() -> dict[str, int]:
    """Each word's place, from the commonest. Importing wordninja for this would take four times as long."""
    spec = find_spec("wordninja")
    assert spec and spec.origin
    packed = Path(spec.origin).with_suffix("").joinpath("wordninja_words.txt.gz").read_bytes()
    return dict(zip(gzip.decompress(packed).decode().split(), count(1)))
