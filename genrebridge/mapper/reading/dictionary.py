"""Genres, words and places in other languages, as the English that the lexicon knows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cache, cached_property
from typing import Any, NamedTuple

from genrebridge.text.english import is_everyday
from genrebridge.text.spelling import NearWords, is_unspaced, likeness, romanised, script, sound
from genrebridge.text.words import basic_words, fold, letter_runs

_SHORTEST_STEM = 3
_MOST_MEANINGS = 3
_LETTERS_FOR_A_SLIP = 5  # a romanised word may differ from a known one in one letter of so many
_FEWEST_SOUNDS, _LEAST_LIKENESS = 3, 0.5

Table = dict[str, list[Any]]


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
        self._table = cache(lambda name: _merged(tables(name)))

    def exactly(self, key: str) -> list[Gloss]:
        """The meanings of some words run together, the commonest first."""
        return _glosses(self._table("phrases").get(key, ()))

    def has(self, key: str) -> bool:
        return key in self._table("phrases")

    def is_false_friend(self, word: str) -> bool:
        """Whether English has the word too, in another sense: `tale`, `barn`."""
        return word in self._table("false-friends")

    def by_stem(self, spelled: str) -> list[Gloss]:
        """The meanings of an inflected word, given with its accents."""
        stems = self._table("stems")
        languages = dict.fromkeys(self._table("stemmers").get(script(spelled), ()))
        keys = (f"{language} {_stem(spelled, language)}" for language in languages)
        return list(dict.fromkeys(_glosses(each for key in keys for each in stems.get(key, ()))))

    def by_sound(self, word: str) -> list[Gloss]:
        """The meanings of the words that are spelled most like this one, in any language and script."""
        spelled, table = romanised(word), self._table("romanised")
        slips = 0 if is_unspaced(word) else len(spelled) // _LETTERS_FOR_A_SLIP
        is_known = spelled in table and len(spelled) > _SHORTEST_STEM
        near = [spelled] if is_known else self._near.within(spelled, slips) if slips else []
        found = _glosses(each for other in near for each in table.get(other, ()))
        if not found and script(word) not in ("LATIN", "CJK"):
            loans = ((likeness(word, name), name) for name in self._table("sounds").get(sound(word), ()))
            alike, name = max(loans, default=(0, ""))
            found = [Gloss(name, False)] * (alike >= _LEAST_LIKENESS)
        return list(dict.fromkeys(found))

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
    for text, language, english, is_exact in sorted(labels):
        code, words = language.partition("-")[0], basic_words(text)
        bare = [word for word in words if word not in fillers.get(code, ())]
        entries = [("phrases", "".join(words))]
        if len(bare) > 1:
            entries.append(("phrases", "".join(bare)))
        if len(words) == 1 and not is_exact:
            entries.append(("romanised", romanised(words[0])))
            spelled = "".join(letter_runs(text.lower()))
            if _stemmer(code) and len(stem := _stem(spelled, code)) >= _SHORTEST_STEM:
                entries.append(("stems", f"{code} {stem}"))
                stemmers[script(spelled)].add(code)
        for name, key in entries:
            votes[name][key][english].append(code)
    tables: dict[str, Table] = {
        name: {key: _ranked(meanings, head_first) for key, meanings in votes[name].items() if key}
        for name in ("phrases", "romanised", "stems")
    }
    sounds: dict[str, list[str]] = defaultdict(list)
    for name in sorted(loanwords):
        tables["romanised"].setdefault(name, [[name, False]])
        if len(heard := sound(name)) >= _FEWEST_SOUNDS:
            sounds[heard].append(name)
    return tables | {
        "sounds": sounds,
        "stemmers": {name: sorted(codes) for name, codes in stemmers.items()},
        "false-friends": {key: [] for key in tables["phrases"] if key.isascii() and is_everyday(key)},
    }


def _merged(tables: Iterable[Table]) -> Table:
    merged, *others = tables
    for other in others:
        merged = other | merged | {key: merged[key] + other[key] for key in merged.keys() & other.keys()}
    return merged


def _ranked(meanings: Mapping[str, Sequence[str]], head_first: Set[str]) -> list[list[Any]]:
    """The meanings that most languages give, each with whether all those put the head first."""
    order = sorted(meanings, key=lambda english: (-len(set(meanings[english])), len(english), english))
    return [[english, set(meanings[english]) <= head_first] for english in order[:_MOST_MEANINGS]]


def _glosses(rows: Iterable[Sequence[Any]]) -> list[Gloss]:
    return [Gloss(*row) for row in rows]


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
