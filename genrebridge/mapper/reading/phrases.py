"""From a term's words to its parts: as typed, or translated, split or corrected, whichever reads best."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice, pairwise, product
from typing import NamedTuple

from genrebridge.mapper.reading.dictionary import Dictionary
from genrebridge.mapper.reading.guesses import EVERYDAY, MOST_VERSIONS, Guesser, Version, versions_of
from genrebridge.mapper.reading.lexicon import LONGEST_PHRASE, Lexicon
from genrebridge.mapper.reading.terms import Change, Part, Role
from genrebridge.text.english import is_english, is_everyday
from genrebridge.text.spelling import is_unspaced
from genrebridge.text.splitter import pieces
from genrebridge.text.words import AND, Words, singular, spelled_in

_SHORTEST_PIECE = 3  # a piece no longer than this is a genre, a manner or a place
_SHORTEST_COMPOUND = 6
_LONG_NAME = 8  # letters; such a name does not end another word by chance
_OF_MUSIC = Role.GENRE | Role.MANNER | Role.PLACE | Role.SETTING | Role.HINT | Role.HOLDER
_REMEMBERED = 1 << 14


class Parsed(NamedTuple):
    parts: tuple[Part, ...]
    changes: int = 0
    head_first: bool = False


class Phrases:
    """A whole name beats its parts, and a known word beats an unknown one. Ties go to the text as typed."""

    def __init__(self, lexicon: Lexicon, dictionary: Dictionary) -> None:
        self._lexicon, self._dictionary = lexicon, dictionary
        # A plural may be a name of its own: `beats`.
        plurals = {f"{word}s" for word in lexicon.homonyms if f"{word}s" not in lexicon.genres}
        self._homonyms = plurals.union(lexicon.homonyms)
        self.part = lru_cache(_REMEMBERED)(self._part_of)
        self._phrase = lru_cache(_REMEMBERED)(self._phrase_of)
        self._meanings = lru_cache(_REMEMBERED)(self._meanings_of)
        self._is_place = lru_cache(_REMEMBERED)(self._names_a_place)
        self._guesser = Guesser(lexicon, dictionary, self.part, self._meanings)

    def parse(self, words: Words, text: str, *, is_foreign: bool = False) -> Parsed:
        """The parts of `words`, which are those of `text`. `is_foreign` if that is known not to be English."""
        parsed = self._read(words, text, is_foreign)
        if len(parts := parsed.parts) == 1 or self._homonyms.isdisjoint([part.text for part in parts]):
            return parsed
        return parsed._replace(parts=tuple(self._in_context(part, parts) for part in parts))

    def _in_context(self, part: Part, parts: Sequence[Part]) -> Part:
        """A homonym among ordinary words is one of them: `fear of death`, but `Swedish death`.

        One that is a mood too is the mood beside any word: `Hindi romantic`.
        """
        if part.text not in self._homonyms:
            return part
        others = [each for each in parts if each is not part and not each.roles & Role.FILLER]
        is_ordinary = bool(others) if part.roles & Role.DESCRIPTOR else any(map(_is_ordinary, others))
        return part._replace(roles=part.roles & ~Role.GENRE, genre="") if is_ordinary else part

    def _read(self, words: Words, text: str, is_foreign: bool) -> Parsed:
        whole = self._phrase(words)
        if whole and (whole.genre or not is_foreign):
            return Parsed((whole,))
        if not text.isascii():
            words, is_foreign = self._dictionary.as_spelled(words, text), True
        if not is_foreign and self._is_english(words):
            best, choices = Parsed(self.parts(words)), None
        else:
            best = self._best(choices := self._translations(words, is_foreign))
        is_several = bool(best.changes) and sum(not part.roles & Role.FILLER for part in best.parts) > 1
        if not is_several and all(part.roles & ~EVERYDAY for part in best.parts):
            return best
        choices = choices or [self._meanings(word, False) for word in words]
        if is_foreign and sum(not part.roles for part in best.parts) > 1:
            fillers = self._lexicon.fillers
            said = (word for word in words if self._meanings(word, True)[-1].words[0] not in fillers)
            if name := self._guesser.borrowed_name("".join(said)):
                return self._parsed(name)
        has_genre = any(part.genre for part in best.parts)
        unknown = {part.text for part in best.parts if not part.roles}
        guessed = [list(versions) for versions in choices]
        read = [versions[0] if self._is_known(versions[0]) else versions[-1] for versions in choices]
        for place, versions in enumerate(guessed):
            if len(word := versions[0].words) == 1 and not versions[0].changes:
                versions += self._guesser.completions(word[0], read, place, has_genre)
                if word[0] in unknown:
                    versions += self._guesser.without_filler(word[0], read[:place])
                    versions += self._guesser.guesses(word[0], spelled_in(text, word[0]), has_genre)
        return self._best(guessed) if guessed != choices else best

    def parts(self, words: Words) -> tuple[Part, ...]:
        """The longest phrases first, and of those the last, where English has its head."""
        phrase, count = self._phrase, len(words)
        for start, end in _runs(count):
            if (part := phrase(words[start:end])) and AND not in (words[start], words[end - 1]):
                if start and self._yields_to_a_place(words, start, end):
                    continue
                return (
                    *(self.parts(words[:start]) if start else ()),
                    part,
                    *(self.parts(words[end:]) if end < count else ()),
                )
        return tuple([phrase((word,)) or Part(word) for word in words])

    def _yields_to_a_place(self, words: Words, start: int, end: int) -> bool:
        """Whether a place has the better claim to a word: `garage (rock mexicano)`, `Basque (Country folk)`."""
        if self._is_place(words[end - 1]) and self._lexicon.genre(words[start - 1 : end - 1]):
            return True
        before = self._phrase(words[start - 1 : start + 1])
        return bool(before and before.place) and not self._is_place(words[start])

    def _names_a_place(self, word: str) -> bool:
        meanings = (self._phrase(version.words) for version in self._meanings(word, True))
        return any(part and part.place for part in meanings)

    def _part_of(self, words: Words) -> Part | None:
        """The lexicon's phrase. A foreign plural with a label of its own is not its singular: `villancicos`."""
        if not (part := self._lexicon.part(words)) or not part.genre:
            return part
        is_plural = (key := "".join(words)) not in self._lexicon.genres and singular(key) != key
        return None if is_plural and self._dictionary.has(key) and not is_english(words[-1]) else part

    def _phrase_of(self, words: Words) -> Part | None:
        return self._part_of(words) if len(words) == 1 or self._lexicon.may_be_phrase(words) else None

    def _best(self, choices: Sequence[Sequence[Version]]) -> Parsed:
        versions = map(self._parsed, islice(product(*choices), MOST_VERSIONS))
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
                if dictionary.has(key) and not self._is_read_as_typed(phrase, is_foreign):
                    choices.append(versions_of(dictionary.exactly(key), Change.TRANSLATED))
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
        """The words run together. Thesauri write plurals, of a phrase's first word or of all: `marches funèbres`.

        Three words are no foreign phrase by chance, so they need no other sign of being foreign.
        """
        key = "".join(words)
        if not (words and (is_foreign or words[2:])) or self._dictionary.has(key):
            return key
        bare = [word[:-1] if word[-1] in "sx" else word for word in words]
        return next(filter(self._dictionary.has, (bare[0] + "".join(words[1:]), "".join(bare))), key)

    def _is_read_as_typed(self, words: Words, is_foreign: bool) -> bool:
        """Whether words that spell a foreign phrase are a known one, a list, or plain English: `drum solo`."""
        if AND in (words[0], words[-1]) or self.part(words):
            return True
        are_known = all(self.part((word,)) for word in words)
        return are_known and (AND in words or (not is_foreign and all(map(is_everyday, words))))

    def _meanings_of(self, word: str, is_foreign: bool) -> list[Version]:
        typed, dictionary = [Version((word,))], self._dictionary
        known = self.part((word,))
        if word == AND or (known and (known.genre or not is_foreign)):
            return typed
        key = self._key((word,), is_foreign and not known)
        if dictionary.has(key) and (is_foreign or not dictionary.is_false_friend(word)):
            return typed + versions_of(dictionary.exactly(key), Change.TRANSLATED)
        return typed if known else typed + self._compound(word)

    def _compound(self, word: str) -> list[Version]:
        """A word that is all known pieces and has a head. An English word is never cut up."""
        alphabetic = not is_unspaced(word)
        found = (
            pieces(word, self._is_piece, alphabetic=alphabetic)
            if len(word) >= alphabetic * _SHORTEST_COMPOUND
            else ()
        )
        if not found or (word.isascii() and is_english(word) and not self._is_compound_name(found)):
            return []
        choices = [
            [Version((piece,))] * self._lexicon.knows(piece)
            + versions_of(self._dictionary.exactly(piece), Change.TRANSLATED)
            for piece in found
        ]
        parsed = self._best(choices)
        last = next(filter(_says_what, reversed(parsed.parts)), None)
        if alphabetic and not ((last and self._is_head(last, parsed)) or self._is_about_a_head(parsed)):
            return []
        words = tuple(word for part in parsed.parts for word in part.text.split())
        whole = self._guesser.borrowed_name(word) if sum(map(_says_what, parsed.parts)) > 1 else []
        return [*whole, Version(words, parsed.changes | Change.SPLIT)]

    def _is_known(self, version: Version) -> bool:
        return all(map(self._lexicon.knows, version.words))

    def _is_piece(self, piece: str) -> bool:
        roles = self._lexicon.keys.get(piece)
        if roles is None:
            return self._dictionary.has(piece)
        return len(piece) > _SHORTEST_PIECE or bool(roles & (Role.GENRE | Role.MANNER | Role.PLACE))

    def _is_compound_name(self, found: Words) -> bool:
        """Whether a word that English texts use is foreign, and a genre with a filler: `popmusik`."""
        return len(found) == 2 and bool(self._lexicon.genre(found[:1])) and found[1] in self._lexicon.fillers

    def _is_head(self, part: Part, parsed: Parsed) -> bool:
        if len(parsed.parts) == 1 or parsed.parts[-1].roles & Role.FILLER:
            return bool(part.genre)
        return self._is_no_chance(part)

    def _is_no_chance(self, part: Part) -> bool:
        """Whether a piece names a common genre, or is a name too long to lie in a word by chance."""
        is_productive = part.text.rpartition(" ")[2] in self._lexicon.productive
        return bool(part.genre) and (is_productive or len(part.text) >= _LONG_NAME)

    def _is_about_a_head(self, parsed: Parsed) -> bool:
        """Whether English words about music follow a genre: `retrorockrevival`."""
        is_of_music = not parsed.changes and all(
            each.roles and not _is_ordinary(each) for each in parsed.parts
        )
        return is_of_music and any(map(self._is_no_chance, parsed.parts))


