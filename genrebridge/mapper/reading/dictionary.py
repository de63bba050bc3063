"""Genres, words and places in other languages, as the English that the lexicon knows."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cache, cached_property
from typing import Any, NamedTuple

from genrebridge.text.english import is_everyday
from genrebridge.text.sounds import Loanwords, rough_sound
from genrebridge.text.spelling import NearWords, is_unspaced, romanised, script
from genrebridge.text.words import Words, basic_words, fold, spelled_in

_SHORTEST_STEM = 3
_SHORTEST_ROOT, _LONGEST_ENDING = 5, 9
_LONGEST_PLAIN_ENDING = 4  # in plain letters, a longer one is mostly another word: `dreamsyndicate`
_MOST_MEANINGS = 3
_SHORTEST_COGNATE = 9
_LETTERS_FOR_A_SLIP = 7  # a romanised word may differ from a known one in one letter of so many

Table = dict[str, Any]

# A key's meanings are one text, which loads far sooner than lists would. Each ends in one of these marks.
_HEAD_FIRST, _HEAD_LAST = "<", ">"
_GLOSS = re.compile("([^<>]*)([<>])")


class ForeignLabel(NamedTuple):
    text: str
    language: str
    english: str
    is_exact: bool = False  # it is known only as it is spelled


class Gloss(NamedTuple):
    english: str
    head_first: bool  # it comes from a language that puts the head before its modifiers


class Dictionary:
    """`tables` gives, when it is first needed, a table that `dictionary_tables` made, from each graph."""

    def __init__(self, tables: Callable[[str], Iterable[Table]]) -> None:
        self._table = cache(lambda name: _merged(tables(name), adds_up=name != "sounds"))

    def exactly(self, key: str) -> list[Gloss]:
        """The meanings of some words run together, the commonest first."""
        return _glosses([self._phrases.get(key, "")])

    def has(self, key: str) -> bool:
        return key in self._phrases

    def as_spelled(self, words: Words, text: str) -> Words:
        """The text's folded words. One keeps its accents where they make it another word: `indé`, and not `Inde`."""
        accented = self._table("accented")
        if accented.keys().isdisjoint(words):
            return words
        return tuple(
            own if (own := spelled_in(text, word)) in accented.get(word, ()) else word for word in words
        )

    def is_false_friend(self, word: str) -> bool:
        """Whether English has the word too, in another sense: `tale`, `barn`."""
        return word in self._table("false-friends")

    def by_stem(self, spelled: str) -> list[Gloss]:
        """The meanings of an inflected word, given with its accents."""
        stems = self._table("stems")
        languages = dict.fromkeys(self._table("stemmers").get(script(spelled), ()))
        found = [stems.get(f"{language} {_stem(spelled, language)}", "") for language in languages]
        return list(dict.fromkeys(_glosses(found)))

    def by_spelling(self, word: str) -> list[Gloss]:
        """The meanings of the words that are spelled most like this one or begin it, in any language and script."""
        spelled, table = romanised(word), self._table("romanised")
        near = [spelled] if spelled in table and len(spelled) >= _SHORTEST_ROOT else []
        if not (near or is_unspaced(word)):
            slips = len(spelled) // _LETTERS_FOR_A_SLIP
            near = self._near.within(spelled, slips) if slips else []
            shortest = len(spelled) - (_LONGEST_PLAIN_ENDING if word.isascii() else _LONGEST_ENDING)
            roots = (spelled[:end] for end in range(len(spelled), max(_SHORTEST_ROOT, shortest) - 1, -1))
            near = near or next((self._roots[root] for root in roots if root in self._roots), [])
        return list(dict.fromkeys(_glosses(table[other] for other in near)))

    def loanwords(self, among: Iterable[str] | None = None) -> Loanwords:
        """The names and words of genres, or some other English words, by their sound."""
        return self._loanwords if among is None else Loanwords.of(among, self._table("respellings"))

    @cached_property
    def _loanwords(self) -> Loanwords:
        return Loanwords(self._table("sounds"), self._table("respellings"))

    @cached_property
    def _roots(self) -> dict[str, list[str]]:
        """The romanised words, by what is left of each without its last vowels."""
        roots = defaultdict(list)
        for word in self._table("romanised"):
            roots[word.rstrip("aeiouy")].append(word)
        return dict(roots)

    @cached_property
    def _phrases(self) -> Table:
        return self._table("phrases")

    @cached_property
    def _near(self) -> NearWords:
        return NearWords(self._table("romanised"))


