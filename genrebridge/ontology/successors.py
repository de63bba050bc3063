"""Deprecated concepts, and what replaces them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from genrebridge.reach import reachable

# For each deprecated concept, the current ones that replace it. There may be none.
Successors = Mapping[str, tuple[str, ...]]


def successors_of(statements: Iterable[tuple[Any, Any]], concepts: Collection[str]) -> Successors:
    """From a vocabulary's deprecated or replaced resources, each with a replacement or with None.

    Chains are followed to their end. A concept that others of the vocabulary replace is deprecated too.
    """
    steps: dict[str, list[str]] = defaultdict(list)
    deprecated = set()
    for concept, successor in statements:
        if successor is None:
            deprecated.add(concept.value)
        elif successor != concept:
            steps[concept.value].append(successor.value)
    replaced = deprecated | {iri for iri, each in steps.items() if any(one in concepts for one in each)}

    def onward(iri: str) -> Iterable[str]:
        return steps.get(iri, ()) if iri in replaced or iri not in concepts else ()

    def current(iri: str) -> tuple[str, ...]:
        reached = (iri, *reachable(iri, onward))
        return tuple(sorted(each for each in reached if each in concepts and each not in replaced))

    found = {iri: current(iri) for iri in deprecated | steps.keys()}
    return {iri: each for iri, each in found.items() if iri in deprecated or (each and iri not in each)}
