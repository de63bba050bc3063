"""Splitting words that were run together: at known words, the longest first, and then by word frequencies."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Set
from functools import cached_property
from itertools import pairwise

from genrebridge.text.english import english_pieces
from genrebridge.text.words import JOINTS, Words, singular

# The pivot's words below this length stay as they are; longer ones only if they do not split.
_SHORTEST_SPLIT = 7
_LONGEST_SPLIT = 80
_LONGEST_PIECE = 24
_SHORT_WORD = 2
# A word this short turns up inside others by chance, so it counts only if it is a genre or in several names.
_CHANCE_WORD, _SEVERAL = 3, 3


def pieces(word: str, is_piece: Callable[[str], bool], *, alphabetic: bool = True) -> Words:
    """Two or more pieces that make up the word. The longest comes first, unless the rest then fails.

    In an `alphabetic` script, short pieces are checked: see `_fits`.

    >>> pieces("drumnbass", {"drum", "drums", "bass"}.__contains__)
    ('drum', 'bass')
    """
    dead_ends: set[tuple[int, bool]] = set()

    def rest(start: int, short_used: bool) -> Words | None:
        if start == len(word):
            return ()
        if (start, short_used) not in dead_ends:
            for end in range(min(len(word) - (start == 0), start + _LONGEST_PIECE), start, -1):
                piece = word[start:end]
                if (is_piece(piece) or piece in JOINTS) and (
                    not alphabetic or _fits(piece, start == 0, end == len(word), short_used)
                ):
                    tail = rest(end, short_used or len(piece) <= _SHORT_WORD)
                    if tail is not None:
                        return tail if piece in JOINTS else (piece, *tail)
            dead_ends.add((start, short_used))
        return None

    return (rest(0, False) or ()) if len(word) <= _LONGEST_SPLIT else ()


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
    def seed(cls, names: Iterable[Words], fillers: Set[str] = frozenset()) -> "Splitter":
        """Learn from the pivot's names, each as its basic words. Their order does not matter."""
        bare = ((name, tuple(word for word in name if word not in fillers)) for name in names)
        spellings = sorted({name for both in bare for name in both}, key=lambda name: (len(name), name))
        uses = Counter(word for name in spellings for word in name)
        adjacent = Counter(pair for name in spellings for pair in pairwise(name))
        compounds: dict[str, Words] = {}
        for name in spellings:
            # `hiphop` is `hip hop`, but one odd alias must not make `deep` into `dee p`.
            word = "".join(name)
            if len(name) > 1 and uses[word] <= min(map(adjacent.__getitem__, pairwise(name))):
                compounds.setdefault(word, name)
        genres = {name[0] for name in spellings if len(name) == 1}
        rare = {w for w in uses if len(w) <= _CHANCE_WORD and uses[w] < _SEVERAL and w not in genres}
        splitter = cls((), rare | {word for word in fillers if len(word) <= _CHANCE_WORD}, compounds)
        for word in sorted(uses.keys() - compounds.keys(), key=lambda word: (len(word), word)):
            if len(word) >= _SHORTEST_SPLIT and (found := pieces(word, splitter._is_piece)):
                splitter.compounds[word] = found
            else:
                splitter.words.add(word)
        return splitter

    def split(self, word: str, *, guess: bool = True) -> Words:
        """The words that `word` is made of; with no `guess`, only if the pivot has it. None splits further."""
        if word in self.words:
            return (word,)
        found = self.compounds.get(word) or self._other_number(word)
        if not found and guess:
            found = pieces(word, self._is_piece) or self._by_frequency(word)
        return tuple(part for piece in found for part in self.split(piece)) if found else (word,)

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        return {singular(word): word for word in sorted(self.words, reverse=True)}

    def _other_number(self, word: str) -> Words:
        """The singular or plural, where the pivot knows only that."""
        other = self._by_stem.get(singular(word)) if len(word) > 4 else None
        return (other,) if other else ()

    def _is_piece(self, piece: str) -> bool:
        if piece in self.words:
            return piece not in self.rare
        # Words that cannot be pieces by themselves still are inside a name: `lofi`, `doowop`.
        name = self.compounds.get(piece, ())
        return len(name) == 2 and min(map(len, name)) <= _CHANCE_WORD

    def _by_frequency(self, word: str) -> Words:
        """The likeliest split into English words, if it passes the checks and holds a word of the pivot."""
        if not (_SHORTEST_SPLIT <= len(word) <= _LONGEST_SPLIT and word.isascii() and word.isalpha()):
            return ()
        likely = {
            piece for piece in english_pieces(word) if len(piece) > _SHORT_WORD or self._is_piece(piece)
        }
        found = pieces(word, likely.__contains__)
        known = (self._is_piece(each) or each in self.compounds or self._other_number(each) for each in found)
        return found if any(known) else ()


def _fits(piece: str, first: bool, last: bool, short_used: bool) -> bool:
    """The checks on a split: no single letter, no short suffix, and at most one short word."""
    if piece in JOINTS:
        return not (first or last or short_used)
    return len(piece) > _SHORT_WORD or (len(piece) == _SHORT_WORD and not (last or short_used))
