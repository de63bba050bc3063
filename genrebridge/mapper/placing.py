"""The one matcher: the routes from a tag to the target's tags, the best first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from genrebridge.mapper.anchored import AnchoredTag, Meaning, Rule
from genrebridge.mapper.counterparts import (
    SAME_ALIAS_AND_CONCEPT,
    SAME_CONCEPT,
    SAME_FORM,
    SAME_LINK,
    Counterparts,
)
from genrebridge.mapper.coverage import Cover, Coverage
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.paths import Path
from genrebridge.mapper.reading.guesses import COMMON_LOAN
from genrebridge.mapper.reading.terms import Change, Role
from genrebridge.text.english import is_english
from genrebridge.text.sounds import Loanwords
from genrebridge.text.spelling import NearWords, likeness, romanised
from genrebridge.text.words import basic_words

_LETTERS_FOR_A_SLIP = 6
_FULLER_NAME_LEAD = 0.5  # for a tag of several words, of a name of several over a short one
_SAME_FORM_LEAD = 0.2  # of a translation's own name, over the likeness of spelling


class Way(Enum):
    """How a route reaches its target tag."""

    SAME_LINK = "same link"
    SAME_NAME = "same name"
    SAME_SOUND = "spelled alike"
    SAME_GENRE = "same genre"
    BROADER = "broader"  # than the head
    PARENT = "parent"  # by the tag's parent in its own vocabulary
    SECOND = "second genre"
    PLACE = "place"
    WORD = "word"
    NEIGHBOUR = "neighbour"
    NARROWER = "narrower"
    ALIKE = "alike"  # by the prior's weights alone
    CARRIED = "carried"  # by a decision on another tag
    DECIDED = "decided"
    LEARNED = "learned"

    __hash__ = object.__hash__  # Enum's own is slow, and these are keys


SAME = frozenset({Way.SAME_LINK, Way.SAME_NAME, Way.SAME_SOUND, Way.SAME_GENRE})
_SIDEWAYS = (Way.NEIGHBOUR, Way.NARROWER)


class Route(NamedTuple):
    """For the ways in `SAME`, the strength is the counterpart's level."""

    target: int
    strength: float
    way: Way
    path: Path | None = None
    decided_on: str | None = None
    by_alias: bool = False


_TARGET, _STRENGTH = itemgetter(0), itemgetter(1)


class Placement(NamedTuple):
    """Where one sense of one term can go."""

    meaning: Meaning | None
    sense: str | None
    routes: Sequence[Route]


Placements = list[list[Placement]]  # for each term of a tag, one for each of its senses


class _Reach(NamedTuple):
    """The routes up from one start. Some are only for a term that meets their cover."""

    open: list[Route]
    conditional: list[tuple[Cover, Route]]


