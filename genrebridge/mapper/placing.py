"""The one matcher: the routes from a tag to the target's tags, the best first."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from genrebridge.mapper.anchored import AnchoredTag, Meaning, Rule
from genrebridge.mapper.coverage import Cover, Coverage
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.paths import Path
from genrebridge.mapper.pivot_graph import BARRED
from genrebridge.mapper.reading.terms import Role
from genrebridge.mapper.routes import Placement, Placements, Route, Way
from genrebridge.mapper.same_tags import SameTags

_SIDEWAYS = (Way.NEIGHBOUR, Way.NARROWER)
_TARGET, _STRENGTH = itemgetter(0), itemgetter(1)
_REMEMBERED = 1 << 12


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
        self._coverage = Coverage(derivation, set(headings))
        self._same_tags = SameTags(derivation, self._coverage, set(headings))
        parameters = derivation.parameters
        self._starts = parameters.numbers("start")
        self._audiences = set(derivation.genres_in("anchor-audience-genres"))
        self._met = parameters.number("cover-condition")
        self._parting_kinds = parameters.number("parting-kinds")
        self._least, self._rival = parameters.number("route-least-strength"), parameters.number("route-rival")
        self._upward: dict[str, list[tuple[Path, Cover]]] = {}
        self._reaches: dict[tuple[str, float, Way, bool, bool], _Reach] = {}
        self._traditions: dict[str, bool] = {}
        self._sideways: dict[str, list[Route]] = {}
        self._containing = lru_cache(_REMEMBERED)(self._places_above)
        self._placed = WeakKeyDictionary[AnchoredTag, Placements]()

    def place(self, tag: AnchoredTag) -> Placements:
        if (placements := self._placed.get(tag)) is None:
            placements = self._placed[tag] = self._place(tag)
        return placements

    def _place(self, tag: AnchoredTag) -> Placements:
        """A tag with a counterpart has one term, whatever it lists."""
        same = self._same_tags.of(tag)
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

    def narrower(self, genre: str) -> list[Route]:
        """To each target tag just below a genre."""
        return [route for route in self._around(genre) if route.way is Way.NARROWER]

    def _by_ancestors(self, tag: AnchoredTag) -> Placements:
        """Where the pivot knows nothing of a branch: the counterpart of the tag's nearest ancestor that has one."""
        for steps, generation in enumerate(tag.lineage if tag.is_music else ()):
            if same := [route for above in generation for route in self._same_tags.of(above)[:1]]:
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

    def _routes(self, tag: AnchoredTag, meaning: Meaning, sense: str | None) -> list[Route]:
        head, is_place = meaning.term.head, meaning.rule is Rule.PLACE
        words = meaning.conditions.union(head.text.split()) if head else meaning.conditions
        homes = self._places.of_genre.get(sense, ()) if sense and not is_place else ()
        typed, with_homes = self._containing(meaning.places), self._containing((*meaning.places, *homes))
        routes: list[Route] = []
        starts, has_genre_route = list(self._starting_points(tag, meaning, sense, homes)), False
        for start, share, way in starts:
            before, reach = len(routes), self._reach(start, share, way, meaning)
            routes += reach.open
            for cover, route in reach.conditional:
                places = with_homes if cover.by_home else typed
                if cover.conditions <= words and places.issuperset(cover.places):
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
        return self._narrowest_first(_strongest(routes), words)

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
                found = Way.SAME_GENRE if is_same and is_itself else way
                route = Route(cover.target, strength, found, path, by_stand_in=cover.stands_in)
                if (climbs or is_same) and is_conditional:
                    reach.conditional.append((cover, route))
                elif climbs or is_same:
                    reach.open.append(route)
            self._reaches[key] = reach
        return reach

    def _places_above(self, places: tuple[str, ...]) -> frozenset[str]:
        return frozenset().union(*map(self._paths.above, places))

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
                yield genre, starts["audience" if genre in self._audiences else "second-genre"], Way.SECOND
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
                if len({route.target for route in found if route.way is Way.NARROWER}) >= self._parting_kinds:
                    break  # `jazz`, beside five kinds of jazz, is no Easy Listening
                least = max([least, *(route.strength * self._rival for route in found)])
            allowed = (each for each in routes if not self._is_barred(genre, each.target))
            routes = self._sideways[genre] = [each for each in allowed if self._is_in_scope(genre, each.path)]
        return routes

    def _is_barred(self, genre: str, target: int) -> bool:
        """Whether the graph rules this shelf out: a `naat` is religious, and no Christian music."""
        paths, own = self._paths, self._derivation.anchored_targets[target].first_genre
        barred = (end for each in paths.above(genre) for end, kind, _ in paths.steps(each) if kind == BARRED)
        return own is not None and any(each in paths.above(own) for each in barred)

    def _is_in_scope(self, genre: str, path: Path | None) -> bool:
        """A specialist's list takes a genre from outside only as a neighbour of its speciality.

        So a dance shop files `lounge` under Downtempo, and has no place for `death metal`.
        """
        speciality, above = self._coverage.speciality, self._paths.above
        if not (speciality and path and path.steps) or speciality in above(genre):
            return True
        return path.sideways() == ["neighbour"] and self._paths.family(speciality) in above(path.end)

    def _narrowest_first(self, routes: list[Route], words: Set[str]) -> list[Route]:
        """A tag reached by a second parent, or named by a second word, beats its own ancestor.

        The ancestor keeps a tag that names it: `gothic rock` is Rock before it is Punk.
        """
        if len(routes) < 2 or routes[0].way is not Way.BROADER or (path := routes[0].path) is None:
            return routes
        least = routes[0].strength * self._rival
        for place, route in enumerate(routes):
            if not (own := route.path) or own.end == path.end or path.end not in self._paths.above(own.end):
                continue
            is_typed = route.way is Way.SECOND and not own.steps
            is_near = route.way is Way.BROADER and route.strength >= least
            is_far_fetched = own.takes_a_second_parent and (
                route.by_stand_in or self._derivation.knowledge.label(path.end) in words
            )
            if (is_typed or is_near) and not is_far_fetched:
                return [route, *routes[:place], *routes[place + 1 :]]
        return routes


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
