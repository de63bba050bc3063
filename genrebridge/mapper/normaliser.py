"""A tag's normal form, and the names of the pivot that can be read in it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import Any

from genrebridge.text.splitter import Splitter
from genrebridge.text.words import Words, bare, basic_words, may_be_genre, unescaped

_QUALIFIER = re.compile(r"\s*\([^()]*\)\s*$")
_LIST_SEPARATOR = re.compile(r"[/,;]")
_CONJUNCTION = re.compile(r"[&+]|\b(?:and|n)\b", re.IGNORECASE)
_SHARED_MODIFIER = re.compile(r"[^/,;]+ [\w-]+/\w+")
_SPACED_CONJUNCTION = re.compile(r" (?:[&+]|and) ", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"https?://|\bwww\.|\w\.(?:com|net|org|info|ru)\b", re.IGNORECASE)
_SHORTEST_CORRECTED = 5
_LONG_WORD = 8
_LONGEST_NAME = 4
_MOST_WORDS_COMBINED = 6


def form_of(words: Iterable[str]) -> str:
    """Words as a normal form, in which their order is lost."""
    return " ".join(sorted(words))


def without_qualifier(name: str) -> str:
    """A pivot's name without the closing brackets that tell it from its namesakes: `Grime (music)`."""
    return _QUALIFIER.sub("", name) if ")" in name else name


