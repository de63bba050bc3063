"""The artists and items that a query names after `like`, and how much others resemble them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from genrebridge.discovery.arrays import Scores
from genrebridge.discovery.scores import Names, Tables
from genrebridge.discovery.search.query import Term
from genrebridge.errors import InputError
from genrebridge.tables.names import listed
from genrebridge.text.labels import LabelIndex
from genrebridge.text.words import basic_words, fold

# Of things with one name, the first is meant.
_ARTIST, _SHORT_ARTIST, _ID, _TITLE_AND_ARTIST, _TITLE = range(5)
_LONGEST_NAME = 20  # words
_PROFILE_TAGS = 32
_SHARPNESS = 3  # a cosine to this power falls about as fast as a chance does
_BLOCK = 64  # tags squared at a time


class Examples:
    """Likeness is the cosine of two tag profiles, in which a rare tag weighs more than a common one."""

    def __init__(self, names: Names, tables: Tables) -> None:
        self._names, self._tables = names, tables
        self._index = LabelIndex(range(len(names.items)), lambda item, _: self._texts(item), [_key])

    def at(self, words: Sequence[str], is_tag: Callable[[str], bool]) -> tuple[Term, int] | None:
        """The term for the longest name that the words start with, and that name's length."""
        for size in range(min(len(words), _LONGEST_NAME), 0, -1):
            text = " ".join(words[:size])
            # The key is blind to marks, which must not join a name to what stands beside it: `!!!, Cure`.
            ends = [words[size - 1], *[words[0]] * words[0].endswith(",")]
            is_padded = bool(basic_words(text)) and not all(map(basic_words, ends))
            if is_padded or not (found := next(self._index.matches(text), None)):
                continue
            if found.rank == _ARTIST or (found.rank == _SHORT_ARTIST and not is_tag(text)):
                return self._term(str(self._names.artists[found.things[0]]), found.things), size
            if not is_tag(text):
                titles = list(dict.fromkeys(map(self._title, found.things)))
                if len(set(map(_key, titles))) > 1:
                    raise InputError(f"{text!r} names several items: choose from {listed(titles)}", titles)
                return self._term(titles[0], found.things), size
        return None

    def prepare(self) -> None:
        """Do now what the first `like` would wait for."""
        self._index.find("")
        self.likeness(self._term("", [0]))

    def likeness(self, term: Term) -> Scores:
        """Each item's likeness to the term's examples, from 0 to 1."""
        tags = [self._names.places[tag] for tag, _ in term.tags]
        weights = np.array([weight for _, weight in term.tags], np.float32) * self._rarities[tags]
        cosines = self._tables.sums(tags, weights) / self._lengths
        return np.asarray(np.minimum(cosines, 1) ** _SHARPNESS, np.float32)

    def _term(self, name: str, items: Sequence[int]) -> Term:
        profile = self._tables.of_items(np.array(items)).mean(axis=1) * self._rarities
        tags = np.argsort(-profile, kind="stable")[:_PROFILE_TAGS]
        weights = profile[tags] / max(float(np.linalg.norm(profile[tags])), 1e-9)
        named = zip((self._names.tags[tag] for tag in tags), weights.tolist(), strict=True)
        return Term(f"like {name}", tuple(named), examples=tuple(items))

    def _texts(self, item: int) -> Iterator[tuple[str, int]]:
        artist, title = self._names.artists[item], self._names.titles[item]
        yield self._names.items[item], _ID
        if artist:
            yield artist, _ARTIST
            yield artist.lower().removeprefix("the "), _SHORT_ARTIST
        if title:
            yield title, _TITLE
        if artist and title:
            yield self._title(item), _TITLE_AND_ARTIST
            yield f"{artist} {title}" * bool(basic_words(artist)), _TITLE_AND_ARTIST

    def _title(self, item: int) -> str:
        artist, title = self._names.artists[item], self._names.titles[item] or self._names.items[item]
        return f"{title} by {artist}" if artist else title

    @cached_property
    def _rarities(self) -> Scores:
        shares = (np.diff(self._tables.known_starts) + 1) / (len(self._tables.labelled) + 2)
        return np.asarray(-np.log(shares), np.float32)

    @cached_property
    def _lengths(self) -> Scores:
        tags = range(len(self._names.tags))
        blocks = (list(tags[start : start + _BLOCK]) for start in tags[::_BLOCK])
        squares = sum(self._tables.sums(block, self._rarities[block] ** 2, power=2) for block in blocks)
        return np.asarray(np.maximum(np.sqrt(squares), 1e-9), np.float32)


def _key(text: str) -> str:
    """A name of nothing but marks, such as `!!!`, is its own key."""
    return "".join(basic_words(text)) or fold(text).strip(",; ")
