"""What a search returns."""

from collections.abc import Iterator
from dataclasses import dataclass

from genrebridge.discovery.search.query import Term


@dataclass(frozen=True)
class Match:
    """The tag that served one term of the query best, for one item."""

    term: str
    tag: str
    weight: float  # how near the tag is to the term
    score: float  # the item's score for the tag
    sources: tuple[tuple[str, float], ...]  # how far each raised or lowered the estimate, the strongest first
    fit: float  # the chance that the item fits the term by any of its tags; after `like`, the likeness

    @property
    def known(self) -> bool:
        """Whether the item is labelled with the tag."""
        return self.score == 1


@dataclass(frozen=True)
class Hit:
    item: str
    score: float
    artist: str | None
    title: str | None
    matches: tuple[Match, ...]  # one for each term


@dataclass(frozen=True)
class SearchResults:
    """The hits, best first. Iterating or indexing gives them too."""

    hits: tuple[Hit, ...]
    terms: tuple[Term, ...]  # how the query was read
    unknown: tuple[str, ...]  # words of the query that lead to no tag

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __len__(self) -> int:
        return len(self.hits)

    def __getitem__(self, rank: int) -> Hit:
        return self.hits[rank]
