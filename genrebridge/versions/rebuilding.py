"""A bridge with new versions of its vocabularies or of its pivot."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from genrebridge.alignment.stored import ledger_of
from genrebridge.errors import InputError
from genrebridge.model.building import MaybeNamed, Named, pivot_knowledge
from genrebridge.model.model import Model
from genrebridge.ontology.namespaces import DECISIONS_GRAPH, OWN_WEIGHTS_GRAPH
from genrebridge.ontology.own_weights import own_weight_statements
from genrebridge.ontology.pivot import PivotSource
from genrebridge.ontology.selection import ByVocabulary, Selection
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.vocabulary import VocabularySource, default_name
from genrebridge.tables.names import listed
from genrebridge.versions.carrying import (
    carried_decisions,
    carried_weights,
    in_order_of_force,
    with_learning_of,
)
from genrebridge.versions.changes import Change
from genrebridge.versions.differences import Differences
from genrebridge.versions.rereading import Rereading
from genrebridge.versions.succession import Successions


@dataclass(frozen=True)
class RebuildReport:
    terms: tuple[Change, ...]
    lost: tuple[Change, ...]  # decisions that are no longer in force
    recheck: tuple[Change, ...]  # decisions that need another look
    notes: tuple[str, ...]  # on edits and weights

    def warnings(self) -> list[str]:
        return [
            *(f"could not carry '{each.tag}' ({each.before}): {each.after}" for each in self.lost),
            *self.notes,
        ]

    def __str__(self) -> str:
        counts: dict[str, Counter[str]] = {}
        for change in self.terms:
            counts.setdefault(change.vocabulary, Counter())[change.change] += 1
        return "\n".join(
            [
                *(
                    f"{name}: " + ", ".join(f"{count:,} {kind}" for kind, count in each.items())
                    for name, each in sorted(counts.items())
                ),
                *(f"look again at '{each.tag}' ({each.before}): {each.after}" for each in self.recheck),
                *self.warnings(),
                f"decisions: {len(self.lost):,} not carried, {len(self.recheck):,} to look at again",
            ]
        )


def rebuild(
    old: Model,
    sources: Sequence[MaybeNamed] = (),
    target: MaybeNamed | None = None,
    pivot: "PivotSource | Iterable[PivotSource] | None" = None,
    branches: ByVocabulary = None,
    tag_columns: ByVocabulary = None,
) -> tuple[Model, RebuildReport]:
    """What is not given stays as it is. So does a decision whose tag is gone, in case the tag returns."""
    was = old.derivation.settings
    named = [(name or _source_name(source, was, len(sources)), source) for name, source in sources]
    added = [name for name, _ in named if name not in was.sources]
    settings = replace(
        was, sources=tuple(sorted([*was.sources, *added])), target=(target and target[0]) or was.target
    )
    vocabularies = _once_each([*named, *([(settings.target, target[1])] if target else [])])
    selection = Selection.parse(settings.systems, branches, tag_columns).over(
        old.graph, {name: was.target if name == settings.target else name for name in vocabularies}
    )
    knowledge = pivot_knowledge(pivot, settings.mapping) if pivot is not None else None
    reread = Rereading(old, settings, vocabularies, selection, knowledge)

    successions, ledger = Successions.between(old.graph, reread.graph), ledger_of(old)
    ledger = replace(
        ledger,
        rows=tuple(in_order_of_force(list(carried_decisions(ledger.rows, successions, reread.genres)))),
    )
    graph = reread.graph.replacing(DECISIONS_GRAPH, ledger.statements())
    if old.own_weights:
        graph = graph.replacing(
            OWN_WEIGHTS_GRAPH, own_weight_statements(carried_weights(old.own_weights, successions))
        )
    new = with_learning_of(old, Model.from_graph(graph, reread.knowledge, old.embeddings), successions)

    differences = Differences(old, new)
    decisions = differences.of_decisions()
    report = RebuildReport(
        tuple(differences.of_terms()),
        tuple(change for change in decisions if change.change == "lost"),
        tuple(change for change in decisions if change.change == "recheck"),
        (*reread.notes, *_on_weights(old, new)),
    )
    marked = replace(
        ledger, rows=tuple(replace(row, recheck=differences.recheck(row)) for row in ledger.rows)
    )
    return new.with_decisions(marked.statements()), report


def _source_name(source: VocabularySource, settings: Settings, given: int) -> str:
    """The source that a file replaces: its namesake, or the only one."""
    name = default_name(source, "source")
    if name in settings.sources or not settings.sources:
        return name
    if given == len(settings.sources) == 1:
        return settings.sources[0]
    raise InputError(
        f"cannot tell which source '{name}' replaces ({listed(settings.sources)}): "
        "give NAME=FILE. A new name adds a source",
        [name],
    )


def _once_each(named: Sequence[Named]) -> dict[str, VocabularySource]:
    if repeated := [name for name, count in Counter(name for name, _ in named).items() if count > 1]:
        raise InputError(f"two files are given for '{repeated[0]}'", repeated)
    return dict(named)


def _on_weights(old: Model, new: Model) -> Iterable[str]:
    tags, targets = new.derivation.tags, new.derivation.target_index
    if idle := sum(
        source not in tags or target not in targets
        for source, row in new.own_weights.items()
        for target in row
    ):
        yield f"{idle:,} of your own weights name a tag that is gone"
    if old.learned and new.learned:
        pairs = zip(old.learned.sources, new.learned.sources, strict=True)
        gone = [
            old.derivation.tags[was].name
            for was, now in pairs
            if old.learned.has_seen(was) and was in old.derivation.tags and now not in tags
        ]
        if gone:
            yield f"learned weights not carried, for their source tags are gone, merged or split: {listed(gone)}"