def _is_ordinary(part: Part) -> bool:
    """Whether it is an everyday word that says nothing of how music sounds, who plays it or where it is from."""
    if not part.roles:
        return is_everyday(part.text)
    return bool(part.roles & (Role.DESCRIPTOR | Role.SUBJECT)) and not part.roles & _OF_MUSIC


def _says_what(part: Part) -> bool:
    """Whether a compound's piece says which music it is, unlike the ends of `Rockmusik` and `Jazzkonzert`."""
    return not part.roles & Role.FILLER and bool(
        part.genre or not part.roles & (Role.HOLDER | Role.QUALIFIER)
    )


@cache
def _runs(count: int) -> list[tuple[int, int]]:
    """Where each run of two words or more starts and ends: the longest first, and of those the last."""
    sizes = range(min(count, LONGEST_PHRASE), 1, -1)
    return [(start, start + size) for size in sizes for start in range(count - size, -1, -1)]


def _cost(parsed: Parsed) -> tuple[int, bool, int, bool, bool, int]:
    """Unknown words count most, then having no genre, the number of parts, and guesses.

    Of two translations, the one that names no second genre wins: `Jazzkonzert` is a concert, and no concerto.
    """
    unknown = said = genres = 0
    for part in parsed.parts:
        unknown += not part.roles
        said += not part.roles & Role.FILLER
        genres += bool(part.roles & Role.GENRE)
    unknown -= bool(parsed.changes & Change.COINED)
    is_guess = bool(parsed.changes & Change.GUESSED)
    return unknown, not genres, said, is_guess, bool(parsed.changes), 0 if is_guess else genres