def dictionary_tables(
    labels: Iterable[ForeignLabel],
    loanwords: Iterable[str],
    fillers: Mapping[str, Sequence[str]],
    head_first: Set[str],
) -> dict[str, Table]:
    """`loanwords` are the English words that other languages borrow. `fillers` are by language."""
    votes: dict[str, dict[str, dict[str, list[str]]]] = defaultdict(
        lambda: defaultdict(lambda: defaultdict(list))
    )
    stemmers: dict[str, set[str]] = defaultdict(set)
    labels = sorted(labels)
    accented = _other_words_by_accent(labels)
    for text, language, english, is_exact in labels:
        code, words = language.partition("-")[0], basic_words(text)
        if len(words) == 1 and text.lower() in accented.get(words[0], ()):
            votes["phrases"][text.lower()][english].append(code)
            continue
        bare = [word for word in words if word not in fillers.get(code, ())]
        entries = [("phrases", "".join(words))]
        # `klassische Musik` gives `klassische`, but `alte Musik` does not make `alte` early music.
        # What is left of `música del món` is too short to be only that.
        is_word = len(bare) == 1 and (len(bare[0]) >= _SHORTEST_ROOT or not bare[0].isascii())
        if len(bare) > 1 or (is_word and not is_exact and not english.endswith(" music")):
            entries.append(("phrases", "".join(bare)))
            words = tuple(bare)
        if len(words) == 1 and not is_exact:
            entries.append(("romanised", romanised(words[0])))
            spelled = spelled_in(text, words[0])
            if _stemmer(code) and len(stem := _stem(spelled, code)) >= _SHORTEST_STEM:
                entries.append(("stems", f"{code} {stem}"))
                stemmers[script(spelled)].add(code)
        for name, key in entries:
            votes[name][key][english].append(code)
    tables: dict[str, Table] = {
        name: {key: _ranked(meanings, head_first) for key, meanings in votes[name].items() if key}
        for name in ("phrases", "romanised", "stems")
    }
    sounds = {}
    for name in sorted(loanwords):
        tables["romanised"].setdefault(name, name + _HEAD_LAST)
        sounds[name] = rough_sound(name)
    return tables | {
        "accented": accented,
        "sounds": sounds,
        "respellings": {},
        "stemmers": {name: sorted(codes) for name, codes in stemmers.items()},
        "false-friends": {key: "" for key, said in tables["phrases"].items() if _is_false_friend(key, said)},
    }


def _is_false_friend(word: str, meanings: str) -> bool:
    """Whether English texts often have the word. A long one that nearly spells its meaning is a true friend."""
    from rapidfuzz.distance import Levenshtein

    if not (word.isascii() and is_everyday(word)):
        return False
    return len(word) < _SHORTEST_COGNATE or Levenshtein.distance(word, _glosses([meanings])[0].english) > 2


def _other_words_by_accent(labels: Iterable[ForeignLabel]) -> dict[str, list[str]]:
    """For each word without accents, the spellings with some that mean something else."""
    meanings = defaultdict(set)
    for label in labels:
        meanings[label.text.lower()].add(label.english)
    found = defaultdict(list)
    for spelled, own in meanings.items():
        if spelled.isalpha() and (plain := meanings.get(fold(spelled))) and plain.isdisjoint(own):
            found[fold(spelled)].append(spelled)
    return dict(found)


def _merged(tables: Iterable[Table], *, adds_up: bool) -> Table:
    """The tables as one, made in the first. Where two have a key, it has both values, or else the first."""
    merged, *others = tables
    for other in others:
        shared = {
            key: merged[key] + other[key] if adds_up else merged[key] for key in merged.keys() & other.keys()
        }
        merged |= other | shared
    return merged


def _ranked(meanings: Mapping[str, Sequence[str]], head_first: Set[str]) -> str:
    """The meanings that most languages give, each with whether all those put the head first."""
    order = sorted(meanings, key=lambda english: (-len(set(meanings[english])), len(english), english))
    return "".join(
        english + (_HEAD_FIRST if set(meanings[english]) <= head_first else _HEAD_LAST)
        for english in order[:_MOST_MEANINGS]
    )


def _glosses(entries: Iterable[str]) -> list[Gloss]:
    return [Gloss(english, mark == _HEAD_FIRST) for english, mark in _GLOSS.findall("".join(entries))]


def _stem(spelled: str, language: str) -> str:
    return fold(_stemmer(language).stemWord(spelled))


@cache
def _stemmer(language: str) -> Any:
    """Snowball's stemmer for a language code, if it has one."""
    import Stemmer

    try:
        return Stemmer.Stemmer({"nb": "no"}.get(language, language), 0)
    except KeyError:
        return None
