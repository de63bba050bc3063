"""A decision on one tag reaches the tags that are built on it or lie under it, unless a target tag is closer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from genrebridge.mapper.anchored import AnchoredTag, Meaning, Rule
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.paths import Path
from genrebridge.mapper.placing import Placer
from genrebridge.mapper.reading.terms import Change, Role, Term
from genrebridge.mapper.routes import SAME, Placement, Placements, Route, Way
from genrebridge.model.decisions import NO_MATCH, REJECTED, Decisions, accepted_targets
from genrebridge.text.labels import squeezed
from genrebridge.text.words import basic_words

NOTHING = -1  # the target of a decision that a tag has no match
_REWORDED = Change.GUESSED | Change.TRANSLATED
_UNREAD: Placements = [[Placement(None, None, ())]]


class Reach(NamedTuple):
    """How strongly a decision on a tag, given by its position, bears on another."""

    source: int
    strength: float
    path: Path | None = None


class _Kind(NamedTuple):
    """A tag that is a genre, or the part of it that has these words and places."""

    source: int
    conditions: frozenset[str]
    places: tuple[str, ...]


class Reaches:
    """Finds, among the tags added, those whose decisions would move a given tag."""

    def __init__(self, derivation: Derivation) -> None:
        self._above, self._homes = derivation.paths.above, derivation.knowledge.places.of_genre
        number = derivation.parameters.number
        self._strength, self._step = number("cover-decision"), number("step-subgenre")
        self._met, self._rival = number("cover-condition"), number("route-rival")
        self._derivation = derivation
        self._by_iri: dict[str, int] = {}
        self._words: dict[int, set[str]] = {}
        self._by_word: dict[str, list[tuple[int, Sequence[str]]]] = defaultdict(list)
        self._by_genre: dict[str, dict[str, list[_Kind]]] = defaultdict(lambda: defaultdict(list))
        self._upward: dict[str, list[tuple[Path, dict[str, list[_Kind]]]]] = {}

    def add(self, position: int, tag: AnchoredTag, senses: Sequence[str] | None = None) -> None:
        """`senses` are the genres that the decision is about. By default that is the tag's commonest sense."""
        self._upward.clear()
        self._by_iri[tag.tag.iri], self._words[position] = position, self._said(tag)
        meaning = tag.meaning
        if meaning is None or meaning.term.asides or not self._stands_alone(tag, meaning):
            return
        senses = meaning.senses[:1] if senses is None else senses
        is_misread = not senses and meaning.term.changes & _REWORDED
        if not is_misread and (word := _whole_word(meaning)):
            self._by_word[word].append((position, senses))
        if meaning.named or (meaning.rule is Rule.PARTS and (meaning.conditions or meaning.places)):
            mark = min(meaning.conditions or meaning.places, default="")
            for sense in senses:
                self._by_genre[sense][mark].append(_Kind(position, meaning.conditions, meaning.places))

    def of(self, tag: AnchoredTag, placement: Placement) -> list[Reach]:
        """Those that are nearer to this sense of the tag than its own best route, the nearest first."""
        meaning, sense, routes = placement
        best = routes[0] if routes else None
        if best and best.way in SAME:
            return []
        found = list(self._under(tag, meaning, has_route=best is not None)) if tag.parents else []
        if meaning:
            found += self._built_on(tag, meaning)
            found += self._kinds(meaning, sense) if sense else ()
        own = self._by_iri.get(tag.tag.iri)
        found = [each for each in found if each.source != own and not (best and self._stops(best, each))]
        if found and best and best.way is Way.BROADER and (named := self._names_of(best, tag)):
            found = [each for each in found if not named.isdisjoint(self._words[each.source])]
        if len(found) < 2:
            return found
        found.sort(key=lambda each: (-each.strength, each.source))
        nearest = next((each for each in found if self._is_narrower(each, found[0])), found[0])
        return [nearest, *(each for each in found if each.source != nearest.source)]

    def _names_of(self, route: Route, tag: AnchoredTag) -> set[str]:
        """The tag's last word, if it names the route's target. That is closer than a decision without the word."""
        head = tag.meaning and tag.meaning.term.head
        last = head.text.split()[-1:] if head else ()
        return set(basic_words(self._derivation.targets[route.target].label)).intersection(last)

    def _said(self, tag: AnchoredTag) -> set[str]:
        """The words of a tag, and of the name of each genre that it may be."""
        genres = (
            self._derivation.knowledge.label(sense) for each in tag.meanings for sense in each.senses[:1]
        )
        return set(basic_words(" ".join([tag.tag.label, tag.reading.form, *genres])))

    def _stands_alone(self, tag: AnchoredTag, meaning: Meaning) -> bool:
        """Whether it means the same outside its branch. A decision on `Children's > Rock` is not about rock."""
        above = self._above(meaning.senses[0]) if meaning.senses else {}
        genres = [each.senses[0] for parent in tag.parents for each in parent.meanings if each.senses]
        return tag.is_music and (not genres or any(genre in above for genre in genres))

    def _under(self, tag: AnchoredTag, meaning: Meaning | None, *, has_route: bool) -> Iterator[Reach]:
        """Its ancestors in its vocabulary. A heading, such as `Other`, takes only what has nowhere else to go."""
        is_its_parent = meaning is not None and meaning.rule is Rule.RELATIVES
        for steps, generation in enumerate(tag.lineage, not is_its_parent):
            for above in generation:
                if above.tag.iri in self._by_iri and (above.reading.form or not has_route):
                    yield Reach(self._by_iri[above.tag.iri], self._strength * self._step**steps)

    def _built_on(self, tag: AnchoredTag, meaning: Meaning) -> Iterator[Reach]:
        """The tags that are its head, unless its parents or its other words give that another sense."""
        is_settled = len(meaning.senses) == 1 and meaning.term.head and (tag.parents or meaning.seconds)
        for steps, word in enumerate(built_on(meaning.term)):
            for source, senses in self._by_word.get(word, ()):
                if not (is_settled and senses) or meaning.senses[0] in senses:
                    yield Reach(source, self._strength * self._step**steps)

    def _kinds(self, meaning: Meaning, sense: str) -> Iterator[Reach]:
        """The tags that it is a kind of, by the pivot."""
        if (upward := self._upward.get(sense)) is None:
            paths = self._above(sense).values()
            upward = [(path, self._by_genre[path.end]) for path in paths if path.end in self._by_genre]
            self._upward[sense] = upward
        if not upward:
            return
        homes = (*meaning.places, *self._homes.get(sense, ()))
        marks = meaning.conditions.union([""], *map(self._above, homes))
        for path, kinds in upward:
            for mark in marks:
                for source, conditions, places in kinds.get(mark, ()):
                    if marks.issuperset(conditions) and marks.issuperset(places):
                        met = self._met ** (len(conditions) + len(places))
                        yield Reach(source, path.strength * self._strength * met, path)

    def _stops(self, route: Route, reach: Reach) -> bool:
        if route.way is Way.BROADER and self._is_narrower(route, reach):
            return True
        # A decision on a second parent must be nearer, and not just narrower: `ambient house` stays with house.
        is_aside = reach.path and reach.path.takes_a_second_parent
        return route.strength >= reach.strength and bool(is_aside or not self._is_narrower(reach, route))

    def _is_narrower(self, one: Reach | Route, other: Reach | Route) -> bool:
        """Whether one ends at a kind of the other's genre, and is not far weaker."""
        return (
            one.path is not None
            and other.path is not None
            and one.path.end != other.path.end
            and one.strength >= other.strength * self._rival
            and other.path.end in self._above(one.path.end)
        )


