"""What the genre graph says of the labels: their other names, and the tags that each genre leads to."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from genrebridge.discovery.arrays import Scores, Sparse
from genrebridge.discovery.lexicon import PART, SYNONYM, Lexicon, heaviest, lookup_key
from genrebridge.errors import InputError
from genrebridge.mapper.normaliser import without_qualifier
from genrebridge.model.model import Model
from genrebridge.model.resolver import unlisted_tag
from genrebridge.ontology.tags import Tag
from genrebridge.ontology.terms import skos

# What a step keeps of a weight, from the genre that was asked for to a tag.
_TO_NARROWER = {"subgenre": 0.85, "head": 0.85, "fusion": 0.6}
_TO_BROADER = {"subgenre": 0.85, "head": 0.85, "fusion": 0.7}
_CLIMB = 0.7  # once, for a path that goes up at all: a broader tag holds much else
_SIDEWAYS = {"origin": 0.3, "related": 0.3}
_KIND = 0.8  # for a tag that the pivot lacks, to the genre that ends its name
_LONGEST_KIND = 3  # words; a longer tag, or one with `a` or `of` in it, is a description
_LIGHTEST = 0.2
_NEIGHBOURS = 5  # tags that a genre falls back on. Each has at least two thirds of the weight of the nearest


def label_tags(model: Model, labels: Sequence[str]) -> list[Tag]:
    """The target tag that each label names, or an unlisted tag where the target has none or several."""

    def tag_of(label: str) -> Tag:
        with suppress(InputError):
            if len(found := model.resolver.targets(label)) == 1:
                return found[0]
        return unlisted_tag("", [label])

    return [tag_of(label) for label in labels]


class GenreLinks:
    """The labels' tags, linked to the genres of a bridge's pivot."""

    def __init__(self, labels: Sequence[str], model: Model) -> None:
        self._labels, self.tags = labels, label_tags(model, labels)
        self._pivot, self._normaliser = model.derivation.pivot, model.derivation.normaliser
        self._named = [
            [self._pivot.index[concept] for concept, _, rule in anchored.anchors if rule.names_concept]
            for anchored in model.anchored(self.tags)
        ]
        rows = [
            (self._pivot.index[genre.value], label.value, kind == skos.prefLabel)
            for genre, label, kind in model.graph.rows("graph/pivot-names")
            if genre.value in self._pivot.index
        ]
        self._names: dict[int, set[str]] = defaultdict(set)
        by_name: dict[bool, dict[str, set[int]]] = {False: defaultdict(set), True: defaultdict(set)}
        for genre, qualified, is_preferred in rows:
            name = without_qualifier(qualified)
            if self._normaliser.bare_form(name):
                self._names[genre].add(name)
                for key in (self._key(name), self._key(self._normaliser.bare_form(name))):
                    by_name[is_preferred][key].add(genre)
        self._genres = by_name[False] | by_name[True]  # a genre's own name outranks another's alias

    def names(self) -> list[set[str]]:
        """Each tag's own names, with those of the genre that it stands for, if that is one genre."""
        return [
            {label, *(own.text for own in tag.labels), *(self._names[genres[0]] if len(genres) == 1 else ())}
            for label, tag, genres in zip(self._labels, self.tags, self._named, strict=True)
        ]

    def lexicon(self) -> Lexicon:
        """A genre among the labels leads to its tag and to narrower ones; any other, to its neighbours."""
        named, kinds, mentioned = self._anchors()
        within = np.maximum(_spread(named, self._pivot.upward(_TO_NARROWER)), kinds)
        around = np.maximum(self._nearness(np.maximum(named, kinds)), mentioned)
        meanings: dict[str, dict[int, float]] = defaultdict(dict)
        for key, genres in self._genres.items():
            columns = sorted(genres)
            if named[:, columns].any():
                meanings[key] = _at_least(within[:, columns].max(axis=1), _LIGHTEST)
            else:
                weights = around[:, columns].max(axis=1)
                nearest = _at_least(weights, max(_LIGHTEST, weights.max() * 2 / 3))
                meanings[key] = dict(heaviest(nearest, _NEIGHBOURS))
        for place, (label, tag) in enumerate(zip(self._labels, self.tags, strict=True)):
            for own in tag.labels:
                meanings[self._key(own.text)][place] = SYNONYM
            meanings[self._key(label)][place] = 1.0
        return Lexicon(
            self._labels, self._normaliser, {key: heaviest(tags) for key, tags in meanings.items()}
        )

    def _nearness(self, anchors: Scores) -> Scores:
        """From the genre that was asked for, a path may climb and then descend, or take one step sideways."""
        upward = self._pivot.upward
        below = _spread(anchors, upward(_TO_NARROWER))
        cousins = _spread(below, upward(_TO_BROADER).T.tocsr())
        beside = _spread(anchors, upward(_SIDEWAYS).maximum(upward(_SIDEWAYS).T))
        return np.asarray(np.maximum.reduce([below, _CLIMB * cousins, beside]))

    def _anchors(self) -> Scores:
        """As (tags, genres): the tag names the genre; is a kind of it (`detroit rap`); mentions it."""
        named, kinds, mentioned = anchors = np.zeros((3, len(self.tags), len(self._pivot.iris)), np.float32)
        for tag, (name, genres) in enumerate(zip(self._labels, self._named, strict=True)):
            if genres:
                named[tag, genres] = SYNONYM
                continue
            words = self._normaliser.words(name)
            is_name = len(words) <= _LONGEST_KIND and len(words) == len(self._key(name).split())
            for form in self._normaliser.parts(name):
                columns = list(self._genres.get(form, ()))
                mentioned[tag, columns] = PART
                if is_name and words[-1] in form.split():
                    kinds[tag, columns] = _KIND
        return anchors

    def _key(self, name: str) -> str:
        return lookup_key(self._normaliser, name)


def _spread(anchors: Scores, steps: Sparse) -> Scores:
    """For each tag and genre, the largest product of an anchor and the steps that lead on from it."""
    tags, genres = anchors.shape
    # Each tag becomes a node, with an edge to each of its anchors.
    edges = sparse.vstack([steps, sparse.csr_array(anchors)], format="csr", dtype=np.float64)
    costs = sparse.csr_array(
        (-np.log(edges.data), edges.indices, edges.indptr), shape=(genres + tags, genres + tags)
    )
    distances = dijkstra(costs, indices=genres + np.arange(tags), limit=-np.log(_LIGHTEST))
    return np.asarray(np.exp(-distances[:, :genres]), np.float32)


def _at_least(weights: Scores, least: float) -> dict[int, float]:
    return {int(tag): round(float(weights[tag]), 3) for tag in np.flatnonzero(weights >= least)}
