"""The phrases that the reader knows in English: the pivot's names, and the lexicon's words and places."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import filterfalse

from genrebridge.mapper.reading.terms import Part, Role
from genrebridge.text.english import is_everyday
from genrebridge.text.lists import without_brackets
from genrebridge.text.spelling import NearWords
from genrebridge.text.words import AND, Words, basic_words, form_of, joined_words, singular

LONGEST_PHRASE = 7  # words
CONJUNCTION = Part(AND, Role.FILLER)
_PRODUCTIVE = 4  # a genre that ends this many other names is a head that people coin with
_SHELF_NUMBER = re.compile(r"(?!19\d\d|20\d\d)\d+")  # `02 Jazz`, `781.65 Jazz`; but no year
_REMEMBERED = 1 << 14
_NAMES_NO_GENRE = Role.QUALIFIER | Role.DESCRIPTOR | Role.SUBJECT | Role.CATCH_ALL


@dataclass(eq=False)
class Lexicon:
    """It says which runs of words are phrases, and of which kind. The graph says what they mean.

    Keys are words run together. A genre also has its sorted words, and their singulars, as keys.
    """

    words: dict[str, tuple[str, int]] = field(default_factory=dict)  # the usual spelling, and the roles
    places: dict[str, tuple[str, int]] = field(default_factory=dict)
    homonyms: list[str] = field(default_factory=list)  # names of genres that are more often ordinary words
    genres: dict[str, str] = field(default_factory=dict)  # the name's form
    heads: list[str] = field(default_factory=list)  # the productive ones
    joined: list[str] = field(default_factory=list)  # the forms of names with `and` in them
    name_words: list[str] = field(default_factory=list)  # the words of names of several words

    def add_word(self, label: str, usual: str, roles: int) -> None:
        table = self.places if roles & Role.PLACE else self.words
        if key := "".join(basic_words(label)):
            spelling, known = table.get(key, (" ".join(basic_words(usual)), 0))
            table[key] = spelling, known | roles

    def add_genres(self, names: Iterable[str], whole: Set[str] = frozenset()) -> dict[str, str]:
        """Learn these names, the most important first, after all words. Gives the form of each.

        Those in `whole` keep their fillers.
        """
        spelled = {name: basic_words(without_brackets(name)[0]) or basic_words(name) for name in names}
        bare = {name: self.bare(words) for name, words in spelled.items()}
        endings = Counter(words[-1] for words in set(bare.values()) if len(words) > 1)
        heads = {word for word, count in endings.items() if count >= _PRODUCTIVE}
        forms: dict[str, str] = {}
        for name, words in bare.items():
            # `early music` needs both its words, though `house music` does not.
            if name in whole or (len(words) == 1 and self._has_other_use(words[0], endings[words[0]])):
                words = bare[name] = spelled[name]
            if words:
                form = self.genres.get("".join(words)) or form_of(words)
                if form in self.genres and "".join(words) not in self.genres:  # `jazz rock`, then `rock jazz`
                    form = " ".join(words) if form != " ".join(words) else "".join(words)
                forms[name] = self.genres["".join(words)] = form
                self.genres.setdefault(form_of(words), form)
        for name, form in forms.items():
            for key in ("".join(spelled[name]), *([_stems(bare[name])] if len(bare[name]) > 1 else ())):
                self.genres.setdefault(key, form)
        self.joined = sorted({form for name, form in forms.items() if AND in joined_words(name)})
        self.heads = sorted(heads.intersection(self.genres))
        self.name_words = sorted({word for words in bare.values() if len(words) > 1 for word in words})
        return forms

    def roles(self, word: str) -> int:
        return self.words.get(word, ("", 0))[1]

    def written_out(self, word: str) -> Words:
        """The word, or the one that it is short for: `progressive` for `prog`."""
        usual, roles = self.words.get(word, ("", 0))
        return (usual,) if roles & Role.MANNER and usual.startswith(word) and " " not in usual else (word,)

    def bare(self, words: Iterable[str]) -> Words:
        """The words that say which genre is meant."""
        return tuple(filterfalse(self.fillers.__contains__, words))

    def name_key(self, text: str) -> str:
        """What two spellings of one name share, whatever their spaces and fillers."""
        return "".join(self.bare(basic_words(text)))

    def part(self, words: Words) -> Part | None:
        """The phrase that these words are, if they are one."""
        if AND in words:  # `drum and bass` is a name, but `jazz and blues` is not jazz blues
            part = self.part(tuple(word for word in words if word != AND)) if len(words) > 1 else CONJUNCTION
            return part if part and (not part.genre or part.genre in self.joined) else None
        key = "".join(words)
        word, roles = self.words.get(key) or ("", 0)
        place, place_roles = self.places.get(key) or ("", 0)
        genre = self.genres.get(key) or (self._loosely(words) if len(words) > 1 else "")
        if not (genre or roles or place) and (stem := singular(key)) != key:
            stem = stem if stem in self.genres or stem in self.words else stem.removesuffix("ie") + "y"
            genre, (word, roles) = self.genres.get(stem, ""), self.words.get(stem) or ("", 0)
        elif not genre and word != key and word == singular(key):  # `ballads` is all that `ballad` is
            genre = self.genres.get(word, "")
        roles |= place_roles | (Role.GENRE if genre else 0)
        if not roles and len(words) == 1 and key[0].isdigit():
            roles = Role.QUALIFIER | Role.HOLDER * bool(_SHELF_NUMBER.fullmatch(key))
        return Part(" ".join(words), roles, genre, word, place) if roles else None

    def may_be_phrase(self, words: Words) -> bool:
        """A quick check, which most runs of words fail that `part` would find nothing in."""
        key = "".join(words)
        return (
            key in self.keys
            or all(map(self._is_in_names, words))
            or singular(key) in self.keys
            or AND in words
        )

    def genre(self, words: Words) -> str:
        """The form of the genre name that these words are, or nothing."""
        part = self.part(words) if words else None
        return part.genre if part else ""

    def between(self, before: str, after: str) -> list[str]:
        """The words that make a genre's name with these, each side run together."""
        side, (forward, backward) = (before or after[::-1]), self._sorted_names
        keys = forward if before else backward
        found = keys[bisect_left(keys, side) : bisect_left(keys, side + "\U0010ffff")]
        names = (key if before else key[::-1] for key in found)
        middles = (name[len(before) : len(name) - len(after)] for name in names if name.endswith(after))
        return [word for word in middles if word in self._name_words]

    @cached_property
    def _sorted_names(self) -> tuple[list[str], list[str]]:
        names = [key for key in self.genres if " " not in key]
        return sorted(names), sorted(name[::-1] for name in names)

    def knows(self, word: str) -> bool:
        """Whether the word is a phrase, or part of a genre's name."""
        return word in self._name_words or self.part((word,)) is not None

    @cached_property
    def fillers(self) -> frozenset[str]:
        return frozenset({AND, *(key for key, (_, roles) in self.words.items() if roles & Role.FILLER)})

    @cached_property
    def keys(self) -> dict[str, int]:
        """Every key, and every word of a name, with its roles."""
        keys = dict.fromkeys(self.name_words, 0) | dict.fromkeys(self.genres, Role.GENRE)
        for table in (self.words, self.places):
            keys.update({key: roles | keys.get(key, 0) for key, (_, roles) in table.items()})
        return keys

    @cached_property
    def _is_in_names(self) -> Callable[[str], bool]:
        """Whether a word can stand in a name of several words: their own words and stems, synonyms, and fillers."""
        words = self._name_words.union(self.genres, map(singular, self.name_words))
        synonyms = (key for key, (usual, _) in self.words.items() if words.issuperset(usual.split()))
        known = words.union(synonyms, self.fillers)
        return lru_cache(_REMEMBERED)(lambda word: word in known or singular(word) in known)

    @cached_property
    def productive(self) -> frozenset[str]:
        return frozenset(self.heads)

    @cached_property
    def near(self) -> NearWords:
        """The words that a slip may have been meant as."""
        manners = (key for key, (_, roles) in self.words.items() if roles & Role.MANNER)
        return NearWords({*self.name_words, *manners, *(key for key in self.genres if " " not in key)})

    @cached_property
    def _name_words(self) -> frozenset[str]:
        return frozenset(self.name_words)

    def _has_other_use(self, word: str, endings: int) -> bool:
        """A word that ends several names is a genre, however small the pivot, unless it is `art` or the like."""
        roles = self.roles(word)
        if endings >= _PRODUCTIVE:
            return bool(roles & _NAMES_NO_GENRE and (roles & Role.MANNER or word in self.homonyms))
        if roles:  # `minimal music` is not all that `minimal` names
            return bool(roles & _NAMES_NO_GENRE or (roles & Role.MANNER and word in self.genres))
        return endings < 2 and word not in self.places and is_everyday(word)

    def _loosely(self, words: Words) -> str:
        """The genre that has these words in any order, or their synonyms or singulars."""
        genres, bare = self.genres, self.bare(words)
        if len(bare) < 2:
            return ""
        if self.roles(bare[-1]) & Role.HOLDER:  # `rock albums` is not album rock
            return genres.get("".join(bare), "")
        if found := genres.get("".join(bare)) or genres.get(form_of(bare)):
            return found
        usual = tuple(" ".join([self.words.get(word, (word,))[0] for word in bare]).split())
        if usual != bare and (found := genres.get("".join(usual)) or genres.get(form_of(usual))):
            return found
        return genres.get(_stems(usual), "")


def _stems(words: Iterable[str]) -> str:
    return form_of(map(singular, words))