class _Decided(NamedTuple):
    name: str
    targets: Sequence[int]
    rejected: frozenset[str]  # the IRIs of the target tags that it rules out
    confirms: bool  # it goes where the graph does
    is_plain: bool  # it only sends a tag to its namesake
    blend_word: str  # the tag's word, where it may have meant a blend with its target


class Carrier:
    """Puts the nearest decision before a tag's own routes. A decision that a tag has no match leads to `NOTHING`."""

    def __init__(self, derivation: Derivation, placer: Placer, decisions: Decisions) -> None:
        self._reaches, self._decided = Reaches(derivation), list[_Decided]()
        index = derivation.target_index
        for tag in derivation.anchored(tag for tag in derivation.sources if tag.iri in decisions):
            scores = decisions[tag.tag.iri]
            targets = accepted_targets(scores, index) or [NOTHING] * (NO_MATCH in scores)
            if targets:
                placed = [each for term in placer.place(tag) for each in term if each.routes]
                agreed = [each for each in placed if each.routes[0].target in targets]
                is_plain = len(targets) == 1 and any(each.routes[0].way in SAME for each in agreed)
                self._reaches.add(len(self._decided), tag, _senses_meant(tag, placed, agreed))
                ruled_out = _ruled_out(scores, index)
                word = "" if agreed else _blend_word(derivation, tag, targets[0])
                self._decided.append(_Decided(tag.tag.name, targets, ruled_out, bool(agreed), is_plain, word))

    def carried(self, tag: AnchoredTag, placements: Placements) -> Placements:
        """A decision for several target tags gives a term for each."""
        terms = []
        for term in placements or _UNREAD:
            first, *others = (self._carried(tag, each) for each in term)
            terms += [[first[0], *(each[0] for each in others)], *([each] for each in first[1:])]
        return terms

    def rejected(self, tag: AnchoredTag, placements: Placements) -> frozenset[str]:
        """The target tags that the decisions which reach each of the tag's terms rule out."""
        found = [self._nearest(tag, each) for each in first_senses(placements)]
        return frozenset.intersection(
            *(self._decided[r.source].rejected if r else frozenset() for r in found)
        )

    def _nearest(self, tag: AnchoredTag, placement: Placement) -> Reach | None:
        """The decision that moves it. One that only confirms a namesake leaves the graph's answer as it is."""
        for reach in self._reaches.of(tag, placement)[:1]:
            decided, routes = self._decided[reach.source], placement.routes
            if routes and routes[0].target == decided.targets[0]:
                return None if decided.is_plain else reach
            if decided.blend_word and reach.path and routes and routes[0].way is Way.BROADER:
                return reach if decided.blend_word in squeezed(tag.tag.label) else None
            if not (decided.confirms and _has_own_shelf(routes, decided.targets[0])):
                return reach
        return None

    def _carried(self, tag: AnchoredTag, placement: Placement) -> list[Placement]:
        if (reach := self._nearest(tag, placement)) is None:
            return [placement]
        (source, strength, path), routes = reach, placement.routes
        name, targets, *_ = self._decided[source]
        rest = [route for route in routes if route.target not in targets]
        return [
            placement._replace(routes=[Route(target, strength, Way.CARRIED, path, name), *rest])
            for target in targets
        ]


