"""From the genres that a track or an album has to those that it should have."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import reduce
from itertools import chain
from typing import TYPE_CHECKING, TypeAlias

from mutagen.id3 import TCON

from genrebridge.errors import InputError
from genrebridge.tagging.audio_files import same_genres
from genrebridge.tagging.formats.id3 import genre_number
from genrebridge.tagging.formats.tag import LIST_SEPARATOR, Genres
from genrebridge.text.lists import list_items, split_once

if TYPE_CHECKING:
    from genrebridge.bridge import Bridge
    from genrebridge.translation.assignment import AssignOptions
    from genrebridge.translation.translator import Translation

Answers: TypeAlias = "list[Translation]"

_GENRES_AT_ONCE = 500
_EVEN = 0.5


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
        bridge.assign([], **self._choices)  # a wrong option is refused at once
        self._choices["fallback"] = None
        lang = conventions.lang
        tags = bridge.target_tags
        names = [tag.name if conventions.paths else tag.label_in(lang) if lang else tag.label for tag in tags]
        self._spellings = {name.casefold(): name for name in names} | {name: name for name in names}
        spelled, counts = {tag.iri: name for tag, name in zip(tags, names, strict=True)}, Counter(names)
        self._namesakes: dict[str, list[tuple[str, set[str | None]]]] = defaultdict(list)
        for tag, name in zip(tags, names, strict=True):
            if counts[name] > 1:
                self._namesakes[name].append((tag.name, set(map(spelled.get, tag.parents))))
        # Five ID3v1 genres have a second spelling, which tag libraries use: Bebop for Bebob.
        self._variants: dict[str, str] = {
            TCON.GENRES[number]: tag.name
            for tag in tags
            if (number := genre_number(tag.label)) is not None
            and str(number) in tag.ids
            and TCON.GENRES[number] != tag.label
        }
        self._known: dict[Genres, Rewrite] = {}
        self._alone: dict[str, Answers] = {}
        self._missing: dict[str, list[str]] = {}

    def prepare(self, tracks: Iterable[Genres]) -> None:
        """Save time: a bridge reads and scores many tags at once faster than one by one."""
        genres = sorted({genre for values in set(tracks) for genre in self.listed(values)})
        for start in range(0, len(genres), _GENRES_AT_ONCE):
            self._bridge.translate(
                genres[start : start + _GENRES_AT_ONCE], 1, system=self._conventions.system
            )

    def track(self, values: Genres) -> Rewrite:
        if values not in self._known:
            old = self.listed(values)
            self._known[values] = self._rewrite(old, self._answers(old), keeps_order=True)
        return self._known[values]

    def album(self, tracks: Sequence[Genres]) -> Rewrite:
        """One result for all the tracks: each genre that any of them gets, the commonest first."""
        listed = [self.listed(values) for values in tracks]
        if self._conventions.add:  # every track will have all the old genres
            return self.track(_by_votes(listed))
        found = {each: self._answers(each) for each in dict.fromkeys(listed)}
        surest = {one.tag: one for one in sorted(chain(*found.values()), key=lambda one: one.confidence or 0)}
        ranked = [surest[tag] for tag in _by_votes([[one.tag for one in found[each]] for each in listed])]
        answers = ranked[: self._options.max_tags]
        if len(answers) < len(ranked):  # the limit leaves out ancestors
            answers = _merged(answers, self._of_targets([one.tag for one in answers]))
        return self._rewrite(_by_votes(listed), answers, keeps_order=len(found) == 1)

    def alone(self, genre: str) -> Answers:
        """What one genre gives by itself."""
        if genre not in self._alone:
            self._alone[genre] = (
                self._of_targets([genre]) if self._is_target(genre) else self._assign([genre])
            )
        return self._alone[genre]

    def listed(self, values: Genres) -> Genres:
        """The genres one by one, where a run like this may have joined them. The bridge reads other lists."""
        genres = [piece for text in values for piece in self._pieces(text, LIST_SEPARATOR)]
        if mark := self._conventions.separator:  # a name may hold this mark too: `Singer/Songwriter`
            split = ((text, self._pieces(text, mark)) for text in genres)
            genres = [
                each
                for text, pieces in split
                for each in (pieces if any(map(self._is_target, pieces)) else [text])
            ]
        return _distinct(filter(None, map(str.strip, genres)))

    def _pieces(self, text: str, mark: str) -> list[str]:
        return [item.text for item in split_once(text, [(mark,)], self._is_target)] or [text]

    def _is_target(self, genre: str) -> bool:
        return genre.casefold() in self._spellings or genre in self._variants

    def _answers(self, genres: Genres) -> Answers:
        """Tags of the target stand for themselves. As evidence for others, they would add more with each run."""
        if guessed := self._guessed(genres):  # the next run meets them again, so they are no evidence either
            others = self._answers(tuple(genre for genre in genres if genre not in guessed))
            return reduce(_merged, map(self.alone, guessed), others)
        own = [genre for genre in genres if self._is_target(genre)]
        unmatched = self._unmatched(genres)
        foreign = [genre for genre in genres if genre not in own and genre not in unmatched]
        if not foreign:
            return self._of_targets(own)
        if self._conventions.add:
            return _merged(self._of_targets(own), self._assign(foreign))
        answers = self._assign([genre for genre in genres if genre not in unmatched])
        if self._options.threshold is not None and not self._options.max_tags:
            answers = _merged(answers, self._of_targets(own))
        if self._options.threshold is not None or self._bridge.learner:  # these answer in the order of scores
            first = self.alone(next(genre for genre in genres if genre not in unmatched))[:1]
            counted = answers[: self._options.max_tags]  # an ancestor put first would count in the next run
            counted.sort(key=lambda one: not first or one.tag != first[0].tag)
            answers = _merged(counted, answers)
        return answers

    def _assign(self, genres: Sequence[str], **changes: object) -> Answers:
        tags = [self._variants.get(genre) or self._among(genre, genres) for genre in genres]
        return self._bridge.assign(tags, **{**self._choices, **changes})

    def _among(self, genre: str, genres: Sequence[str]) -> str:
        """Of the target tags that share this spelling, the one whose parent is listed too."""
        namesakes = self._namesakes.get(genre, ())
        return next((name for name, parents in namesakes if not parents.isdisjoint(genres)), genre)

    def _of_targets(self, tags: Sequence[str]) -> Answers:
        return self._assign(tags, threshold=None, min_confidence=None) if tags else []

    def _unmatched(self, genres: Genres) -> Genres:
        """Each genre that gives nothing, whole, and each item of the other lists that gives nothing."""
        for genre in genres:
            if genre not in self._missing:
                self._missing[genre] = self._unmatched_in(genre) if self.alone(genre) else [genre]
        return _distinct(item for genre in genres for item in self._missing[genre])

    def _unmatched_in(self, genre: str) -> list[str]:
        if self._is_target(genre):
            return []
        system, least = self._conventions.system, self._options.min_confidence
        return self._bridge.unmatched([genre], system=system, min_confidence=least)

    def _guessed(self, genres: Genres) -> Genres:
        """Those that stay beside their answers, which are likelier wrong than right. Any limit given rules instead."""
        options = self._options
        if (options.min_confidence, options.threshold, options.max_tags) != (None, None, None):
            return ()
        return tuple(
            genre
            for genre in genres
            if self.alone(genre) and all((one.confidence or 0) < _EVEN for one in self.alone(genre))
        )

    def _rewrite(self, old: Genres, answers: Answers, *, keeps_order: bool) -> Rewrite:
        conventions, options, unmatched = self._conventions, self._options, self._unmatched(old)
        falls_back = bool(old and options.fallback and not answers)
        if falls_back:
            fallback = self._assign([], fallback=options.fallback)
            placed = self._of_targets([fallback[0].tag])  # at the depth asked for, and with its ancestors
            answers = [fallback[0] if one.tag == fallback[0].tag else one for one in placed] or fallback
        new = _distinct(self._as_in(old, answer) for answer in answers)
        if not new:
            return Rewrite(unmatched=unmatched)
        if conventions.add:
            genres = self._beside(old, new)
        elif conventions.drop_unmatched or falls_back:
            genres = new
        else:
            genres = _distinct([*new, *self._guessed(old), *unmatched])
            while options.max_tags and genres != new and len(self._as_read(genres)) > options.max_tags:
                genres = genres[:-1]
        if keeps_order and self._parts(genres) == self._parts(old):
            genres = old
        dropped = () if conventions.add else tuple(genre for genre in unmatched if genre not in genres)
        if conventions.separator is not None:
            genres = (conventions.separator.join(self._as_read(genres)),)
        return Rewrite(genres, tuple(answers), unmatched, dropped)

    def _parts(self, genres: Genres) -> set[str]:
        """What can be told from the written text: joined with `/`, Pop and Rock are `Pop/Rock`."""
        mark = self._conventions.separator
        return set(mark.join(genres).split(mark) if mark else genres)

    def _as_read(self, genres: Genres) -> Genres:
        """As the next run will list them: joined with `/`, `AC/DC` counts as two."""
        mark = self._conventions.separator
        return self.listed((mark.join(genres),)) if mark else genres

    def _beside(self, old: Genres, new: Genres) -> Genres:
        """The old genres, in the target's case where it has them, and the new ones that they do not list."""
        kept = (self._spellings.get(genre) or self._spellings.get(genre.casefold(), genre) for genre in old)
        lists = () if self._conventions.separator else old
        listed = {item.casefold() for text in lists for item in list_items(text)}
        return _distinct([*kept, *(genre for genre in new if genre.casefold() not in listed)])

    def _as_in(self, old: Genres, answer: "Translation") -> str:
        """The answer's spelling, unless the file has an equally valid one."""
        spelled = answer.tag if self._conventions.paths else answer.label
        return next((genre for genre in old if self._variants.get(genre) == answer.tag), spelled)


def _merged(first: Answers, second: Answers) -> Answers:
    tags = {answer.tag for answer in first}
    return [*first, *(answer for answer in second if answer.tag not in tags)]


def _distinct(genres: Iterable[str]) -> Genres:
    return tuple(dict.fromkeys(genres))


def _by_votes(lists: Sequence[Sequence[str]]) -> Genres:
    """By how often each comes first, then by how often it comes at all, then as met.

    >>> _by_votes([["Funk", "Soul"], ["Jazz", "Soul"], ["Jazz", "Dub", "Soul"]])
    ('Jazz', 'Funk', 'Soul', 'Dub')
    """
    first, anywhere = Counter(each[0] for each in lists if each), Counter(g for each in lists for g in each)
    return tuple(sorted(anywhere, key=lambda genre: (-first[genre], -anywhere[genre])))
