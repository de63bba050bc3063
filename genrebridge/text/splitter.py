"""Splitting words that were run together: a trie seeded from the pivot, then word frequencies."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any

from genrebridge.text.words import CONJUNCTIONS, GENERIC, Words, bare

# The pivot's words below this length enter the trie as they are; longer ones only if they do not split.
_SHORTEST_SPLIT = 7
_LONGEST_SPLIT = 80
_SHORT_WORD = 2
# A word this short turns up inside others by chance, so it counts only if it is a genre or in several names.
_CHANCE_WORD, _SEVERAL = 3, 3
_JOINTS = CONJUNCTIONS | {"y"}
_END = ""
_ABBREVIATIONS = {"alt": "alternative", "prog": "progressive", "trad": "traditional", "psych": "psychedelic"}


class Splitter:
    """The pivot's `words`, those too `rare` to split at, and the `compounds` that can be written as one.

    >>> splitter = Splitter.seed([("pop",), ("rock", "music"), ("hip", "hop"), ("drum", "bass")])
    >>> [splitter.split(word) for word in ("poprock", "hiphop", "drumnbass", "rockabilly")]
    [('pop', 'rock'), ('hip', 'hop'), ('drum', 'bass'), ('rockabilly',)]
    """

    def __init__(self, words: Iterable[str], rare: Iterable[str], compounds: Mapping[str, Words]) -> None:
        self.words = set(words)
        self.rare = set(rare)
        self.compounds = dict(compounds)

    @classmethod
    def seed(cls, names: Iterable[Words]) -> "Splitter":
        """Learn from the pivot's names, each as its basic words. Their order does not matter."""
        spellings = sorted({each for name in names for each in (name, bare(name))}, key=lambda n: (len(n), n))
        uses = Counter(word for name in spellings for word in name)
        adjacent = Counter(pair for name in spellings for pair in pairwise(name))
        compounds: dict[str, Words] = {}
        for name in spellings:
            # `hiphop` is `hip hop`, but one odd alias must not make `deep` into `dee p`.
            if len(name) > 1 and uses[word := "".join(name)] <= min(
                map(adjacent.__getitem__, pairwise(name))
            ):
                compounds.setdefault(word, name)
        genres = {name[0] for name in spellings if len(name) == 1}
        rare = {w for w in uses if len(w) <= _CHANCE_WORD and uses[w] < _SEVERAL and w not in genres}
        rare |= {word for word in GENERIC if not word.startswith("mus")}  # `popmusic` splits, `brother` not
        words = GENERIC | set(_ABBREVIATIONS.values())
        splitter = cls(words, rare, {key: name for key, name in compounds.items() if key not in words})
        for word in sorted(uses.keys() - words - _ABBREVIATIONS.keys(), key=lambda word: (len(word), word)):
            if word in splitter.compounds:
                continue
            if len(word) >= _SHORTEST_SPLIT and (pieces := splitter._by_trie(word)):
                splitter.compounds[word] = pieces
            else:
                splitter.words.add(word)
                splitter._insert(splitter._trie, word)
        vars(splitter).pop("_trie", None)  # so that it is the trie that a saved lexicon gives
        return splitter

    def split(self, word: str) -> Words:
        """The words that `word` is made of. None of them splits further."""
        if word in self.words:
            return (word,)
        if word in _ABBREVIATIONS:
            return (_ABBREVIATIONS[word],)
        pieces = self.compounds.get(word) or self._other_number(word)
        if not pieces and len(word) <= _LONGEST_SPLIT:
            pieces = self._by_trie(word) or self._by_frequency(word)
        return tuple(part for piece in pieces for part in self.split(piece)) if pieces else (word,)

    @cached_property
    def _trie(self) -> dict[str, Any]:
        trie: dict[str, Any] = {}
        # Words that cannot be pieces by themselves still are inside a name: `lofi`, `doowop`.
        short = (
            key
            for key, name in self.compounds.items()
            if len(name) == 2 and min(map(len, name)) <= _CHANCE_WORD
        )
        for word in (*self.words, *_ABBREVIATIONS, *_JOINTS, *short):
            self._insert(trie, word)
        return trie

    def _insert(self, trie: dict[str, Any], word: str) -> None:
        if word not in self.rare or word in _JOINTS:
            for char in word:
                trie = trie.setdefault(char, {})
            trie[_END] = True

    def _other_number(self, word: str) -> Words:
        """The singular or plural, where the pivot knows only that."""
        others = (word.removesuffix("s"), word + "s") if len(word) > 4 else ()
        return tuple(other for other in others if other in self.words)[:1]

    def _by_trie(self, word: str) -> Words:
        """Take the longest word first, and step back to the next longest where the rest fails."""
        dead_ends: set[tuple[int, bool]] = set()

        def rest(start: int, short_used: bool) -> Words | None:
            if start == len(word):
                return ()
            if (start, short_used) not in dead_ends:
                for end in reversed(list(self._ends(word, start))):
                    piece = word[start:end]
                    if _fits(piece, start == 0, end == len(word), short_used):
                        tail = rest(end, short_used or len(piece) <= _SHORT_WORD)
                        if tail is not None:
                            return tail if piece in _JOINTS else (piece, *tail)
                dead_ends.add((start, short_used))
            return None

        return rest(0, False) or ()

    def _ends(self, word: str, start: int) -> Iterator[int]:
        node = self._trie
        for end in range(start, len(word)):
            if word[end] not in node:
                return
            node = node[word[end]]
            if _END in node:
                yield end + 1

    def _by_frequency(self, word: str) -> Words:
        """The likeliest split into English words, if it passes the checks and holds a word of the pivot."""
        if len(word) < _SHORTEST_SPLIT or not (word.isascii() and word.isalpha()):
            return ()
        import wordninja

        pieces: list[str] = wordninja.split(word)
        short_used = False
        for position, piece in enumerate(pieces):
            if not _fits(piece, position == 0, position == len(pieces) - 1, short_used):
                return ()
            if len(piece) <= _SHORT_WORD and piece not in _JOINTS and not self._is_piece(piece):
                return ()
            short_used |= len(piece) <= _SHORT_WORD
        if not any(len(piece) > _SHORT_WORD and self._is_piece(piece) for piece in pieces):
            return ()
        return tuple(piece for piece in pieces if piece not in _JOINTS)

    def _is_piece(self, piece: str) -> bool:
        return piece not in self.rare and bool(
            piece in self.words or piece in self.compounds or self._other_number(piece)
        )


def _fits(piece: str, first: bool, last: bool, short_used: bool) -> bool:
    """The checks on a split: no single letter, no short suffix, and at most one short word."""
    if first and last:
        return False
    if piece in _JOINTS:
        return not (first or last or short_used)
    return len(piece) > _SHORT_WORD or (len(piece) == _SHORT_WORD and not (last or short_used))