def _blend_word(derivation: Derivation, tag: AnchoredTag, target: int) -> str:
    """The tag's word, if it names a blend with the target's genre. Whoever sends `dance` to Pop may mean dance-pop."""
    meaning, names, above = tag.meaning, derivation.names, derivation.paths.above
    if target == NOTHING or not (meaning and meaning.named and meaning.term.head):
        return ""
    genres = [each.senses[0] for each in derivation.anchored_targets[target].meanings if each.named]
    names.ask_subgenres(genres)
    head, own = meaning.term.head, meaning.senses[0]
    blends = (each for genre in genres for each in names.subgenres[genre].get(head.key, ()))
    return squeezed(head.text) if any(each != own and own in above(each) for each in blends) else ""


def _has_own_shelf(routes: Sequence[Route], target: int) -> bool:
    """Whether the tag's own words lead to another tag for the same genre: `Euro-Techno`, beside `Techno`."""
    ends = {route.target: route.path.end for route in routes if route.path}
    return target in ends and ends.get(routes[0].target) == ends[target]


def _ruled_out(scores: Mapping[str, float], targets: Iterable[str]) -> frozenset[str]:
    among = targets if NO_MATCH in scores else scores
    return frozenset(iri for iri in among if scores.get(iri, REJECTED) == REJECTED)


def _senses_meant(
    tag: AnchoredTag, placed: Sequence[Placement], agreed: Sequence[Placement]
) -> list[str] | None:
    """The senses that agree with the decision. A translation, a guess or a list that it overrules was misread."""
    if senses := [each.sense for each in agreed if each.sense]:
        return senses
    is_doubtful = len(tag.meanings) > 1 or any(each.term.changes & _REWORDED for each in tag.meanings)
    return [] if is_doubtful and any(each.routes[0].way is Way.BROADER for each in placed) else None


def first_senses(placements: Placements) -> list[Placement]:
    return [term[0] for term in placements or _UNREAD]


def built_on(term: Term) -> list[str]:
    """A term's head. With none, its last word that has a say and is no place, and then the others."""
    if term.head:
        return [term.head.text]
    parts = [part for part in term.others if not part.roles & (Role.WITHOUT_SAY | Role.PLACE)]
    typed = term.text.casefold()
    return sorted((part.text for part in parts), key=lambda word: -typed.rfind(word))


def _whole_word(meaning: Meaning) -> str | None:
    """The head, or the word, that is all of a term."""
    term = meaning.term
    parts = [part for part in (term.head, *term.others) if part]
    return parts[0].text if len(parts) == 1 and meaning.rule is not Rule.PARENT else None
