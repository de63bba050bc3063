"""How a tag reaches a target tag."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from genrebridge.mapper.anchored import Meaning
from genrebridge.mapper.paths import Path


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


class Route(NamedTuple):
    """For the ways in `SAME`, the strength is the counterpart's level."""

    target: int
    strength: float
    way: Way
    path: Path | None = None
    decided_on: str | None = None
    by_alias: bool = False
    by_stand_in: bool = False


class Placement(NamedTuple):
    """Where one sense of one term can go."""

    meaning: Meaning | None
    sense: str | None
    routes: Sequence[Route]


Placements = list[list[Placement]]  # for each term of a tag, one for each of its senses
