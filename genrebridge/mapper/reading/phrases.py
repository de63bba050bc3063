"""From a term's words to its parts: as typed, or translated, split or corrected, whichever reads best."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, pairwise, product
from typing import NamedTuple

from genrebridge.mapper.reading.dictionary import Dictionary, Gloss
from genrebridge.mapper.reading.lexicon import LONGEST_PHRASE, Lexicon
from genrebridge.mapper.reading.terms import Change, Part, Role
from genrebridge.text.english import is_english, is_everyday
from genrebridge.text.spelling import is_unspaced, script
from genrebridge.text.splitter import pieces
from genrebridge.text.words import AND, Words, basic_words, spelled_in

_MOST_VERSIONS = 24
_SHORTEST_SLIP = 3  # letters, in a word that completes a name
_SHORTEST_GUESS = 5  # in a word that stands alone
_LONG_WORD = 8  # few words this long lie near another by chance
_PLAIN_WORD = 7  # a shorter one is guessed to be only one of the commonest genres
_SHORTEST_COINAGE = 3  # before a known ending
_REMEMBERED = 1 << 16
_EVERYDAY = Role.DESCRIPTOR | Role.SETTING | Role.SUBJECT  # a slip may give such a word: drum and base
_SOUNDED = Change.TRANSLATED | Change.SOUNDED
_GUESSES = Change.INFLECTED | Change.CORRECTED | Change.SOUNDED | Change.COINED


class Version(NamedTuple):
    """Some words in English."""

    words: Words
    changes: int = 0
    head_first: bool = False


class Parsed(NamedTuple):
    parts: tuple[Part, ...]
    changes: int = 0
    head_first: bool = False


class Phrases:
    """A whole name beats its parts, and a known word beats an unknown one. Ties go to the text as typed."""

    def __init__(self, lexicon: Lexicon, dictionary: Dictionary) -> None:
        self._lexicon, self._dictionary = lexicon, dictionary
        self.part = lru_cache(_REMEMBERED)(lexicon.part)
        self._phrase = lru_cache(_REMEMBERED)(self._phrase_of)
        self._meanings = lru_cache(_REMEMBERED)(self._meanings_of)
        self._guesses = lru_cache(_REMEMBERED)(self._guesses_at)
        self._slips = lru_cache(_REMEMBERED)(lambda word, slips: lexicon.near.within(word, slips))

    def parse(self, words: Words, text: str, *, is_foreign: bool = False) -> Parsed:
        """The parts of `words`, which are those of `text`. `is_foreign` if that is known not to be English."""
        whole = self._phrase(words)
        if whole and (whole.genre or not is_foreign):
            return Parsed((whole,))
        is_foreign = is_foreign or not text.isascii()
        if not is_foreign and self._is_english(words):
            best, choices = Parsed(self.parts(words)), None
        else:
            best = self._best(choices := self._translations(words, is_foreign))
        if all(part.roles & ~_EVERYDAY for part in best.parts):
            return best
        choices = choices or [self._meanings(word, False) for word in words]
        if not text.isascii() and len(words) > 1 and any(not part.roles for part in best.parts):
            for loan in _versions(self._dictionary.by_sound("".join(basic_words(text))), _SOUNDED):
                if self._lexicon.genre(loan.words):
                    return self._parsed([loan])
        has_genre = any(part.genre for part in best.parts)
        unknown = {part.text for part in best.parts if not part.roles}
        guessed = [list(versions) for versions in choices]
        read = [versions[0] if self._is_known(versions[0]) else versions[-1] for versions in choices]
        for place, versions in enumerate(guessed):
            if len(word := versions[0].words) == 1 and not versions[0].changes:
                versions += self._completions(read, place)
                if word[0] in unknown:
                    guesses = self._guesses(word[0], spelled_in(text, word[0]), has_genre)
                    versions += (guess for guess in guesses if self._is_likely(word[0], guess))
        return self._best(guessed) if guessed != choices else best

    def parts(self, words: Words) -> tuple[Part, ...]:
        """The longest phrases first, and of those the last, where English has its head."""
        phrase, count = self._phrase, len(words)
        for start, end in _runs(count):
            if (part := phrase(words[start:end])) and AND not in (words[start], words[end - 1]):
                return (
                    *(self.parts(words[:start]) if start else ()),
                    part,
                    *(self.parts(words[end:]) if end < count else ()),
                )
        return tuple([phrase((word,)) or Part(word) for word in words])

    def _phrase_of(self, words: Words) -> Part | None:
        return self.part(words) if len(words) == 1 or self._lexicon.may_be_phrase(words) else None

    def _best(self, choices: Sequence[Sequence[Version]]) -> Parsed:
        versions = map(self._parsed, islice(product(*choices), _MOST_VERSIONS))
        return min(versions, key=_cost)

    def _parsed(self, versions: Sequence[Version]) -> Parsed:
        words: Words = ()
        changes, head_first = 0, False
        for before, version in pairwise([Version(()), *versions]):
            # A word and the translation of its neighbour may say the same: rock, alternative rock.
            said = before.words if before.changes or version.changes else ()
            words += tuple(word for word in version.words if word == AND or word not in said)
            changes |= version.changes
            head_first |= version.head_first
        return Parsed(self.parts(words), changes, head_first)

    def _is_english(self, words: Words) -> bool:
        """A quick check that `_translations` would find nothing."""
        meanings, has = self._meanings, self._dictionary.has
        for word in words:
            if word == AND or len(meanings(word, False)) > 1:
                return False
        return not any(has("".join(words[start:end])) for start, end in _runs(len(words)))

    def _translations(self, words: Words, is_foreign: bool) -> list[list[Version]]:
        """For each word, or phrase of another language, the versions that the dictionary is sure of."""
        dictionary, choices, start = self._dictionary, list[list[Version]](), 0
        while start < len(words):
            for end in range(min(len(words), start + LONGEST_PHRASE), start + 1, -1):
                phrase = words[start:end]
                key = self._key(
                    tuple(word for word in phrase if word != AND) if AND in phrase else phrase, is_foreign
                )
                if dictionary.has(key) and not (self._is_list(phrase) or self.part(phrase)):
                    choices.append(_versions(dictionary.exactly(key), Change.TRANSLATED))
                    start, is_foreign = end, True
                    break
            else:
                choices.append(self._meanings(words[start], is_foreign))
                is_foreign = is_foreign or len(choices[-1]) > 1
                start += 1
        if is_foreign and len(words) > 1:  # now the false friends before the first foreign word count too
            return [self._meanings(c[0].words[0], True) if not c[0].changes else c for c in choices]
        return choices

    def _key(self, words: Words, is_foreign: bool) -> str:
        """The words run together. Thesauri write plurals, of a phrase's first word or of all: `marches funèbres`."""
        key = "".join(words)
        if not (is_foreign and words) or self._dictionary.has(key):
            return key
        bare = [word[:-1] if word[-1] in "sx" else word for word in words]
        return next(filter(self._dictionary.has, (bare[0] + "".join(words[1:]), "".join(bare))), key)

    def _is_list(self, words: Words) -> bool:
        return AND in (words[0], words[-1]) or (AND in words and all(self.part((word,)) for word in words))

    def _meanings_of(self, word: str, is_foreign: bool) -> list[Version]:
        typed, dictionary = [Version((word,))], self._dictionary
        known = self.part((word,))
        if word == AND or (known and (known.genre or not is_foreign)):
            return typed
        key = self._key((word,), is_foreign and not known)
        if dictionary.has(key) and (is_foreign or not dictionary.is_false_friend(word)):
            return typed + _versions(dictionary.exactly(key), Change.TRANSLATED)
        return typed if known else typed + self._compound(word)

    def _compound(self, word: str) -> list[Version]:
        """A word that is all known pieces and ends in a head. An English word is never cut up."""
        alphabetic = not is_unspaced(word)
        found = (
            pieces(word, self._is_piece, alphabetic=alphabetic)
            if len(word) > alphabetic * _SHORTEST_GUESS
            else ()
        )
        if not found or (word.isascii() and is_english(word) and not self._is_compound_name(found)):
            return []
        choices = [
            [Version((piece,))] * self._lexicon.knows(piece)
            + _versions(self._dictionary.exactly(piece), Change.TRANSLATED)
            for piece in found
        ]
        parsed = self._best(choices)
        last = next((part for part in reversed(parsed.parts) if not part.roles & Role.FILLER), None)
        if alphabetic and not (last and self._is_head(last, parsed)):
            return []
        words = tuple(word for part in parsed.parts for word in part.text.split())
        return [Version(words, parsed.changes | Change.SPLIT)]

    def _is_known(self, version: Version) -> bool:
        return all(map(self._lexicon.knows, version.words))

    def _is_piece(self, piece: str) -> bool:
        roles = self._lexicon.keys.get(piece)
        if roles is None:
            return self._dictionary.has(piece)
        return len(piece) > _SHORTEST_SLIP or bool(roles & (Role.GENRE | Role.MANNER | Role.PLACE))

    def _is_compound_name(self, found: Words) -> bool:
        """Whether a word that English texts use is foreign, and a genre with a filler: `popmusik`."""
        return len(found) == 2 and bool(self._lexicon.genre(found[:1])) and found[1] in self._lexicon.fillers

    def _is_head(self, part: Part, parsed: Parsed) -> bool:
        if len(parsed.parts) == 1 or parsed.parts[-1].roles & Role.FILLER:
            return bool(part.genre)
        return bool(part.genre) and part.text.rpartition(" ")[2] in self._lexicon.productive

    def _completions(self, read: Sequence[Version], place: int) -> Iterator[Version]:
        """The words, one slip from this one or sounding like it, that make a name with its neighbours."""
        word = read[place].words[0]
        known = self.part((word,))
        if len(read) == 1 or read[place].changes or len(word) < _SHORTEST_SLIP or word == AND:
            return
        if known and known.roles & ~_EVERYDAY:
            return
        genres = self._lexicon.genres
        near = [Version((other,), Change.CORRECTED) for other in self._slips(word, 1)]
        near = near if word.isascii() else _versions(self._dictionary.by_sound(word, loosely=True), _SOUNDED)
        plain = ["".join(each for each in version.words if each != AND) for version in read] if near else []
        around = [
            ("".join(plain[start:place]), "".join(plain[place + 1 : end]))
            for start in range(max(place - 3, 0), place + 1)
            for end in range(place + 1, min(place + 4, len(plain)) + 1)
        ]
        for version in near:
            if any(
                (before or after) and before + version.words[0] + after in genres for before, after in around
            ):
                yield version

    def _guesses_at(self, word: str, spelled: str, has_genre: bool) -> list[Version]:
        """What an unknown word may be. Beside a genre, only a long or foreign word is worth a guess."""
        is_plain = word.isascii() and spelled.isascii()
        if is_plain and (not word.isalpha() or len(word) < _SHORTEST_GUESS - (not has_genre)):
            return []
        if is_plain and (is_everyday(word) or (is_english(word) and len(word) < _LONG_WORD)):
            return []
        dictionary, found = self._dictionary, []
        if is_plain and len(word) >= _SHORTEST_GUESS + has_genre:
            slips = (self.part((other,)) for other in self._slips(word, 1))
            wanted = Role.MANNER if has_genre and len(word) < _LONG_WORD else Role.MANNER | Role.GENRE
            found = [
                Version((part.text,), Change.CORRECTED) for part in slips if part and part.roles & wanted
            ]
        if is_plain and is_english(word):
            return found
        found += _versions(dictionary.by_stem(spelled), Change.TRANSLATED | Change.INFLECTED)
        found = found or self._coinage(word, has_genre)
        if not found and not (has_genre and is_plain and len(word) < _LONG_WORD):
            found = self._sounded(word)
        return found[:_MOST_VERSIONS]

    def _is_likely(self, word: str, guess: Version) -> bool:
        """Whether a guess may stand: among thousands of rare names, one is near any short word."""
        part = self.part(guess.words)
        is_common = not part or part.roles & ~Role.GENRE or guess.words[-1] in self._lexicon.productive
        return (
            bool(is_common and not (part and part.roles & Role.HINT and not part.genre))
            or len(word) >= _PLAIN_WORD
            or is_unspaced(word)
        )

    def _sounded(self, word: str) -> list[Version]:
        dictionary = self._dictionary
        found = _versions(dictionary.by_sound(word) or dictionary.by_spelling(word), _SOUNDED)
        return [version for version in found if len(version.words) > 1 or self.part(version.words)]

    def _coinage(self, word: str, has_genre: bool) -> list[Version]:
        """A new word with a family's ending (`blorpcore`), or in a script without spaces, with a known start or end."""
        if not is_unspaced(word):
            cuts = range(_SHORTEST_COINAGE, len(word) - 1) if not has_genre else ()
            cut = next((cut for cut in cuts if self._lexicon.roles(word[cut:]) & Role.ENDING), None)
            return [Version((word[:cut], word[cut:]), Change.COINED)] if cut else []
        if whole := self._sounded(word):
            return whole
        for size in range(len(word) - 1, 1, -1):
            for known, rest, is_last in (
                (word[-size:], word[:-size], True),
                (word[:size], word[size:], False),
            ):
                if glosses := _versions(self._dictionary.exactly(known), Change.TRANSLATED):
                    others = [
                        *self._meanings(rest, True)[1:],
                        *self._sounded(rest),
                    ]
                    if is_last and (
                        script(known) == "CJK" or glosses[0].words[-1] in self._lexicon.productive
                    ):
                        others.append(Version((rest,), Change.COINED))
                    pairs = product(others, glosses) if is_last else product(glosses, others)
                    if others:
                        return [
                            Version(one.words + two.words, one.changes | two.changes) for one, two in pairs
                        ]
        return []


@cache
def _runs(count: int) -> list[tuple[int, int]]:
    """Where each run of two words or more starts and ends: the longest first, and of those the last."""
    sizes = range(min(count, LONGEST_PHRASE), 1, -1)
    return [(start, start + size) for size in sizes for start in range(count - size, -1, -1)]


def _versions(glosses: Sequence[Gloss], changes: int) -> list[Version]:
    return [Version(tuple(english.split()), changes, head_first) for english, head_first in glosses]


def _cost(parsed: Parsed) -> tuple[int, bool, int, bool, bool]:
    """Unknown words count most, then having no genre, the number of parts, and guesses."""
    unknown = said = roles = 0
    for part in parsed.parts:
        unknown += not part.roles
        said += not part.roles & Role.FILLER
        roles |= part.roles
    unknown -= bool(parsed.changes & Change.COINED)
    return unknown, not roles & Role.GENRE, said, bool(parsed.changes & _GUESSES), bool(parsed.changes)
