"""What a bridge knows of genres and words: its pivot and its lexicon, with all that follows from them."""

import json
import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from genrebridge.mapper.pivot_graph import PivotGraph, Places
from genrebridge.mapper.reading.dictionary import Dictionary
from genrebridge.mapper.reading.lexicon import Lexicon
from genrebridge.mapper.reading.reader import Reader
from genrebridge.ontology.store import Graph
from genrebridge.text.splitter import Splitter

Members = Mapping[str, bytes]
SOURCES = ("pivot", "lexicon")


def packed(documents: Mapping[str, Any]) -> dict[str, bytes]:
    """Members from N-Quads and from what JSON can hold, each compressed."""
    return {
        f"{name}.z": zlib.compress(
            content
            if isinstance(content, bytes)
            else json.dumps(content, sort_keys=True, ensure_ascii=False, separators=(",", ":")).encode(),
            1,
        )
        for name, content in documents.items()
    }


class Knowledge:
    """It is held as the compressed members that a bridge saves, and each is unpacked on first use.

    Under `pivot/` and `lexicon/`: `graph.nq` is what people may edit, `index.nq` the part of the forms graph
    that anchoring reads, and `forms.nq` the rest of it. `pivot_study` and `lexicon_study` make them.
    """

    def __init__(self, members: Members) -> None:
        self.members = members

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_knowledge, (self.members,)

    def document(self, name: str) -> Any:
        return json.loads(zlib.decompress(self.members[f"{name}.json.z"]))

    def nquads(self, *parts: str, sources: tuple[str, ...] = SOURCES) -> bytes:
        names = (f"{source}/{part}.nq.z" for part in parts for source in sources)
        return b"".join(zlib.decompress(self.members[name]) for name in names if name in self.members)

    def label(self, node: str) -> str:
        """The name of a genre or a place."""
        return self.pivot.label(node) if node in self.pivot.index else self.places.labels.get(node, node)

    @cached_property
    def index(self) -> Graph:
        """What the default mapping's queries read. It is small, so that a short run need not parse the rest."""
        return Graph(self.nquads("index"))

    @cached_property
    def graph(self) -> Graph:
        """The pivot and its forms."""
        return Graph(self.nquads("graph", "index", "forms", sources=("pivot",)))

    @property
    def words(self) -> Lexicon:
        """A new lexicon with the words and places alone."""
        return Lexicon(**self.document("lexicon/words"))

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(**self.document("lexicon/words"), **self.document("pivot/names"))

    @cached_property
    def head_first(self) -> frozenset[str]:
        """The codes of the languages that put a head before its modifiers."""
        return frozenset(self.document("lexicon/languages")["head-first"])

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary(lambda name: (self.document(f"{source}/dictionary/{name}") for source in SOURCES))

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.lexicon, self.dictionary, self.head_first)

    @cached_property
    def splitter(self) -> Splitter:
        words, rare, compounds = self.document("pivot/splitter")
        return Splitter(words, rare, {word: tuple(pieces) for word, pieces in compounds.items()})

    @cached_property
    def pivot(self) -> PivotGraph:
        iris, labels, edges, alias_counts = self.document("pivot/concepts")
        return PivotGraph(
            tuple(iris),
            tuple(labels),
            np.array(edges, np.int32).reshape(-1, 3),
            np.array(alias_counts, np.int32),
        )

    @cached_property
    def holders(self) -> dict[str, list[int]]:
        """The positions of the concepts whose label holds each word."""
        return dict(self.document("pivot/words"))

    @cached_property
    def places(self) -> Places:
        return Places(**self.document("lexicon/places"), **self.document("pivot/places"))


_in_use = WeakValueDictionary[frozenset[tuple[str, bytes]], Knowledge]()


def shared_knowledge(members: Members) -> Knowledge:
    """Most bridges hold the same pivot and lexicon. Those that are open together unpack them once."""
    return _in_use.setdefault(frozenset(members.items()), Knowledge(members))
