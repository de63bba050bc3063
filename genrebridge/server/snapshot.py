"""The bridge under the decisions of one moment. A request reads one snapshot from start to end."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from itertools import count

from genrebridge.alignment.formats.pairs import Alignment, Pair, Row
from genrebridge.alignment.formats.statements import reified
from genrebridge.alignment.overruling import in_force, object_of
from genrebridge.alignment.stored import Ledger
from genrebridge.bridge import Bridge
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.model.decisions import read_decisions
from genrebridge.ontology.namespaces import DECISIONS_GRAPH
from genrebridge.ontology.store import Graph
from genrebridge.server.base import Base
from genrebridge.translation.tag_book import Text

_MOST_MET = 20_000
_MOST_SCORES_AHEAD = 1 << 23
_revisions = count()


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`filed` is what the file decides, and `ledger` what the bridge's graph would hold with that in it.

    `bridge` scores by those decisions, but its graph lacks them: to write a graph for each is too slow.
    """

    base: Base
    filed: Alignment
    ledger: Ledger
    bridge: Bridge
    revision: int = field(default_factory=_revisions.__next__)
    met: set[Text] = field(default_factory=set)  # those that `bridge` has cached

    @classmethod
    def of(cls, base: Base, filed: Alignment) -> "Snapshot":
        plain = cls(base, Alignment(), base.saved.stored, Bridge(base.model))
        return plain.changed(base, filed, {entry.subject for entry in filed.entries})

    def changed(self, base: Base, filed: Alignment, subjects: Collection[str]) -> "Snapshot":
        """The snapshot for a file that differs in the decisions about these source tags."""
        ledger, graph = base.saved.stored.adding(filed), Graph()
        rows = (row for row in ledger.rows if row.subject in subjects and not (row.denies or row.of_target))
        graph.add(DECISIONS_GRAPH, reified(rows, "Decision"))
        scores = {iri: each for iri, each in self.bridge.model.decisions.items() if iri not in subjects}
        scores |= {
            iri: each for iri, each in read_decisions(graph, base.model.graph).items() if iri in subjects
        }
        return Snapshot(base, filed, ledger, Bridge(base.model.with_same_prior(decisions=scores)))

    @cached_property
    def verdicts(self) -> list[Row]:
        """The decisions in force on source tags, those that deny one relation included."""
        return in_force(row for row in self.ledger.rows if not row.of_target)

    @cached_property
    def decisions(self) -> dict[str, list[Row]]:
        """Those that fix scores, by source tag."""
        by_tag = defaultdict(list)
        for row in self.verdicts:
            if not row.denies:
                by_tag[row.subject].append(row)
        return dict(by_tag)

    def stamp(self, source: str) -> str:
        """It stands for the decisions on a source tag, in any run of any server. With none, it is empty."""
        said = [
            (object_of(row), isinstance(row, Pair) and (row.negated or row.relation.value), row.comment)
            for row in self.decisions.get(source, ())
        ]
        return blake2b(repr(said).encode(), digest_size=8).hexdigest() if said else ""

    def warm_up(self) -> None:
        """Score the most frequent source tags now, so that the first requests are as quick as later ones."""
        room = min(_MOST_MET // 4, _MOST_SCORES_AHEAD // len(self.bridge.target_tags))
        tags = sorted(self.bridge.source_tags, key=lambda tag: -(self.base.saved.items(tag) or 0))[:room]
        names = [tag.name for tag in tags if len(tag.name) <= MAX_TAG_LENGTH]
        self.bridge.translate(names)
        self.meet([(name, None) for name in names])

    def meet(self, texts: Collection[Text]) -> None:
        if len(self.met) > _MOST_MET:
            self.met.clear()
        self.met.update(texts)