class Placer:
    def __init__(self, derivation: Derivation, headings: Sequence[int]) -> None:
        self._derivation, self._paths, self._places = (
            derivation,
            derivation.paths,
            derivation.knowledge.places,
        )
        self._headings = set(headings)
        self._counterparts, self._coverage = Counterparts(derivation), Coverage(derivation, self._headings)
        parameters = derivation.parameters
        self._starts = parameters.numbers("start")
        self._met = parameters.number("cover-condition")
        self._least, self._rival = parameters.number("route-least-strength"), parameters.number("route-rival")
        self._upward: dict[str, list[tuple[Path, Cover]]] = {}
        self._reaches: dict[tuple[str, float, Way, bool, bool], _Reach] = {}
        self._traditions: dict[str, bool] = {}
        self._sideways: dict[str, list[Route]] = {}
        self._placed = WeakKeyDictionary[AnchoredTag, Placements]()

    def place(self, tag: AnchoredTag) -> Placements:
        if (placements := self._placed.get(tag)) is None:
            placements = self._placed[tag] = self._place(tag)
        return placements

    def _place(self, tag: AnchoredTag) -> Placements:
        """A tag with a counterpart has one term, whatever it lists."""
        same = self._same(tag)
        terms = [
            [
                Placement(meaning, sense, self._routes(tag, meaning, sense))
                for sense in meaning.senses or (None,)
            ]
            for meaning in tag.meanings
        ]
        for term in terms:
            if len(term) > 1:
                term.sort(key=_remoteness)
        if same:
            others = [route for term in terms for placement in term for route in placement.routes]
            meaning = tag.meaning
            sense = meaning.senses[0] if meaning and meaning.senses else None
            return [
                [Placement(meaning, sense, [*same, *_strongest(others, {route.target for route in same})])]
            ]
        if tag.whole:
            whole = self._routes(tag, tag.whole, tag.whole.senses[0])
            if (
                whole
                and whole[0].way in (Way.SAME_GENRE, Way.BROADER)
                and whole[0].path
                and not whole[0].path.steps
            ):
                return [[Placement(tag.whole, tag.whole.senses[0], whole)]]
        if tag.parents and not any(each.routes for term in terms for each in term):
            return self._by_ancestors(tag) or terms
        return terms

    def home(self, genre: str) -> int | None:
        """The nearest target tag that covers a genre or lies above it."""
        plain = [each for each in self._reached(genre) if not (each[1].conditions or each[1].places)]
        return max(plain, key=lambda each: each[0].strength * each[1].strength)[1].target if plain else None

    def _by_ancestors(self, tag: AnchoredTag) -> Placements:
        """Where the pivot knows nothing of a branch: the counterpart of the tag's nearest ancestor that has one."""
        for steps, generation in enumerate(tag.lineage if tag.is_music else ()):
            if same := [route for above in generation for route in self._same(above)[:1]]:
                strength = (
                    self._starts["parent"] * self._derivation.parameters.number("step-subgenre") ** steps
                )
                return [
                    [
                        Placement(
                            tag.meaning,
                            None,
                            _strongest([Route(each.target, strength, Way.PARENT) for each in same]),
                        )
                    ]
                ]
        return []

    def _same(self, tag: AnchoredTag) -> list[Route]:
        """The target tags that have the tag's name or link. With any, those that are its genre too."""
        found = self._counterparts.of(tag)
        routes = {
            target: Route(
                target, level, Way.SAME_LINK if level == SAME_LINK else Way.SAME_NAME, by_alias=by_alias
            )
            for target, (level, by_alias) in found.items()
            if target not in self._headings
        }
        meaning = tag.meaning
        routes = routes or self._spelled_alike(tag)
        if not routes and not (meaning and meaning.named and len(meaning.senses) == 1):
            return []
        for cover in self._coverage.covers.get(meaning.senses[0], ()) if meaning and meaning.named else ():
            if cover.is_exact and (cover.target not in routes or routes[cover.target].by_alias):
                level = SAME_ALIAS_AND_CONCEPT if cover.target in routes else SAME_CONCEPT
                routes[cover.target] = Route(cover.target, level, Way.SAME_GENRE)
        if len(routes) < 2:
            return [route for route in routes.values() if route.way is not Way.SAME_GENRE]
        return sorted(routes.values(), key=lambda route: self._preference(tag, route), reverse=True)

    def _spelled_alike(self, tag: AnchoredTag) -> dict[int, Route]:
        """For a tag with a word that is neither known nor English, the target tag that it misspells, in any script."""
        terms = tag.reading.terms
        strange = [part.text for term in terms for part in term.unknown]
        if not (strange or any(term.changes & Change.SOUNDED for term in terms)) or not tag.is_music:
            return {}
        spelled = romanised("".join(basic_words(tag.tag.label)))
        slips = min(len(spelled) // _LETTERS_FOR_A_SLIP, 2)
        near = [spelled] if spelled in self._spellings else self._near.within(spelled, slips) if slips else []
        if not (near or tag.tag.label.isascii() or tag.anchors):
            near = list(
                filter(None, [self._loanwords.best("".join(basic_words(tag.tag.label)), *COMMON_LOAN)])
            )
        if len(near) != 1 or any(map(is_english, strange)):
            return {}
        return {target: Route(target, SAME_CONCEPT, Way.SAME_SOUND) for target in self._spellings[near[0]]}

    @cached_property
    def _spellings(self) -> dict[str, list[int]]:
        spellings = defaultdict(list)
        for position, target in enumerate(self._derivation.anchored_targets):
            if target.is_music and position not in self._headings:
                spellings[romanised("".join(basic_words(target.tag.label)))].append(position)
        return dict(spellings)

    @cached_property
    def _near(self) -> NearWords:
        return NearWords(self._spellings)

    @cached_property
    def _loanwords(self) -> Loanwords:
        return self._derivation.knowledge.dictionary.loanwords(self._spellings)

    def _preference(self, tag: AnchoredTag, route: Route) -> tuple[float, bool, int, int, float]:
        """Among counterparts: the likest, then one in the same branch, in its own family, and spelled alike."""
        target, meaning = self._derivation.anchored_targets[route.target], tag.meaning
        level = route.strength
        if level == SAME_FORM and meaning and meaning.term.changes & Change.TRANSLATED:
            level = SAME_CONCEPT  # a translation gives the genre, and not one of its names
        ours, theirs = ({each.reading.form for each in side.parents} for side in (tag, target))
        above = self._paths.above(target.anchors[0].concept) if target.anchors else {}
        misfiled = sum(bool(each.anchors) and each.anchors[0].concept not in above for each in target.parents)
        spelling = likeness(tag.tag.label, target.tag.label) if level < SAME_FORM else 0
        spelling += _SAME_FORM_LEAD * (route.strength > level)
        spelling -= _is_catch_all(target) != _is_catch_all(tag)
        if level < SAME_FORM and len(basic_words(tag.tag.label)) > 1 == len(basic_words(target.tag.label)):
            spelling -= _FULLER_NAME_LEAD
        return level, not route.by_alias, len(ours & theirs), -misfiled, spelling - len(target.lineage) / 100

    def _routes(self, tag: AnchoredTag, meaning: Meaning, sense: str | None) -> list[Route]:
        head, is_place = meaning.term.head, meaning.rule is Rule.PLACE
        words = meaning.conditions.union(head.text.split()) if head else meaning.conditions
        homes = self._places.of_genre.get(sense, ()) if sense and not is_place else ()
        routes: list[Route] = []
        starts, has_genre_route = list(self._starting_points(tag, meaning, sense, homes)), False
        for start, share, way in starts:
            before, reach = len(routes), self._reach(start, share, way, meaning)
            routes += reach.open
            for cover, route in reach.conditional:
                if cover.conditions <= words and (
                    not cover.places or self._lies_in((*meaning.places, *homes), cover)
                ):
                    routes.append(route)
            has_genre_route |= len(routes) > before and (is_place or way is not Way.PLACE)
        if sense and not has_genre_route:
            genre, share = next(
                (start, share) for start, share, _ in starts if start in self._derivation.pivot.index
            )
            around = self._around(genre)
            routes += (
                around if share == 1 else (each._replace(strength=each.strength * share) for each in around)
            )
        return self._narrowest_first(_strongest(routes))

    def _reach(self, start: str, share: float, way: Way, meaning: Meaning) -> _Reach:
        """Terms that start alike share their routes."""
        if way is Way.PLACE:
            is_itself, climbs = share == 1 and not meaning.conditions, _climbs(meaning)
        else:
            is_itself, climbs = way is Way.BROADER and meaning.named, True
        if (reach := self._reaches.get(key := (start, share, way, is_itself, climbs))) is None:
            reach = _Reach([], [])
            for path, cover in self._reached(start):
                is_same, is_conditional = (
                    cover.is_exact and not path.steps,
                    bool(cover.conditions or cover.places),
                )
                strength = share * path.strength * cover.strength * self._met**is_conditional
                route = Route(cover.target, strength, Way.SAME_GENRE if is_same and is_itself else way, path)
                if (climbs or is_same) and is_conditional:
                    reach.conditional.append((cover, route))
                elif climbs or is_same:
                    reach.open.append(route)
            self._reaches[key] = reach
        return reach

    def _lies_in(self, places: Sequence[str], cover: Cover) -> bool:
        return all(any(wanted in self._paths.above(place) for place in places) for wanted in cover.places)

    def _starting_points(
        self, tag: AnchoredTag, meaning: Meaning, sense: str | None, homes: Sequence[str]
    ) -> Iterator[tuple[str, float, Way]]:
        starts = self._starts
        if meaning.rule is Rule.PLACE:
            yield meaning.places[0], 1.0, Way.PLACE
            if sense:
                yield self._derivation.genre_of_any_place or sense, starts["any-place"], Way.PLACE
        elif sense:
            yield sense, 1.0, Way.PARENT if meaning.rule is Rule.RELATIVES else Way.BROADER
            is_tradition = (meaning.places or homes) and self._is_tradition(sense)
            for place in (*meaning.places, *homes) if is_tradition else meaning.places:
                yield place, starts["home-of-tradition" if is_tradition else "place"], Way.PLACE
            for genre in meaning.seconds:
                yield genre, starts["second-genre"], Way.SECOND
            for parent in tag.parents:
                yield from (
                    (each.senses[0], starts["parent"], Way.PARENT) for each in parent.meanings if each.named
                )
        for word in meaning.conditions:
            if word in self._coverage.covers and not meaning.term.roles & Role.SUBJECT:
                yield word, 1.0, Way.WORD

    def _is_tradition(self, genre: str) -> bool:
        """Whether its main parents lead to the music of a place. Those of Mexican rock lead to rock."""
        if (found := self._traditions.get(genre)) is None:
            paths = (path for end, path in self._paths.above(genre).items() if end in self._places.music_of)
            found = any(all(stop.kind in (None, "subgenre") for stop in path.stops()) for path in paths)
            self._traditions[genre] = found
        return found

    def _reached(self, start: str) -> list[tuple[Path, Cover]]:
        if (reached := self._upward.get(start)) is None:
            reached = self._upward[start] = _along(self._paths.above(start).values(), self._coverage.covers)
        return reached

    def _around(self, genre: str) -> list[Route]:
        """For a genre with no broader tag in the target: the nearest tags beside or under it."""
        if (routes := self._sideways.get(genre)) is None:
            routes, least = [], self._least
            for path in self._paths.around(genre, least):
                if path.strength < least:
                    break
                beside = (
                    cover
                    for cover in self._coverage.covers.get(path.end, ())
                    if not (cover.conditions or cover.places)
                )
                found = [
                    Route(cover.target, path.strength * cover.strength, Way.NEIGHBOUR, path)
                    for cover in beside
                ]
                for cover in self._coverage.narrower.get(path.end, ()) if path.is_upward else ():
                    if path.steps and cover.places:  # `Swedish Rock` is no neighbour of `stoner rock`
                        continue
                    way = Way.NEIGHBOUR if path.steps else Way.NARROWER
                    found.append(Route(cover.target, path.strength * cover.strength, way, path))
                routes += found
                least = max([least, *(route.strength * self._rival for route in found)])
            self._sideways[genre] = routes
        return routes

    def _narrowest_first(self, routes: list[Route]) -> list[Route]:
        """A tag reached by a second parent beats its own ancestor, reached by the main one."""
        if len(routes) < 2 or routes[0].way is not Way.BROADER or (path := routes[0].path) is None:
            return routes
        least = routes[0].strength * self._rival
        for place, route in enumerate(routes):
            if route.strength < least:
                break
            end = route.path.end if route.path and route.way is Way.BROADER else path.end
            if end != path.end and path.end in self._paths.above(end):
                return [route, *routes[:place], *routes[place + 1 :]]
        return routes


def _is_catch_all(tag: AnchoredTag) -> bool:
    return any(term.roles & Role.CATCH_ALL for term in tag.reading.terms)


def _remoteness(placement: Placement) -> int:
    """A sense that the target has a tag for comes first, and then one that it has a broader tag for."""
    if not placement.routes or (route := placement.routes[0]).way in _SIDEWAYS:
        return 2
    return int(route.way is Way.SECOND or bool(route.path and route.path.steps))


def _climbs(meaning: Meaning) -> bool:
    """A bare nationality, or a place in a home market, goes only to a target tag that names it."""
    return meaning.rule is not Rule.PLACE or bool(meaning.senses)


def _along(paths: Iterable[Path], covers: Mapping[str, list[Cover]]) -> list[tuple[Path, Cover]]:
    return [(path, cover) for path in paths for cover in covers.get(path.end, ())]


def _strongest(routes: list[Route], taken: Iterable[int] = ()) -> list[Route]:
    """The strongest route to each target tag, the strongest first."""
    if len(routes) < 2 and not taken:
        return routes
    strongest: dict[int, Route] = {}
    for route in sorted(sorted(routes, key=_TARGET), key=_STRENGTH, reverse=True):
        strongest.setdefault(route[0], route)
    for target in taken:
        strongest.pop(target, None)
    return list(strongest.values())
