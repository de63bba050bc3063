"""What a word that the lexicon and the dictionary lack may be: a slip, an inflection, a loan or a coinage."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from genrebridge.mapper.reading.dictionary import Dictionary, Gloss
from genrebridge.mapper.reading.lexicon import Lexicon
from genrebridge.mapper.reading.terms import Change, Part, Role
from genrebridge.text.english import is_english, is_everyday
from genrebridge.text.sounds import Loanwords
from genrebridge.text.spelling import is_unspaced, script
from genrebridge.text.words import AND, Words

MOST_VERSIONS = 24
_SHORTEST_SLIP = 3  # letters, in a word that completes a name
_SHORTEST_GUESS = 5  # in a word that stands alone
_LONG_WORD = 8  # few words this long lie near another by chance
_PLAIN_WORD = 7  # a shorter one is guessed to be only one of the commonest genres
_NAMES_OF_AN_ENDING = 60
_SHORTEST_COINAGE = 3  # before a known ending
_SHORTEST_FILLER = 4  # at the end of a word
# The evidence that a loanword needs, in all and for each letter.
LOAN, COMMON_LOAN, _LOAN_IN_A_NAME = (9, 1.2), (6, 1.4), (3, 0.8)
_REMEMBERED = 1 << 14
EVERYDAY = Role.DESCRIPTOR | Role.SETTING | Role.SUBJECT  # a slip may give such a word: drum and base
_SOUNDED = Change.TRANSLATED | Change.SOUNDED


class Version(NamedTuple):
    """Some words in English."""

    words: Words
    changes: int = 0
    head_first: bool = False


def versions_of(glosses: Sequence[Gloss], changes: int) -> list[Version]:
    return [Version(tuple(english.split()), changes, head_first) for english, head_first in glosses]


class Guesser:
    """`part` looks a phrase up in the lexicon, and `meanings` a word, foreign or not, in the dictionary."""

    def __init__(
        self,
        lexicon: Lexicon,
        dictionary: Dictionary,
        part: Callable[[Words], Part | None],
        meanings: Callable[[str, bool], list[Version]],
    ) -> None:
        self._lexicon, self._dictionary, self._part, self._meanings = lexicon, dictionary, part, meanings
        self.guesses = lru_cache(_REMEMBERED)(self._likely)
        self._between = lru_cache(_REMEMBERED)(self._words_between)
        self._slips = lru_cache(_REMEMBERED)(lambda word, slips: lexicon.near.within(word, slips))

    def completions(
        self, word: str, read: Sequence[Version], place: int, has_genre: bool
    ) -> Iterator[Version]:
        """The words, one slip from this one or sounding like it, that make a name with its neighbours.

        Beside a genre, an everyday word is a slip only for a name that others are built on.
        """
        known = self._part((word,))
        if len(read) == 1 or word == AND or (known and known.roles & ~EVERYDAY) or word.isdecimal():
            return
        is_plain = word.isascii()
        if is_plain and (read[place].changes or len(word) < _SHORTEST_SLIP):
            return
        slips = self._slips(word, 1) if is_plain else ()
        may_be_loan = not is_plain or (any(each.changes for each in read) and not (known or is_english(word)))
        if not (slips or may_be_loan):
            return
        plain = ["".join(each for each in version.words if each != AND) for version in read]
        around = [
            ("".join(plain[start:place]), "".join(plain[place + 1 : end]))
            for start in range(max(place - 3, 0), place + 1)
            for end in range(place + 1, min(place + 4, len(plain)) + 1)
        ][::-1]
        genres, around = self._lexicon.genres, [each for each in around if any(each)]
        names = [
            (slip, name) for slip in slips for one, two in around if (name := one + slip + two) in genres
        ]
        if names and has_genre and is_everyday(word):  # `blank metal` is a slip, and `mild jazz` is none
            names = [(slip, name) for slip, name in names if self._lexicon.between("", name)]
        meant = list(dict.fromkeys(slip for slip, _ in names))
        yield from (Version((slip,), Change.CORRECTED) for slip in meant)
        for before, after in around if may_be_loan and not meant else ():
            if loan := self._between(before, after).best(word, *_LOAN_IN_A_NAME):
                yield Version((loan,), Change.CORRECTED if is_plain else _SOUNDED)

    def without_filler(self, word: str, before: Sequence[Version]) -> Iterator[Version]:
        """The end of a name that a filler is joined to: `hop` in `hip-hopmusik`."""
        plain = [each for version in before[-3:] for each in version.words if each != AND]
        starts = ["".join(plain[at:]) for at in range(len(plain))]
        lexicon = self._lexicon
        for cut in range(1, len(word) - _SHORTEST_FILLER + 1):
            if any(start + word[:cut] in lexicon.genres for start in starts):
                endings = self._meanings(word[cut:], True)
                if any(lexicon.fillers.issuperset(each.words) for each in endings):
                    yield Version((word[:cut],), Change.SPLIT)

    def borrowed_name(self, word: str) -> list[Version]:
        """The name of a genre that a word with foreign letters sounds like, if any."""
        loan = "" if word.isascii() else self._loan(word)
        return [Version((loan,), _SOUNDED)] if loan in self._lexicon.genres else []

    def _words_between(self, before: str, after: str) -> Loanwords:
        return self._dictionary.loanwords(self._lexicon.between(before, after))

    def _loan(self, word: str) -> str:
        """The English that a word sounds like. One of the commonest genres needs less evidence."""
        found = self._dictionary.loanwords().best(word, *LOAN)
        return found or self._common_loans.best(word, *COMMON_LOAN) or ""

    @cached_property
    def _common_loans(self) -> Loanwords:
        return self._dictionary.loanwords(self._lexicon.heads)

    def _likely(self, word: str, spelled: str, has_genre: bool) -> list[Version]:
        return [guess for guess in self._guesses_at(word, spelled, has_genre) if self._is_likely(word, guess)]

    def _guesses_at(self, word: str, spelled: str, has_genre: bool) -> list[Version]:
        """What an unknown word may be. Beside a genre, only a long or foreign word is worth a guess."""
        is_plain = word.isascii() and spelled.isascii()
        if is_plain and (not word.isalpha() or len(word) < _SHORTEST_GUESS - (not has_genre)):
            return []
        if is_plain and (is_everyday(word) or (is_english(word) and len(word) < _LONG_WORD)):
            return []
        dictionary, found = self._dictionary, []
        if is_plain and len(word) >= _SHORTEST_GUESS + has_genre:
            slips = (self._part((other,)) for other in self._slips(word, 1))
            wanted = Role.MANNER if has_genre and len(word) < _LONG_WORD else Role.MANNER | Role.GENRE
            found = [
                Version((part.text,), Change.CORRECTED) for part in slips if part and part.roles & wanted
            ]
        if is_plain and is_english(word):
            return found
        found += versions_of(dictionary.by_stem(spelled), Change.TRANSLATED | Change.INFLECTED)
        found = found or self._coinage(word, has_genre)
        if not found and not (has_genre and is_plain and len(word) < _LONG_WORD):
            found = self._sounded(word)
        return found[:MOST_VERSIONS]

    def _is_likely(self, word: str, guess: Version) -> bool:
        """Whether a guess may stand: among thousands of rare names, one is near any short word."""
        part = self._part(guess.words)
        is_common = not part or part.roles & ~Role.GENRE or guess.words[-1] in self._lexicon.productive
        return (
            bool(is_common and not (part and part.roles & Role.HINT and not part.genre))
            or len(word) >= _PLAIN_WORD
            or is_unspaced(word)
        )

    def _sounded(self, word: str) -> list[Version]:
        loan = "" if word.isascii() else self._loan(word)
        found = (
            [Version((loan,), _SOUNDED)]
            if loan
            else versions_of(self._dictionary.by_spelling(word), _SOUNDED)
        )
        return [version for version in found if len(version.words) > 1 or self._part(version.words)]

    def _is_ending(self, letters: str) -> bool:
        """Whether people coin names with these letters: `-core`, or a genre that ends very many names."""
        lexicon = self._lexicon
        is_head = letters in lexicon.productive and len(lexicon.between("", letters)) >= _NAMES_OF_AN_ENDING
        return is_head or bool(lexicon.roles(letters) & Role.ENDING)

    def _coinage(self, word: str, has_genre: bool) -> list[Version]:
        """A new word with a family's ending (`blorpcore`), or in a script without spaces, with a known start or end."""
        if not is_unspaced(word):
            cuts = range(_SHORTEST_COINAGE, len(word) - 1) if not has_genre else ()
            cut = next((cut for cut in cuts if self._is_ending(word[cut:])), None)
            return [Version((word[:cut], word[cut:]), Change.COINED)] if cut else []
        if whole := self._sounded(word):
            return whole
        for size in range(len(word) - 1, 1, -1):
            for known, rest, is_last in (
                (word[-size:], word[:-size], True),
                (word[:size], word[size:], False),
            ):
                if glosses := versions_of(self._dictionary.exactly(known), Change.TRANSLATED):
                    others = self._beside(known, glosses[0], rest, is_last)
                    pairs = product(others, glosses) if is_last else product(glosses, others)
                    if others:
                        return [
                            Version(one.words + two.words, one.changes | two.changes) for one, two in pairs
                        ]
        return []

    def _beside(self, known: str, gloss: Version, rest: str, is_last: bool) -> list[Version]:
        """What the rest of an unspaced word may be, whose start or end is known."""
        found = self._meanings(rest, True)[1:]
        if script(known) == "KATAKANA" and set(map(script, rest)) == {"CJK"}:
            return [*found, Version((rest,), Change.SPLIT)]  # a Japanese word of its own, and no loan
        found += self._sounded(rest)
        if is_last and (script(known) == "CJK" or gloss.words[-1] in self._lexicon.productive):
            found.append(Version((rest,), Change.COINED))
        return found
