"""Which words are English, by wordninja's list. It loads on first use."""

from functools import cache
from math import log

_EVERYDAY_WORDS = 15_000


def is_english(word: str) -> bool:
    """Whether English texts use the word. That includes many names, and some foreign words."""
    return word in _costs()


def is_everyday(word: str) -> bool:
    costs = _costs()
    return word in costs and costs[word] < log(_EVERYDAY_WORDS * log(len(costs)))


def english_pieces(word: str) -> list[str]:
    """The likeliest split of run-together words."""
    import wordninja

    return list(wordninja.split(word))


@cache
def _costs() -> dict[str, float]:
    """Each word's log(rank · log(size)), after Zipf's law."""
    import wordninja

    costs: dict[str, float] = wordninja.DEFAULT_LANGUAGE_MODEL._wordcost
    return costs
