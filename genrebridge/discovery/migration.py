"""Opening an index of format version 1, which held a table of names and no graph."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from genrebridge.bridge import Bridge
from genrebridge.discovery.linking import LabelLinker
from genrebridge.discovery.search.links import Links
from genrebridge.mapper.knowledge import Knowledge
from genrebridge.mapper.reading.lexicon import Lexicon

_MOST_REORDERED = 3  # words


def from_version_1(tags: Sequence[str], encoded: bytes) -> tuple[Links, Knowledge]:
    """Every name that it knew keeps its tags and weights, for they may come from the user's own pivot and
    bridge. The core graph and the lexicon add the rest."""
    saved = json.loads(encoded)
    linker = LabelLinker(tags, Bridge.build(None, list(tags), target_name="labels").model)
    compounds = {
        " ".join(sorted(words.split())): word for word, words in saved["normaliser"]["compounds"].items()
    }
    names = {
        name: {tags[tag]: weight for tag, weight in weights}
        for key, weights in saved["meanings"].items()
        if weights
        for name in _spellings(key, compounds, linker.knowledge.lexicon)
    }
    return replace(linker.links, names=names | linker.links.names), linker.knowledge


def _spellings(key: str, compounds: Mapping[str, str], lexicon: Lexicon) -> Iterator[str]:
    """A key was a name's words, split and sorted. The reader needs the order of a name that is new to it."""
    words = tuple(key.split())
    yield key
    if key in compounds:
        yield compounds[key]
    if 1 < len(words) <= _MOST_REORDERED and not lexicon.part(words):
        yield from map(" ".join, permutations(words))
