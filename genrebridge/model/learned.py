"""What a bridge learned from annotations."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from genrebridge.archive import Archive, Member
from genrebridge.learners.link import ItemScale, Link
from genrebridge.learners.weights import Indices, WeightTable
from genrebridge.mapper.counterparts import SAME_CONCEPT
from genrebridge.numeric.arrays import Dense, Sparse

_PREFIX = "learned/"
_DENSE_PARTS = ("directions", "by_direction", "factors", "by_factor")
_LEAD = np.float32(0.05)  # of a counterpart's logit over the next


@dataclass(frozen=True, eq=False)
class Learned:
    """Weights on top of the prior. Tags are named by IRI, so they outlast changes to the graph."""

    learner: str  # hierarchical, map or ml
    sources: tuple[str, ...]  # the table's tags
    targets: tuple[str, ...]
    seen: NDArray[np.bool_]  # for each source: whether an item with target tags held it
    disputed: NDArray[np.bool_]  # and whether some target went with it more often than its counterpart did
    table: WeightTable
    bias: Dense
    link: Link | None  # with none, the logit is the plain sum of the weights and the bias

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {iri: position for position, iri in enumerate(self.sources)}

    def has_seen(self, iri: str) -> bool:
        """Whether the annotations held this source tag."""
        return iri in self._positions and bool(self.seen[self._positions[iri]])

    def rows(self, iris: Sequence[str], pairwise: Dense) -> Dense:
        """For source tags with these prior weights, the rows that an item sums.

        The first columns are the tag's weight for each target tag. With a link, two follow: 1, which sums
        to the item's size; and 1 if the tag has a counterpart that the annotations do not dispute.
        """
        positions = _lookup(self._positions, iris)
        weights = self.table.rows(positions, pairwise)
        if self.link is None:
            return weights
        leads = (pairwise.max(axis=1) >= SAME_CONCEPT) & ~np.append(self.disputed, False)[positions]
        return np.column_stack([weights, np.ones(len(weights), np.float32), leads])

    def logits(self, cold: Dense, summed: Dense) -> Dense:
        """An item's logits from its cold scores and its summed rows; or a block of items'."""
        if self.link is None:
            return summed + self.bias
        sizes, leads = summed.T[-2], summed.T[-1]
        logits = self.link.logits(cold, summed[..., :-2], sizes)
        logits += self.bias
        alone = (sizes < 1.01) & (leads > 0.99)
        if np.count_nonzero(alone):
            _put_first(np.atleast_2d(logits), np.atleast_2d(cold), np.flatnonzero(alone))
        return logits

    def for_targets(self, iris: Sequence[str]) -> "Learned":
        """The same weights for a target vocabulary that gained, lost or reordered tags.

        A new tag gets the median bias and slope.
        """
        if tuple(iris) == self.targets:
            return self
        old = _lookup({iri: position for position, iri in enumerate(self.targets)}, iris)

        def carried(values: Dense) -> Dense:
            return np.append(values, np.median(values))[old]

        link = self.link and replace(self.link, slopes=carried(self.link.slopes))
        table = self.table.of_targets(old)
        return replace(self, targets=tuple(iris), table=table, bias=carried(self.bias), link=link)

    def members(self) -> dict[str, Member]:
        """What to save, under names that start with `learned/`."""
        link, own = self.link, self.table.own
        facts = {
            "sources": self.sources,
            "targets": self.targets,
            "gain": self.table.gain,
            "link": link and {"scale": asdict(link.scale), "size": link.by_size, "breadth": link.by_breadth},
        }
        members: dict[str, Member] = {
            "facts.json": json.dumps(facts, sort_keys=True).encode(),
            "seen": self.seen,
            "disputed": self.disputed,
            "bias": self.bias,
            "own_values": own.data,
            "own_targets": own.indices.astype(np.int32),
            "own_starts": own.indptr.astype(np.int32),
            **{name: np.ascontiguousarray(getattr(self.table, name)) for name in _DENSE_PARTS},
            **({"slopes": link.slopes} if link else {}),
        }
        return {_PREFIX + name: member for name, member in members.items()}


def read_learned(archive: Archive, learner: str) -> Learned:
    facts, arrays = json.loads(archive.member(f"{_PREFIX}facts.json")), archive.arrays(_PREFIX)
    sources, targets = tuple(facts["sources"]), tuple(facts["targets"])
    own = Sparse(
        (arrays["own_values"], arrays["own_targets"], arrays["own_starts"]), (len(sources), len(targets))
    )
    own.check_format()
    table = WeightTable(float(facts["gain"]), own=own, **{name: arrays[name] for name in _DENSE_PARTS})
    saved = facts["link"]
    link = saved and Link(ItemScale(**saved["scale"]), arrays["slopes"], saved["size"], saved["breadth"])
    learned = Learned(
        learner, sources, targets, arrays["seen"], arrays["disputed"], table, arrays["bias"], link
    )
    _check_shapes(learned)
    return learned


def _check_shapes(learned: Learned) -> None:
    table, sources, targets = learned.table, len(learned.sources), len(learned.targets)
    slopes = learned.link.slopes if learned.link else learned.bias
    if not (
        learned.seen.shape == learned.disputed.shape == (sources,)
        and learned.bias.shape == slopes.shape == (targets,)
        and table.directions.shape == table.by_direction.shape == (len(table.directions), targets)
        and table.factors.shape == (sources, len(table.by_factor))
        and table.by_factor.shape[1:] == (targets,)
    ):
        raise ValueError("its learned weights do not fit its tags")


def _lookup(positions: dict[str, int], iris: Sequence[str]) -> Indices:
    return np.array([positions.get(iri, -1) for iri in iris], np.intp)


def _put_first(logits: Dense, cold: Dense, items: Indices) -> None:
    """Raise the counterpart of these one-tag items above the targets that are merely more frequent."""
    counterparts = cold[items].argmax(axis=1)
    own = logits[items, counterparts]
    logits[items, counterparts] = -np.inf
    logits[items, counterparts] = np.maximum(own, logits[items].max(axis=1) + _LEAD)
