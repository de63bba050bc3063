"""One vocabulary's tags, by the pivot concepts and the head words that lead to them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from genrebridge.alignment.relations.genres import Genres
from genrebridge.alignment.relations.names import Likeness, reduced
from genrebridge.alignment.relations.senses import Sense

ALIAS, _AMBIGUOUS, _LISTED = 0.9, 0.55, 0.9  # how sure each kind of step is


class Head(NamedTuple):
    key: str
    whole: bool = False  # a whole label, which leads only to the tags that list it


Node = Sense | str | Head  # a tag, a pivot concept's IRI, or the head of a label


class Side:
    """`displaced` tags are filed under a genre that is not above their own: Electronic, under Classical."""

    def __init__(self, senses: Sequence[Sense], genres: Genres) -> None:
        self.senses = senses
        self.entries: dict[Node, dict[Sense, float]] = defaultdict(dict)
        self.displaced = {sense for sense in senses if _is_displaced(sense, genres)}
        self.catch_alls = {sense for sense in senses if sense.is_catch_all}
        narrowed = self.displaced | self.catch_alls
        owned = {sense.concepts[0] for sense in senses if sense.firm and sense not in narrowed}
        for sense in senses:
            self.entries[sense][sense] = 1.0
            if sense.repeats_parent:
                continue
            for concept in sense.concepts:
                if sense.firm or concept not in owned:
                    self.entries[concept][sense] = naming(sense) ** 2  # an alias may be narrower
                if sense in self.catch_alls and concept not in owned:  # its branch holds the whole genre
                    for parent in (parent for parent in sense.parents if parent.main.words):
                        self.entries[concept].setdefault(parent, _LISTED)
            listed = [*sense.members, sense.main.words] if sense.members else []
            for concept in (concept for words in listed for concept in genres.named(words)):
                self.entries[concept][sense] = _LISTED
            for words in sense.members:
                self.entries[Head(reduced(words), whole=True)][sense] = _LISTED
            for name in sense.names:
                for likeness, key in name.keys:
                    if likeness is Likeness.REDUCED and (name.label.preferred or name.label.language):
                        self.entries[Head(key)].setdefault(sense, 1.0 if name.label.preferred else ALIAS)


def naming(sense: Sense) -> float:
    """How sure the step from a tag to its concept is."""
    return 1.0 if sense.firm else ALIAS if len(sense.concepts) == 1 else _AMBIGUOUS


def _is_displaced(sense: Sense, genres: Genres) -> bool:
    branches = {concept for parent in sense.parents for concept in parent.concepts}
    return bool(branches and sense.concepts) and all(
        branches.isdisjoint(genres.lineage(concept)) for concept in sense.concepts
    )
