"""The one search for all that a chain of steps leads to."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reachable(start: Node, steps: Callable[[Node], Iterable[Node]]) -> Iterator[Node]:
    """The other nodes, nearest first, and each once even in a cycle.

    >>> "".join(reachable("a", {"a": "bc", "b": "d", "c": "ad", "d": ""}.__getitem__))
    'bcd'
    """
    queue, seen = [start], {start}
    for current in queue:
        for node in steps(current):
            if node not in seen:
                seen.add(node)
                queue.append(node)
                yield node
