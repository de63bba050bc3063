"""The pivot's concepts and edges as arrays, and the places that they belong to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy import sparse

PARENTHOOD = ("subgenre", "second-parent", "fusion", "head")  # an origin is influence, not parenthood
FILING = ("often-filed", "sometimes-filed")
STANDING = ("stands-for", "loosely-stands-for")
BARRED = "never-filed"
EDGE_KINDS = (*PARENTHOOD, "origin", "related", "neighbour", "distant-neighbour", *STANDING, *FILING, BARRED)


@dataclass(frozen=True, eq=False)
class PivotGraph:
    """Concepts in the order of their IRIs. A row of `edges` is a child, a parent and an index into EDGE_KINDS."""

    iris: tuple[str, ...]
    labels: tuple[str, ...]
    edges: NDArray[np.int32]
    alias_counts: NDArray[np.int32]

    @cached_property
    def index(self) -> dict[str, int]:
        return {iri: position for position, iri in enumerate(self.iris)}

    def label(self, concept: str) -> str:
        return self.labels[self.index[concept]]

    def upward(self, weights: Mapping[str, float]) -> "sparse.csr_array":
        """Children by parents. A pair with edges of several kinds takes the heaviest of `weights`."""
        from scipy import sparse

        edges = self.edges[np.isin(self.edges[:, 2], [EDGE_KINDS.index(kind) for kind in weights])]
        values = np.array([weights.get(kind, 0) for kind in EDGE_KINDS], np.float32)[edges[:, 2]]
        heaviest_first = np.argsort(-values, kind="stable")
        size = len(self.iris)
        cells = edges[heaviest_first, 0].astype(np.int64) * size + edges[heaviest_first, 1]
        kept = heaviest_first[np.unique(cells, return_index=True)[1]]
        return sparse.csr_array((values[kept], (edges[kept, 0], edges[kept, 1])), shape=(size, size))


@dataclass(frozen=True, eq=False)
class Places:
    """Places, peoples and languages by IRI."""

    labels: Mapping[str, str]
    within: Mapping[str, Sequence[str]]
    home_markets: Sequence[str]  # whose music shops do not file as world music
    of_genre: Mapping[str, Sequence[str]]  # where each genre is from
    music_of: Mapping[str, Sequence[str]]  # the places whose whole music a genre is

    @cached_property
    def genres(self) -> dict[str, list[str]]:
        """The genres that are each place's whole music."""
        genres: dict[str, list[str]] = {}
        for genre, places in self.music_of.items():
            for place in places:
                genres.setdefault(place, []).append(genre)
        return genres
