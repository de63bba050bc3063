"""Parts of a vocabulary: subtrees, concept schemes and collections."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from typing import Any

from pyoxigraph import NamedNode, Quad, Store

from genrebridge.ontology.namespaces import local_name, vocabulary_iri
from genrebridge.ontology.store import Statement, select
from genrebridge.ontology.terms import gb, skos
from genrebridge.reach import reachable
from genrebridge.text.lists import split_path

Links = dict[Any, set[Any]]


class Branches:
    """The statements of one vocabulary, ready to be cut."""

    def __init__(self, name: str, statements: Iterable[Statement]) -> None:
        self._quads = [Quad(subject, predicate, value) for subject, predicate, value in statements]
        store = Store()
        store.bulk_extend(self._quads)
        self._links: dict[str, Links] = defaultdict(lambda: defaultdict(set))
        for holder, held, kind in select(store, "read/membership"):
            self._links[kind.value][holder].add(held)
        self._concepts = self._links["scheme"].pop(NamedNode(vocabulary_iri(name)))
        self._holders = self._concepts | self._links["scheme"].keys() | self._links["member"].keys()
        self._labels: dict[str, Links] = defaultdict(lambda: defaultdict(set))
        for resource, label, role in select(store, "read/labels"):
            if resource in self._holders:
                self._labels[role.value][label.value.strip().casefold()].add(resource)

    def named(self, text: str) -> list[NamedNode]:
        """What has this IRI, or else this id, label, path or end of an IRI, or else this other name."""
        key = text.strip().casefold()
        readings: list[Callable[[], Iterable[NamedNode]]] = [
            lambda: (node for node in self._holders if node.value == text.strip("<> ")),
            lambda: (
                quad.subject
                for quad in self._quads
                if quad.predicate in (skos.notation, gb.path) and quad.object.value == text  # type: ignore[union-attr]
            ),
            lambda: self._at_path([key]),
            lambda: self._at_path(list(split_path(key))),
            lambda: (node for node in self._holders if local_name(node.value) == text),
            lambda: self._labels["alternative"][key],
        ]
        found = (sorted(set(reading()) & self._holders, key=str) for reading in readings)
        return next(filter(None, found), [])

    def limited_to(self, roots: Iterable[NamedNode]) -> list[Statement]:
        """The statements without the concepts outside these branches. A deprecated one follows its successor."""
        inside = _reach({node for root in roots for node in self._held_by(root)}, self._links["successor"])
        outside = self._concepts - inside
        kept = [
            quad
            for quad in self._quads
            if quad.subject not in outside and (quad.object not in outside or "Match" in quad.predicate.value)
        ]
        # Such as the SKOS-XL labels of what is gone.
        orphans = {quad.object for quad in self._quads if quad.subject in outside} - self._holders
        orphans -= {quad.object for quad in kept}
        return [quad.triple for quad in kept if quad.subject not in orphans]

    def is_empty(self, root: NamedNode) -> bool:
        return self._concepts.isdisjoint(self._held_by(root))

    def _held_by(self, root: NamedNode) -> set[Any]:
        children, schemes = self._links["child"], self._links["scheme"]
        if root in self._concepts:
            heirs = {heir for heir, replaced in self._links["successor"].items() if root in replaced}
            return _reach({root, *heirs}, children)
        if root in schemes:  # and those below its concepts that name no scheme
            return _reach(schemes[root], children, barred=set().union(*schemes.values()))
        return _reach({root}, self._links["member"])

    def _at_path(self, keys: list[str]) -> set[Any]:
        found = self._holders
        for depth, key in enumerate(keys):
            below = (
                {child for node in found for child in self._links["child"].get(node, ())} if depth else found
            )
            found = below & (self._labels["preferred"][key] | self._labels["plain"][key])
        return found


def _reach(start: set[Any], links: Links, barred: Set[Any] = frozenset()) -> set[Any]:
    """The nodes of `start`, and all that they lead to."""
    return set(reachable(None, lambda node: start if node is None else links.get(node, set()) - barred))
