"""The decisions graph: every row that people have handed in, and the sets that the rows came in."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from pyoxigraph import Literal, NamedNode

from genrebridge.alignment.formats.curies import BUILT_IN
from genrebridge.alignment.formats.pairs import Alignment, Remark, Row, SetMetadata, Slots
from genrebridge.alignment.formats.records import metadata_of, metadata_record
from genrebridge.alignment.formats.slots import with_defaults
from genrebridge.alignment.formats.statements import (
    TYPE,
    Description,
    describe,
    reified,
    reified_entries,
    slot_properties,
)
from genrebridge.alignment.overruling import in_force, is_withdrawal, not_withdrawn, overruled, statement_of
from genrebridge.model.model import Model
from genrebridge.ontology.namespaces import BASE, DECISIONS_GRAPH
from genrebridge.ontology.store import Graph, Statement
from genrebridge.ontology.tags import Tag
from genrebridge.ontology.terms import gb

_UNSTATED = SetMetadata()


@dataclass(frozen=True)
class Ledger:
    """All that the decisions graph holds. The last of `sets` is the one that exports describe."""

    rows: tuple[Row, ...] = ()
    remarks: tuple[Remark, ...] = ()
    sets: tuple[SetMetadata, ...] = ()

    @property
    def meanings(self) -> set[Row]:
        return {row for row in self.rows if row.of_target}

    def adding(self, decided: Alignment) -> "Ledger":
        """With a file's rows over the earlier ones. Rows of another set take its id, licence and creators along."""
        rows, remarks, sets = self.rows, self.remarks, self.sets
        facts, last = _stated(decided.metadata), _stated(sets[-1]) if sets else {}
        if last.get("mapping_set_id") and facts.get("mapping_set_id") not in (None, last["mapping_set_id"]):
            origin = _origin(sets[-1])
            rows = tuple(with_defaults(row, origin) for row in rows)
            remarks = tuple(with_defaults(remark, origin) for remark in remarks)
            sets = (*(each for each in sets if each.id != decided.metadata.id), _UNSTATED)
            last = {}
        if facts or any(entry.slots for entry in decided.entries):
            earlier = (prefix for each in self.sets for prefix in each.prefixes)
            prefixes = dict([*earlier, *decided.metadata.prefixes]).items() - BUILT_IN.items()
            sets = (*sets[:-1], replace(metadata_of(last | facts), prefixes=tuple(sorted(prefixes))))
        repeated = set(map(_remarked, decided.remarks))
        remarks = (*(each for each in remarks if _remarked(each) not in repeated), *decided.remarks)
        remarks = tuple(remark for remark in remarks if not is_withdrawal(remark))
        return Ledger(tuple(overruled(not_withdrawn(rows, decided.remarks), decided.rows)), remarks, sets)

    def statements(self) -> Iterator[Statement]:
        yield from reified((*self.rows, *self.remarks), "Decision")
        for position, metadata in enumerate(self.sets, 1):
            node = NamedNode(f"{BASE}decision-set/{position}")
            yield node, TYPE, gb.DecisionSet
            yield node, gb.position, Literal(position)
            yield from ((node, name, value) for name, value in slot_properties(_stated(metadata)))
            yield from ((node, gb.prefix, Literal(f"{name}={iri}")) for name, iri in metadata.prefixes)


_LEDGERS: WeakKeyDictionary[Graph, Ledger] = WeakKeyDictionary()  # a bridge's graph never changes


def ledger_of(model: Model) -> Ledger:
    if model.graph not in _LEDGERS:
        found = describe(model.graph.quads(DECISIONS_GRAPH))
        nodes = {name: found[name] for name in sorted(found, key=lambda name: str(name)[:-1])}
        entries = Alignment.of(list(reified_entries(nodes)))
        sets = [node for node in nodes.values() if node.is_a(gb.DecisionSet)]
        sets.sort(key=lambda node: node.text(gb.position).zfill(9))
        rows = tuple(sorted(entries.rows, key=statement_of))
        _LEDGERS[model.graph] = Ledger(rows, entries.remarks, tuple(map(_set_of, sets)))
    return _LEDGERS[model.graph]


def stored_decisions(model: Model) -> list[Row]:
    """The decisions on source tags, one for each pair. A row that `denies` one relation changes no score."""
    return in_force(row for row in ledger_of(model).rows if not row.of_target)


def with_ledger(model: Model, ledger: Ledger, unlisted: Collection[Tag] = ()) -> Model:
    """The bridge with just these decisions, which have its own IRIs or those of new source tags.

    It is derived again only where a target tag's meaning changes.
    """
    decided = model.with_decisions(ledger.statements())
    if ledger.meanings != ledger_of(model).meanings:
        decided = decided.with_graph(decided.graph)
    return decided.with_source_tags(unlisted)


def with_only_decisions(model: Model, decisions: Iterable[Row]) -> Model:
    """The bridge with these in place of its decisions on source tags. The rest of its ledger stays."""
    ledger = ledger_of(model)
    return with_ledger(
        model, replace(ledger, rows=(*(row for row in ledger.rows if row.of_target), *decisions))
    )


def _stated(metadata: SetMetadata) -> dict[str, str]:
    """The slots that someone gave the set, and not our defaults."""
    record = metadata_record(metadata)
    if metadata.id.startswith(BASE):
        del record["mapping_set_id"]
    if metadata.license == _UNSTATED.license:
        del record["license"]
    return record


def _origin(metadata: SetMetadata) -> Slots:
    facts = _stated(metadata)
    facts["mapping_source"] = metadata.id
    names: Sequence[str] = ("mapping_source", "license", "creator_id", "creator_label", "publication_date")
    return tuple((name, facts[name]) for name in names if name in facts)


def _remarked(remark: Remark) -> tuple[str, ...]:
    return remark.subject or remark.subject_label, remark.predicate, remark.object or remark.object_label


def _set_of(node: Description) -> SetMetadata:
    prefixes = (text.partition("=") for text in node.texts(gb.prefix))
    return replace(metadata_of(node.record()), prefixes=tuple((name, iri) for name, _, iri in prefixes))
