"""What each target tag covers: the genres, places and words that its owner meant it to take."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from genrebridge.mapper.anchored import AnchoredTag, Meaning, Rule
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.pivot_graph import STANDING
from genrebridge.mapper.reading.terms import Role

_DEPTH = 0.001  # of two tags that cover a genre alike, the one nearer the top takes it, or the plainer name
_LEAST_SPECIAL_TAGS = 4  # Rock, Metal and Pop are no rock shop's list
_STRANGER = 0.01  # of two stand-ins, a kind of the genre takes it: `Heavy Metal`, not `Hard Rock`


class Cover(NamedTuple):
    """A target tag takes what lies at or under some node, if that has all these words and places too."""

    target: int
    strength: float
    conditions: frozenset[str] = frozenset()
    places: tuple[str, ...] = ()
    is_exact: bool = False  # the target tag is the node itself
    stands_in: bool = False  # it names another genre, and takes this one for want of a better
    by_home: bool = True  # its places may be where a genre is from, and need not be typed


Covers = dict[str, list[Cover]]  # by the IRI of a genre or a place, or by a word


class Coverage:
    """`narrower` holds, under each genre, the target tags that are one kind of it."""

    def __init__(self, derivation: Derivation, headings: set[int]) -> None:
        self._paths, self._places = derivation.paths, derivation.knowledge.places
        self._lexicon, self._names = derivation.knowledge.lexicon, derivation.names
        self._pivot, self._targets = derivation.pivot, derivation.anchored_targets
        self._speciality_share = derivation.parameters.number("speciality-share")
        self._shares: Mapping[str, float] = derivation.parameters.numbers("cover")
        self.covers: Covers = defaultdict(list)
        self.narrower: Covers = defaultdict(list)
        meanings = (
            each for target in derivation.anchored_targets for each in (*target.meanings, target.whole)
        )
        self._names.ask_forms(form for each in meanings if each for form in self._place_and_head(each))
        for position, target in enumerate(derivation.anchored_targets):
            if target.is_music and position not in headings:
                for node, cover in self._of(position, target):
                    self.covers[node].append(cover)
        self._add_stand_ins(derivation.parameters.number("parting-kinds"))
        for node, covers in self.covers.items():
            for cover in covers:
                weak = Cover(cover.target, cover.strength * self._shares["narrower"], places=cover.places)
                if cover.conditions or cover.places:
                    self.narrower[node].append(weak)
                for parent, kind, _ in self._paths.steps(node) if cover.is_exact else ():
                    if kind == "subgenre":
                        self.narrower[parent].append(weak)

    @cached_property
    def speciality(self) -> str | None:
        """The narrowest genre that most of the target's genres lie under, as jazz in a jazz shop's list."""
        above = self._paths.above
        genres = [genre for target in self._targets if (genre := target.first_genre)]
        counts = Counter(each for genre in genres for each in above(genre))
        least = max(self._speciality_share * len(genres), _LEAST_SPECIAL_TAGS)
        shared = (genre for genre, count in counts.items() if count >= least)
        return max(shared, key=lambda genre: len(above(genre)), default=None)

    def _add_stand_ins(self, parting_kinds: float) -> None:
        """`Heavy Metal` takes all metal, where no tag covers that."""
        taken = {
            node
            for node, covers in self.covers.items()
            if any(not (c.conditions or c.places) for c in covers)
        }
        own = {node: list(covers) for node, covers in self.covers.items()}
        for node, covers in own.items():
            for wider, kind, share in self._paths.steps(node):
                if kind not in STANDING or wider in taken:
                    continue
                if kind == "stands-for" or self._other_kinds(own, node, wider) < parting_kinds:
                    share -= _STRANGER * (wider not in self._paths.above(node))
                    self.covers[wider] += (
                        each._replace(strength=each.strength * share, is_exact=False, stands_in=True)
                        for each in covers
                    )

    def _other_kinds(self, covers: Covers, genre: str, wider: str) -> int:
        """How many target tags lie under the wider genre, and not under this one."""
        above = self._paths.above
        kinds = (node for node in covers if wider in above(node) and genre not in above(node))
        return len({cover.target for node in kinds for cover in covers[node]})

    def _of(self, position: int, target: AnchoredTag) -> Iterator[tuple[str, Cover]]:
        shares = self._shares
        is_list = len({(each.senses, each.conditions) for each in target.meanings}) > 1
        for meaning in (*target.meanings, *filter(None, [target.whole])):
            strength = 1 - _DEPTH * (len(target.lineage) + self._indirectness(target, meaning))
            strength *= shares["in-list"] if is_list else 1
            if meaning.rule in (Rule.PLACE, None):
                yield from self._without_head(meaning, Cover(position, strength, is_exact=not is_list))
                continue
            cover = Cover(
                position, strength, meaning.conditions, meaning.places, meaning.named and not is_list
            )
            if meaning.rule is Rule.HINT:
                yield from self._without_head(meaning, Cover(position, strength))
                cover = Cover(position, strength * shares["hint"], places=meaning.places)
            elif meaning.rule is Rule.RELATIVES:
                yield from self._without_head(meaning._replace(places=()), Cover(position, strength))
            cover = self._in_branch(cover, meaning, target)
            yield from self._with_head(meaning, cover)
            yield from self._by_place_and_head(meaning, cover)
            if meaning.term.roles & Role.HOLDER:  # `Jazz CDs` takes all jazz, unless there is `Jazz`
                held = (part.key.split() for part in meaning.term.others if part.roles & Role.HOLDER)
                conditions, share = cover.conditions.difference(*held), shares["catch-all"]
                yield from self._with_head(
                    meaning, cover._replace(strength=cover.strength * share, conditions=conditions)
                )

    def _indirectness(self, target: AnchoredTag, meaning: Meaning) -> float:
        """How far a tag's term is from its genre's own name: `Dance`, then `Club`, then `Club-House`."""
        if whole := target.meaning:
            meaning, name = whole, target.tag.label
        else:
            name = meaning.term.head.text if meaning.term.head else ""
        if not meaning.named:
            return 0
        own = self._lexicon.name_key(self._pivot.label(meaning.senses[0]))
        return (own != self._lexicon.name_key(name)) / 4 + bool(meaning.term.others) / 2

    def _by_place_and_head(self, meaning: Meaning, cover: Cover) -> Iterator[tuple[str, Cover]]:
        """`German Rock` takes German prog rock, whether or not the pivot has it as one name."""
        if forms := self._place_and_head(meaning):
            place, genre = forms
            places, above = self._names.of_form[place].places, self._paths.above(meaning.senses[0])
            wider = (each for each in self._names.of_form[genre].genres if each in above)
            yield from (
                (each, cover._replace(places=places, is_exact=False, by_home=False))
                for each in wider
                if places
            )

    def _place_and_head(self, meaning: Meaning) -> tuple[str, ...]:
        """The forms of the two, if the meaning is one name that is made of them."""
        if not (meaning.named and meaning.term.head):
            return ()
        first, *rest = meaning.term.head.text.split()
        place, genre = self._lexicon.part((first,)), self._lexicon.genre(tuple(rest))
        return (place.place, genre) if place and place.place and genre else ()

    def _in_branch(self, cover: Cover, meaning: Meaning, target: AnchoredTag) -> Cover:
        """Under a parent that it is no kind of, a tag covers less; under a place, only that place's."""
        parents = [
            each for parent in target.parents for each in parent.meanings if each.senses or each.places
        ]
        above = self._paths.above(meaning.senses[0])
        if not parents or any(sense in above for each in parents for sense in each.senses[:1] if each.named):
            return cover
        first, music_of = parents[0], self._places.music_of
        places = first.places or (tuple(music_of.get(first.senses[0], ()))[:1] if first.named else ())
        if places and music_of.keys().isdisjoint(above) and not target.reading.terms[0].places:
            return cover._replace(places=cover.places or places, is_exact=False)
        return cover._replace(strength=cover.strength * self._shares["misfiled"])

    def _with_head(self, meaning: Meaning, cover: Cover) -> Iterator[tuple[str, Cover]]:
        shares, term = self._shares, meaning.term
        share = (
            shares["misfiled"] if meaning.rule is Rule.PARENT else shares["in-list"] * shares["with-brackets"]
        )
        yield from (
            (genre, cover._replace(strength=cover.strength * share, is_exact=False))
            for genre in meaning.listed
        )
        if term.roles & Role.CATCH_ALL and not meaning.named:
            cover = cover._replace(strength=cover.strength * shares["catch-all"])
        elif term.asides and meaning.rule is not Rule.LINK:
            cover = cover._replace(
                strength=cover.strength * shares["with-brackets"],
                is_exact=cover.is_exact and not meaning.listed,
            )
        first, *others = meaning.senses
        yield first, cover
        loose = cover._replace(is_exact=False)
        yield from (
            (sense, loose._replace(strength=cover.strength * shares["other-sense"])) for sense in others
        )
        if meaning.named:
            names_place = bool(term.head and term.head.roles & Role.PLACE)
            yield from (
                (place, cover if names_place else loose) for place in self._places.music_of.get(first, ())
            )

    def _without_head(self, meaning: Meaning, cover: Cover) -> Iterator[tuple[str, Cover]]:
        if meaning.places and not meaning.term.unknown:
            place = meaning.places[0]
            cover = cover._replace(
                conditions=meaning.conditions, is_exact=cover.is_exact and not meaning.conditions
            )
            yield from ((node, cover) for node in (place, *self._places.genres.get(place, ())))
        elif meaning.conditions:
            yield (
                min(meaning.conditions),
                Cover(
                    cover.target, cover.strength * self._shares["word"], meaning.conditions, meaning.places
                ),
            )
