"""The tags for one phrase of a query: those that it names, their kinds, or else its nearest neighbours."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

from genrebridge.discovery.search.links import Links, Weights, scaled, strongest
from genrebridge.discovery.search.phrasing import OR
from genrebridge.mapper.knowledge import Knowledge
from genrebridge.mapper.names import Named, Names
from genrebridge.mapper.paths import Paths, Step, best_paths
from genrebridge.mapper.reading.terms import Part, Role
from genrebridge.text.labels import SPELLINGS, LabelIndex, punctuation
from genrebridge.text.words import AND, form_of, joined_words, singular

_MOST_TAGS = 64  # for one phrase, so that a search stays quick
_REMEMBERED = 1 << 12


class Fit(IntEnum):
    """How near the tags are to what was asked, the nearest first."""

    EXACT = auto()  # one of them is that, under any name
    KINDS = auto()  # they are kinds of it
    NEIGHBOURS = auto()  # they are related words
    MENTIONS = auto()  # their names hold it
    BROADER = auto()  # they are genres above or beside it
    NONE = auto()


class Sense(NamedTuple):
    tags: Weights  # the heaviest first
    fit: Fit


NOTHING = Sense({}, Fit.NONE)


class Widener:
    def __init__(self, links: Links, knowledge: Knowledge) -> None:
        self._links, self._knowledge = links, knowledge
        self._shares = links.parameters.numbers("search")
        self._pivot_names = Names(knowledge)
        self.by_name, self.of = lru_cache(_REMEMBERED)(self._by_name), lru_cache(_REMEMBERED)(self._of)
        self._names = LabelIndex(
            list(links.names), lambda name, _: [(name, 0)], (*SPELLINGS, self._unordered)
        )

    def _by_name(self, text: str) -> Sense:
        """The tags for a text that is a label, or an alias that the labels' vocabulary gives."""
        tags = strongest(self._links.names[name] for name in self._names.find(text))
        return self._sense(tags, Fit.BROADER)

    def _of(self, part: Part) -> Sense:
        listed = self.by_name(part.text)
        if listed.fit is Fit.EXACT:
            return listed
        links, genres, places = self._links, self._named(part.genre).genres, self._named(part.place).places
        # Of a name's senses, the first that the labels have is meant.
        genre = next((each for each in genres if each in links.within), next(iter(genres), ""))
        nodes = [node for node in (part.word, genre, *places) if node]
        own = self._sense(listed.tags or strongest(links.within.get(node, {}) for node in nodes), Fit.KINDS)
        if own.fit is Fit.EXACT and (part.word in links.within or not part.roles & Role.DESCRIPTOR):
            return own
        is_word = bool(part.roles & (Role.MANNER | Role.DESCRIPTOR)) or not genre
        if own.tags and not is_word:
            return listed if listed.tags else own
        mentions = self._mentions([*nodes, *[singular(part.text)] * is_word])
        neighbours = strongest(self._neighbours(node) for node in nodes if is_word or not mentions)
        found = [own, self._sense(neighbours, Fit.NEIGHBOURS), self._sense(mentions, Fit.MENTIONS)]
        if genre and not any(each.tags for each in found):
            found.append(self._sense(strongest(self._broader(genre)), Fit.BROADER))
        if own.fit is Fit.EXACT:  # the genre `piano solo` is not all that has a piano
            return self._sense(strongest([own.tags, mentions]), own.fit)
        if (nearest := self._nearest(found)).tags:
            return nearest
        return self._sense(self._mentions([self._unordered(part.text)]), Fit.MENTIONS)

    def shared(self, first: Sense, second: Sense) -> Sense:
        """The tags whose names hold two phrases, neither of which is a label: `mellow piano`."""
        if Fit.EXACT in (first.fit, second.fit) or Fit.BROADER in (first.fit, second.fit):
            return NOTHING
        weight = self._shares["mention"]
        both = (tag for tag in first.tags if first.tags[tag] == second.tags.get(tag) == weight)
        return self._sense(dict.fromkeys(both, weight), Fit.MENTIONS)

    def _mentions(self, nodes: Sequence[str]) -> Weights:
        return strongest(self._links.mentions.get(node, {}) for node in nodes)

    def _neighbours(self, start: str) -> Weights:
        links = self._links

        def steps(node: str) -> Iterator[Step]:
            return ((end, "related", share) for end, share in links.related.get(node, {}).items())

        # Two steps may still be a near word; a third seldom is.
        paths = best_paths(start, steps, self._shares["related-back"] ** 2)
        return strongest(
            scaled(table.get(path.end, {}), path.strength)
            for path in paths
            for table in (links.within, links.mentions)
            if path.steps and (table is links.within or path.steps == 1)
        )

    def _broader(self, genre: str) -> Iterator[Weights]:
        """The nearest genres that are labels, with their kinds, and the genre's cousins on the way."""
        shares, reached = self._shares, 0.0
        for path in self._paths.around(genre, shares["least-weight"] / shares["broader"]):
            if path.strength < reached:
                return
            tags = self._links.within.get(path.end, {})
            is_label = max(tags.values(), default=0) >= shares["synonym"]
            # The kinds of a whole family, such as world music, are too far apart to stand for each other.
            if is_label or path.steps == 1 or (path.is_upward and len(self._paths.above(path.end)) > 1):
                yield scaled(tags, path.strength * shares["broader"] ** path.steps)
            reached = path.strength if is_label else reached

    def _nearest(self, senses: Sequence[Sense]) -> Sense:
        tags = strongest(sense.tags for sense in senses)
        best = max(tags.values(), default=0)
        least = max(self._shares["least-weight"], best * self._shares["rival"])
        fit = min((sense.fit for sense in senses if best in sense.tags.values()), default=Fit.NONE)
        return self._sense({tag: weight for tag, weight in tags.items() if weight >= least}, fit)

    def _sense(self, tags: Weights, fit: Fit) -> Sense:
        """`fit` holds unless a tag is heavy enough to be the very thing."""
        heaviest = sorted(tags.items(), key=lambda pair: (-pair[1], pair[0]))[:_MOST_TAGS]
        if not heaviest:
            return NOTHING
        return Sense(dict(heaviest), Fit.EXACT if heaviest[0][1] >= self._shares["synonym"] else fit)

    def _named(self, form: str) -> Named:
        self._pivot_names.ask_forms([form])
        return self._pivot_names.of_form[form]

    def _unordered(self, text: str) -> str:
        """Blind to order, number and `music`, but not to a list: `jazz or blues` is not `blues jazz`."""
        words = joined_words(text)
        kept = (word for word in words if word in (AND, OR) or word not in self._knowledge.lexicon.fillers)
        return (form := form_of(map(singular, kept))) and form + punctuation(text)

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self._knowledge.pivot, self._knowledge.places, self._links.parameters.numbers("step"))
