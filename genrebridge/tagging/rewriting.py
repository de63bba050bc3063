"""From the genres that a track or an album has to those that it should have."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from mutagen.id3 import TCON

from genrebridge.errors import InputError
from genrebridge.tagging.audio_files import same_genres
from genrebridge.tagging.formats.id3 import genre_number
from genrebridge.tagging.formats.tag import LIST_SEPARATOR, Genres

if TYPE_CHECKING:
    from genrebridge.bridge import Bridge
    from genrebridge.translation.assignment import AssignOptions
    from genrebridge.translation.translator import Translation


@dataclass(frozen=True)
class Conventions:
    """How a library wants its genres written."""

    lang: str | None = None
    system: str | None = None
    paths: bool = False  # the target's unique spellings, such as `rock---hardcore`, in place of its labels
    add: bool = False  # the old genres stay, before the new
    drop_unmatched: bool = False
    separator: str | None = None  # joins the genres into one text

    def __post_init__(self) -> None:
        if self.add and self.drop_unmatched:
            raise InputError("--add keeps every old genre, so it does not go with --drop-unmatched")
        if self.separator is not None and not (self.separator.strip() and self.separator.isprintable()):
            raise InputError(f"the separator needs a visible mark, such as '; ', not {self.separator!r}")


@dataclass(frozen=True)
class Rewrite:
    """With no `genres`, nothing matched, and the old ones stay."""

    genres: Genres = ()
    answers: "tuple[Translation, ...]" = ()
    unmatched: Genres = ()
    dropped: Genres = ()  # those of the unmatched that are not among the genres

    def changes(self, old: Genres) -> bool:
        """One text will do for several genres, since some tags hold no more, but several will not do for one."""
        return bool(self.genres) and not (len(old) <= len(self.genres) and same_genres(old, self.genres))


class Rewriter:
    """Applies one bridge and one set of choices. Its own result comes back unchanged."""

    def __init__(self, bridge: "Bridge", options: "AssignOptions", conventions: Conventions) -> None:
        self._bridge, self._options, self._conventions = bridge, options, conventions
        self._choices = {**asdict(options), "lang": conventions.lang, "system": conventions.system}
        lang = conventions.lang
        self._spellings = {
            tag.name if conventions.paths else tag.label_in(lang) if lang else tag.label
            for tag in bridge.target_tags
        }
        # Five ID3v1 genres have a second spelling, which tag libraries use: Bebop for Bebob.
        self._variants: dict[str, str] = {
            TCON.GENRES[number]: tag.name
            for tag in bridge.target_tags
            if tag.ids and str(number := genre_number(tag.label)) in tag.ids and number is not None
            if TCON.GENRES[number] != tag.label and not conventions.paths
        }
        self._known: dict[Genres, Rewrite] = {}
        bridge.assign([], **self._choices)  # a wrong option is refused at once

    def prepare(self, tracks: Iterable[Genres]) -> None:
        """Save time: a bridge reads many tags at once faster than one by one."""
        genres = {genre for values in set(tracks) for genre in self._listed(values)}
        self._bridge.unmatched(sorted(genres), system=self._conventions.system)

    def track(self, values: Genres) -> Rewrite:
        if values not in self._known:
            old = self._listed(values)
            answers = self._answers(old, self._options.fallback)
            self._known[values] = self._rewrite(old, answers, self._unmatched(old), keeps_order=True)
        return self._known[values]

    def album(self, tracks: Sequence[Genres]) -> Rewrite:
        """One result for all the tracks: each genre that any of them gets, the commonest first."""
        listed = [self._listed(values) for values in tracks]
        old = _by_votes(listed)
        found = {each: self._answers(each, None) for each in set(listed)}
        by_tag = {answer.tag: answer for each in reversed(listed) for answer in found[each]}
        ranked = [by_tag[tag] for tag in _by_votes([[one.tag for one in found[each]] for each in listed])]
        answers = ranked[: self._options.max_tags] or self._answers(old, self._options.fallback)
        if self._options.ancestors and len(ranked) > len(answers):
            answers = self._answers(tuple(map(self._spelled, answers)), None)
        return self._rewrite(old, answers, self._unmatched(old), keeps_order=False)

    def _answers(self, genres: Genres, fallback: str | None) -> "list[Translation]":
        tags = [self._variants.get(genre, genre) for genre in genres]
        return self._bridge.assign(tags, **{**self._choices, "fallback": fallback}) if genres else []

    def _unmatched(self, genres: Genres) -> Genres:
        tags = [genre for genre in genres if genre not in self._variants]
        return tuple(self._bridge.unmatched(tags, system=self._conventions.system))

    def _rewrite(
        self, old: Genres, answers: "Sequence[Translation]", unmatched: Genres, *, keeps_order: bool
    ) -> Rewrite:
        conventions, options = self._conventions, self._options
        new = _distinct(self._as_in(old, answer) for answer in answers)
        if not new:
            return Rewrite(unmatched=unmatched)
        if conventions.add:
            respelled = {genre.casefold(): genre for genre in new}
            genres = _distinct([*(respelled.get(genre.casefold(), genre) for genre in old), *new])
        elif conventions.drop_unmatched or (options.fallback and not self._answers(old, None)):
            genres = new
        else:
            genres = _distinct([*new, *unmatched])[: options.max_tags and max(options.max_tags, len(new))]
        if keeps_order and set(genres) == set(old):
            genres = old
        dropped = () if conventions.add else tuple(genre for genre in unmatched if genre not in genres)
        if conventions.separator is not None:
            genres = (conventions.separator.join(genres),)
        return Rewrite(genres, tuple(answers), unmatched, dropped)

    def _spelled(self, answer: "Translation") -> str:
        return answer.tag if self._conventions.paths else answer.label

    def _as_in(self, old: Genres, answer: "Translation") -> str:
        """The answer's spelling, unless the file has an equally valid one."""
        return next(
            (genre for genre in old if self._variants.get(genre) == answer.tag), self._spelled(answer)
        )

    def _listed(self, values: Genres) -> Genres:
        """The genres one by one, where a run like this may have joined them. The bridge reads other lists."""
        genres = list(values)
        for separator in filter(None, (self._conventions.separator, LIST_SEPARATOR)):
            genres = [piece for text in genres for piece in self._pieces(text, separator)]
        return tuple(dict.fromkeys(filter(None, map(str.strip, genres))))

    def _pieces(self, text: str, separator: str) -> list[str]:
        parts, pieces = text.split(separator), []
        while parts:
            runs = (n for n in range(len(parts), 1, -1) if separator.join(parts[:n]) in self._spellings)
            length = next(runs, 1)
            pieces.append(separator.join(parts[:length]))
            del parts[:length]
        return [text] if self._spellings.isdisjoint(pieces) else pieces


def _distinct(genres: Iterable[str]) -> Genres:
    return tuple(dict.fromkeys(genres))


def _by_votes(lists: Sequence[Sequence[str]]) -> Genres:
    """By how often each comes first, then by how often it comes at all, then as met.

    >>> _by_votes([["Funk", "Soul"], ["Jazz", "Soul"], ["Jazz", "Dub", "Soul"]])
    ('Jazz', 'Funk', 'Soul', 'Dub')
    """
    first, anywhere = Counter(each[0] for each in lists if each), Counter(g for each in lists for g in each)
    return tuple(sorted(anywhere, key=lambda genre: (-first[genre], -anywhere[genre])))
