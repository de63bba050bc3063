"""A tag with all that the graph says of it: the input of a prior."""

from dataclasses import dataclass
from enum import Enum
from operator import attrgetter
from typing import NamedTuple

from genrebridge.mapper.reading.terms import Reading, Term
from genrebridge.ontology.namespaces import GB
from genrebridge.ontology.tags import Tag

_IS_NAMED = attrgetter("named")


class Rule(Enum):
    """A way to anchor a tag. `genrebridge.ttl` describes each."""

    LINK = "link"
    PARENT = "parent"
    LABEL = "label"
    BROAD_LINK = "broad-link"
    PARTS = "parts"
    PLACE = "place"
    HINT = "hint"
    IN_DEGREE = "in-degree"
    SHARED_WORDS = "shared-words"
    RELATIVES = "relatives"

    __hash__ = object.__hash__  # Enum's own is slow

    @property
    def iri(self) -> str:
        return f"{GB}{self.value}-rule"


class Anchor(NamedTuple):
    concept: str
    weight: float
    rule: Rule


class Meaning(NamedTuple):
    """One term of a tag, in the pivot."""

    term: Term
    rule: Rule | None = None
    senses: tuple[str, ...] = ()  # the concepts that its head may be, the likeliest first
    named: bool = False  # it is that concept, and not merely under it
    conditions: frozenset[str] = frozenset()  # the words that make it narrower: `slow` in `slow rock`
    places: tuple[str, ...] = ()
    seconds: tuple[str, ...] = ()  # the genres that its other words name or suggest
    listed: tuple[str, ...] = ()  # the genres that it names too: in brackets, or without its parent


@dataclass(frozen=True, slots=True, weakref_slot=True, eq=False)
class AnchoredTag:
    """`parents` are those in the tag's own vocabulary. `whole` is the genre that its terms name together."""

    tag: Tag
    reading: Reading
    anchors: tuple[Anchor, ...]  # the heaviest first
    meanings: tuple[Meaning, ...] = ()
    whole: Meaning | None = None
    parents: tuple["AnchoredTag", ...] = ()
    is_music: bool = True  # false in a branch about something else: `Sports > Swing`

    @property
    def named(self) -> bool:
        """Whether the pivot has this very genre, or each one that the tag lists."""
        if not self.meanings:
            return bool(self.anchors) and self.anchors[0].rule in (Rule.LINK, Rule.LABEL, Rule.PARENT)
        return self.whole is not None or all(map(_IS_NAMED, self.meanings))

    @property
    def meaning(self) -> Meaning | None:
        """The one thing that the tag means, unless it lists several."""
        if self.whole or len(self.meanings) == 1:
            return self.whole or self.meanings[0]
        alike = (
            len({(each.senses, each.conditions, each.places) for each in self.meanings}) == 1
        )  # Hip-Hop/Rap
        return self.meanings[0] if alike and self.meanings[0].senses else None

    @property
    def first_genre(self) -> str | None:
        """The commonest sense of its first term."""
        return self.meanings[0].senses[0] if self.meanings and self.meanings[0].senses else None

    @property
    def lineage(self) -> list[list["AnchoredTag"]]:
        """Its parents, then theirs, and so on."""
        generations, generation = [], list(self.parents)
        while generation:
            generations.append(generation)
            generation = list(dict.fromkeys(above for each in generation for above in each.parents))
        return generations
