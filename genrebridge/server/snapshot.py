"""The bridge under the decisions of one moment. A request reads one snapshot from start to end."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

from genrebridge.alignment.formats.pairs import Alignment, Row
from genrebridge.alignment.formats.statements import reified
from genrebridge.alignment.overruling import in_force, overruled
from genrebridge.alignment.stored import Ledger, ledger_of, with_ledger
from genrebridge.bridge import Bridge
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.model.decisions import read_decisions
from genrebridge.model.model import Model
from genrebridge.ontology.namespaces import DECISIONS_GRAPH
from genrebridge.ontology.store import Graph
from genrebridge.ontology.tags import Label, Tag
from genrebridge.server.completion import Completer

_MOST_MET = 20_000
_MOST_SCORES_AHEAD = 1 << 23
_revisions = count()


class Base:
    """The bridge as it was saved, and what no decision changes."""

    def __init__(self, model: Model, stored: Ledger | None = None) -> None:
        self.model = model
        self.stored = stored or ledger_of(model)
        _ = model.prior, model.resolver  # made now, so that every snapshot shares them

    def listing(self, tags: Collection[Tag]) -> "Base":
        """With these tags, which someone has decided on, added to the source vocabularies."""
        return Base(self.model.with_source_tags(tags), self.stored) if tags else self

    def meaning(self, filed: Iterable[Row]) -> "Base":
        """With the target tags read as the file says, which takes a new derivation."""
        rows = overruled(self.stored.rows, (row for row in filed if row.of_target))
        ledger = replace(self.stored, rows=tuple(rows))
        if ledger.meanings == ledger_of(self.model).meanings:
            return self
        return Base(with_ledger(self.model, ledger), self.stored)

    def items(self, tag: Tag) -> int | None:
        """How many items carry the tag: in the table that it came from, or else in the annotations."""
        counts = self.model.cooccurrence
        if tag.count is not None or counts is None:
            return tag.count
        together = counts.of(tag.iri, tag.iri)
        return together.source or together.target

    @cached_property
    def targets(self) -> Completer:
        return Completer(self.model.derivation.targets, self.items)

    @cached_property
    def sources(self) -> Completer:
        return Completer(self.model.derivation.sources, self.items)

    @cached_property
    def genres(self) -> Completer:
        """The pivot's concepts, as tags of no system."""
        pivot = self.model.derivation.pivot
        concepts = zip(pivot.iris, pivot.labels, strict=True)
        tags = (Tag("", iri, label, label, (Label(label, "", True),)) for iri, label in concepts)
        return Completer(tags, self.items)

    @cached_property
    def languages(self) -> list[str]:
        """Those in which the target has preferred labels."""
        labels = (label for tag in self.model.derivation.targets for label in tag.labels)
        return sorted({label.language for label in labels if label.preferred and label.language})

    @cached_property
    def notes(self) -> dict[str, list[str]]:
        """Definitions and the like, by the tag's IRI."""
        notes = defaultdict(list)
        for tag, note in self.model.graph.rows("server/notes"):
            notes[tag.value].append(note.value)
        return dict(notes)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`filed` holds the decisions in the file, and `decisions` those in force that fix scores.

    `bridge` scores by them, but its graph lacks them: copying a graph is too slow to do for each decision.
    """

    base: Base
    filed: tuple[Row, ...]
    decisions: tuple[Row, ...]
    bridge: Bridge
    rest: Alignment  # the file's metadata and remarks
    revision: int = field(default_factory=_revisions.__next__)
    met: set[tuple[str, str | None]] = field(
        default_factory=set
    )  # texts and systems that `bridge` has cached

    @classmethod
    def of(cls, base: Base, filed: Collection[Row], rest: Alignment) -> "Snapshot":
        plain = cls(base, (), (), Bridge(base.model), rest)
        return plain.changed(filed, {row.subject for row in filed})

    @cached_property
    def ledger(self) -> Ledger:
        """What the bridge's graph would hold with the file's decisions in it."""
        return self.base.stored.adding(replace(self.rest, rows=self.filed))

    def changed(self, filed: Iterable[Row], subjects: Collection[str]) -> "Snapshot":
        """The snapshot for a file that differs in the decisions about these source tags."""
        filed = tuple(filed)
        rows = [
            row for row in overruled(self.base.stored.rows, filed) if not row.denies and not row.of_target
        ]
        graph = Graph()
        graph.add(DECISIONS_GRAPH, reified((row for row in rows if row.subject in subjects), "Decision"))
        scores = {iri: each for iri, each in self.bridge.model.decisions.items() if iri not in subjects}
        model = self.base.model.with_same_prior(decisions=scores | dict(read_decisions(graph)))
        return Snapshot(self.base, filed, tuple(in_force(rows)), Bridge(model), self.rest)

    def warm_up(self) -> None:
        """Score the most frequent source tags now, so that the first requests are as quick as later ones."""
        room = min(_MOST_MET // 4, _MOST_SCORES_AHEAD // len(self.bridge.target_tags))
        tags = sorted(self.bridge.source_tags, key=lambda tag: -(self.base.items(tag) or 0))[:room]
        names = [tag.name for tag in tags if len(tag.name) <= MAX_TAG_LENGTH]
        self.bridge.unmatched(names)
        self.meet((name, None) for name in names)

    def meet(self, texts: Iterable[tuple[str, str | None]]) -> None:
        if len(self.met) > _MOST_MET:
            self.met.clear()
        self.met.update(texts)