class Normaliser:
    """Normalises text with what the pivot's names teach. It never learns from the tags, so a tag's
    form does not depend on the others.

    >>> normaliser = Normaliser.seed(["Pop music", "Rock music", "Drum and bass"])
    >>> {normaliser.form(text) for text in ("poprock", "Rock/Pop", "pop rock")}
    {'pop rock'}
    >>> normaliser.names_genre("drum'n'bass"), normaliser.names_genre("seen live")
    (True, False)
    """

    def __init__(self, splitter: Splitter, names: Iterable[str], phrases: Iterable[str]) -> None:
        self.splitter = splitter
        self.names = set(names)  # the bare forms of the pivot's names
        self.phrases = set(phrases)  # those with a conjunction that lists nothing: drum and bass
        self._split = lru_cache(maxsize=1 << 17)(splitter.split)
        self._basic = lru_cache(maxsize=1 << 17)(basic_words)

    def __reduce__(self) -> tuple[Any, ...]:
        return Normaliser.from_json, (self.to_json(),)

    @classmethod
    def seed(cls, pivot_names: Iterable[str]) -> "Normaliser":
        texts = set(pivot_names)
        texts |= {without_qualifier(text) for text in texts}
        basic = lru_cache(maxsize=1 << 17)(basic_words)
        normaliser = cls(Splitter.seed(map(basic, texts)), (), ())
        normaliser._basic = basic
        normaliser.names = {normaliser.bare_form(text) for text in texts} - {""}
        normaliser.phrases = {normaliser.bare_form(text) for text in texts if _CONJUNCTION.search(text)}
        return normaliser

    def forget(self, texts: Iterable[str], kept: Iterable[str]) -> None:
        """Stop taking `texts` for names, unless one of the names `kept` has their form."""
        forms = {self.bare_form(name) for text in texts for name in (text, without_qualifier(text))}
        self.names -= forms - {
            self.bare_form(name) for text in kept for name in (text, without_qualifier(text))
        }

    def extends(self, text: str, name: str) -> bool:
        """Whether a text holds all the words of a name, and more: `melodic rock` and `Rock music`."""
        words = set(bare(self.words(without_qualifier(name))))
        return bool(words) and words < set(bare(self.words(without_qualifier(text))))

    def words(self, text: str) -> Words:
        """The words of a text in order, folded and split."""
        words: Words = ()
        for word in self._basic(text):
            words += self._split(word)
        return words

    def form(self, text: str) -> str:
        return form_of(self.words(text))

    def bare_form(self, text: str) -> str:
        """The normal form without generic words such as `music`."""
        return form_of(bare(self.words(text)))

    def names_genre(self, text: str) -> bool:
        """Whether the whole text is a name in the pivot."""
        return self.bare_form(text) in self.names

    def listed(self, text: str) -> list[str]:
        """The bare forms of the genres in a text that lists several (`Funk / Soul`), and of the whole."""
        items = _LIST_SEPARATOR.split(unescaped(text))
        for conjunction in (_SPACED_CONJUNCTION, _CONJUNCTION):  # Soul & R&B, and then Soul&Funk
            items = [
                piece
                for item in items
                for piece in ([item] if self._is_phrase(item) else conjunction.split(item))
            ]
        pieces = [form for item in items if (form := self.bare_form(item))]
        if len(pieces) < 2 or not self.names.issuperset(pieces):
            return []
        if _SHARED_MODIFIER.fullmatch(text) and self.head(text.partition("/")[0]):
            return []  # Swedish Pop/Rock does not list all of rock
        return sorted({*pieces, self.bare_form(text)} & self.names)

    def _is_phrase(self, text: str) -> bool:
        return self.bare_form(text) in self.phrases

    def parts(self, text: str) -> dict[str, bool]:
        """The longest names in the pivot that the text's words make up, and whether each is its head.

        A head is a run of words that ends in the last one that belongs to any name: `rap` in `detroit rap`.
        """
        words = () if _WEB_ADDRESS.search(text) else bare(self.words(text))
        found: list[tuple[set[int], str]] = []
        for positions in _selections(len(words)):
            form = form_of(words[position] for position in positions)
            if (
                form in self.names
                and may_be_genre(form.split())
                and not any(larger.issuperset(positions) for larger, _ in found)
            ):
                found.append((set(positions), form))
        head = max((max(positions) for positions, _ in found), default=0)
        return {
            form: positions == set(range(head + 1 - len(positions), head + 1))
            for positions, form in sorted(found, key=lambda part: max(part[0]))
        }

    def corrections(self, text: str) -> list[str]:
        """The bare forms of the names that a text misses by one letter, unless it is English as it stands."""
        words = bare(self._basic(text))
        form = form_of(words)
        if len(form) < _SHORTEST_CORRECTED or not form.isascii() or not may_be_genre(words):
            return []
        from rapidfuzz import distance, process

        matches = process.extract(form, self.names, scorer=distance.OSA.distance, score_cutoff=1, limit=None)
        return sorted(
            name
            for name, *_ in matches
            if name[0] == form[0] and any(map(_may_be_misspelt, set(words) - set(name.split())))
        )

    def head(self, name: str) -> str | None:
        """The bare form of the longest other name that a pivot's name ends in."""
        name = without_qualifier(name)
        words = bare(self.words(name))
        endings = (form_of(words[start:]) for start in range(1, len(words)))
        return None if self._is_phrase(name) else next((form for form in endings if form in self.names), None)

    def to_json(self) -> dict[str, Any]:
        return {
            "words": sorted(self.splitter.words),
            "rare": sorted(self.splitter.rare),
            "compounds": {key: " ".join(words) for key, words in sorted(self.splitter.compounds.items())},
            "names": sorted(self.names),
            "phrases": sorted(self.phrases),
        }

    @classmethod
    def from_json(cls, lexicon: dict[str, Any]) -> "Normaliser":
        compounds = {key: tuple(words.split()) for key, words in lexicon["compounds"].items()}
        return cls(
            Splitter(lexicon["words"], lexicon["rare"], compounds), lexicon["names"], lexicon["phrases"]
        )


def _may_be_misspelt(word: str) -> bool:
    import wordninja

    # Its list has the usual misspellings of long words, and few real ones lie so close to a genre.
    return len(word) >= _LONG_WORD or wordninja.split(word) != [word]


def _selections(count: int) -> Iterator[tuple[int, ...]]:
    """Sets of positions, the largest first: any in a short text, adjacent ones in a long one."""
    for size in range(min(count, _LONGEST_NAME), 0, -1):
        if count <= _MOST_WORDS_COMBINED:
            yield from combinations(range(count), size)
        else:
            yield from (tuple(range(start, start + size)) for start in range(count - size + 1))
