"""The rows of an alignment, and the facts about the set as a whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum

from genrebridge.ontology.namespaces import BASE, SKOS

# SSSOM slots that have no field of their own, sorted by name. IRIs are in full, and `|` joins several values.
Slots = tuple[tuple[str, str], ...]


class Relation(StrEnum):
    """How a pair's object stands to its subject, as in SKOS: `BROAD` says that the object is broader.

    >>> Relation.BROAD.curie, Relation.BROAD.inverse.curie
    ('skos:broadMatch', 'skos:narrowMatch')
    """

    EXACT = "exact"
    CLOSE = "close"
    BROAD = "broad"
    NARROW = "narrow"
    RELATED = "related"

    @property
    def iri(self) -> str:
        return f"{SKOS}{self}Match"

    @property
    def curie(self) -> str:
        return f"skos:{self}Match"

    @property
    def inverse(self) -> "Relation":
        return {Relation.BROAD: Relation.NARROW, Relation.NARROW: Relation.BROAD}.get(self, self)


RELATION_RANK = {relation: rank for rank, relation in enumerate(Relation)}  # the strongest first


class Justification(StrEnum):
    """The kinds of evidence that SSSOM 1.0 allows. Each value is a term of the SEMAPV vocabulary."""

    LEXICAL = "LexicalMatching"
    LEXICAL_SIMILARITY = "LexicalSimilarityThresholdMatching"
    SEMANTIC_SIMILARITY = "SemanticSimilarityThresholdMatching"
    COMPOSITE = "CompositeMatching"
    CHAINING = "MappingChaining"
    LOGICAL = "LogicalReasoning"
    MANUAL = "ManualMappingCuration"
    REVIEW = "MappingReview"
    UNSPECIFIED = "UnspecifiedMatching"


@dataclass(frozen=True, slots=True, kw_only=True)
class _Row:
    subject_label: str = ""
    subject_source: str = ""  # the IRI of the subject's vocabulary
    object_source: str = ""
    justification: Justification = Justification.UNSPECIFIED
    reviewed: bool = False  # a person decided this row
    reviewers: tuple[str, ...] = ()  # IRIs, such as ORCIDs
    comment: str = ""
    confidence: float | None = None  # belief that the row is right, 0 to 1
    similarity: float | None = None  # 0 to 1; in a proposal, the prior's weight for the pair
    slots: Slots = ()
    # Set where a negated pair or a no-match rules out this one relation, and leaves the others open.
    denies: Relation | None = None
    of_target: bool = False  # the subject is a target tag, and the row says which pivot genre it means
    items: int | None = None  # how many items carry the subject, where that is known
    recheck: str = field(default="", compare=False)  # why a rebuild asks for another look at this decision
    as_typed: bool = field(default=False, compare=False)  # its labels are whole cells of a user's own table
    subject_language: str = field(default="", compare=False)  # of the label, in an export
    object_language: str = field(default="", compare=False)
    place: str = field(default="", compare=False)  # where the row was read, for messages
    # In a review sheet of ours that was read back: the object that we had proposed on this row.
    proposed_object: str | None = field(default=None, compare=False)
    label_changed: bool = field(default=False, compare=False)  # its label is not the one that we wrote
    comment_changed: bool = field(default=False, compare=False)  # likewise
    mark_lost: bool = field(default=False, compare=False)  # in a sheet of ours that lost its `other` column
    stated_unreviewed: bool = field(default=False, compare=False)  # its RDF says `gb:reviewed false`


@dataclass(frozen=True, slots=True)
class Pair(_Row):
    """`subject` and `object` are IRIs. A `negated` pair is one that a person rejected."""

    subject: str
    relation: Relation
    object: str
    object_label: str = field(default="", kw_only=True)
    negated: bool = field(default=False, kw_only=True)
    exhaustive: bool = field(default=False, kw_only=True)  # the subject has no pairs but its accepted ones
    untyped: bool = field(default=False, kw_only=True, compare=False)  # its file gave no relation

    @classmethod
    def like(cls, row: "NoMatch", relation: Relation, label: str) -> "Pair":
        """The pair with a tag that is known by its label, with a no-match's provenance."""
        slots = tuple(slot for slot in row.slots if slot[0] not in ("object_label", "predicate_id"))
        facts = {fact.name: getattr(row, fact.name) for fact in fields(_Row)}
        return replace(cls(row.subject, relation, "", object_label=label, **facts), slots=slots, denies=None)

    @property
    def triple(self) -> tuple[str, Relation, str]:
        return self.subject, self.relation, self.object

    def inverted(self) -> "Pair":
        """The same statement, read from the other side.

        >>> Pair("urn:deep-house", Relation.BROAD, "urn:house").inverted().triple
        ('urn:house', <Relation.NARROW: 'narrow'>, 'urn:deep-house')
        """
        slots = {_from_other_side(name): value for name, value in self.slots}
        if cardinality := slots.get("mapping_cardinality"):
            slots["mapping_cardinality"] = cardinality[::-1]
        if self.relation.inverse is not self.relation:
            slots = {name: value for name, value in slots.items() if not name.startswith("predicate_")}
        return replace(
            self,
            slots=tuple(sorted(slots.items())),
            denies=self.denies and self.denies.inverse,
            subject=self.object,
            relation=self.relation.inverse,
            object=self.subject,
            subject_label=self.object_label,
            object_label=self.subject_label,
            subject_source=self.object_source,
            object_source=self.subject_source,
            items=None,
        )


@dataclass(frozen=True, slots=True)
class NoMatch(_Row):
    """The finding that `subject` has no counterpart in the vocabulary `object_source`."""

    subject: str

    @classmethod
    def like(cls, pair: Pair) -> "NoMatch":
        """The finding for a pair's subject, with the pair's provenance."""
        return cls(pair.subject, **{fact.name: getattr(pair, fact.name) for fact in fields(_Row)})


@dataclass(frozen=True, slots=True)
class Remark(_Row):
    """A row of a file that decides nothing, kept as it was written. `predicate` is any IRI."""

    subject: str
    predicate: str
    object: str
    object_label: str = field(default="", kw_only=True)
    negated: bool = field(default=False, kw_only=True)
    reason: str = field(default="", kw_only=True, compare=False)  # why it decides nothing


Row = Pair | NoMatch
Entry = Row | Remark


def is_accepted(row: Row) -> bool:
    """Whether the row states a pair."""
    return isinstance(row, Pair) and not row.negated


def by_hand(row: Row) -> Row:
    """The row as a person's own, without the evidence that was given for the proposal that it replaces."""
    justification = (
        Justification.REVIEW if row.justification is Justification.REVIEW else Justification.MANUAL
    )
    confidence = 1.0 if isinstance(row, Pair) else None
    return replace(
        row, reviewed=True, justification=justification, confidence=confidence, similarity=None, recheck=""
    )


def _from_other_side(slot: str) -> str:
    side, joint, rest = slot.partition("_")
    return {"subject": "object", "object": "subject"}.get(side, side) + joint + rest


@dataclass(frozen=True, slots=True, kw_only=True)
class SetMetadata:
    """What a published alignment says about itself. Licence, creators and sources are IRIs."""

    id: str = BASE + "alignment/unnamed"
    license: str = "https://w3id.org/sssom/license/unspecified"
    creators: tuple[str, ...] = ()
    title: str = ""
    subject_source: str = ""  # empty where the subjects come from several vocabularies
    object_source: str = ""
    slots: Slots = ()
    prefixes: tuple[tuple[str, str], ...] = field(default=(), compare=False)  # (name, namespace) to prefer


@dataclass(frozen=True, slots=True)
class Alignment:
    """Rows in the order to show them. `dropped` holds the pairs left out to keep SKOS consistent."""

    rows: tuple[Row, ...] = ()
    metadata: SetMetadata = SetMetadata()
    dropped: tuple["Clash", ...] = field(default=(), compare=False)
    remarks: tuple[Remark, ...] = ()

    @classmethod
    def of(cls, entries: Sequence[Entry], metadata: SetMetadata | None = None) -> "Alignment":
        rows = tuple(entry for entry in entries if not isinstance(entry, Remark))
        remarks = tuple(entry for entry in entries if isinstance(entry, Remark))
        return cls(rows, metadata or SetMetadata(), remarks=remarks)

    @property
    def entries(self) -> tuple[Entry, ...]:
        return *self.rows, *self.remarks

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def pairs(self) -> tuple[Pair, ...]:
        """The pairs that hold: no rejection is among them."""
        return tuple(row for row in self._verdicts if isinstance(row, Pair) and not row.negated)

    @property
    def rejected(self) -> tuple[Pair, ...]:
        return tuple(row for row in self._verdicts if isinstance(row, Pair) and row.negated)

    @property
    def unmatched(self) -> tuple[NoMatch, ...]:
        return tuple(row for row in self._verdicts if isinstance(row, NoMatch))

    @property
    def denied(self) -> tuple[Row, ...]:
        """The rows that rule out only one relation."""
        return tuple(row for row in self.rows if row.denies and not row.of_target)

    @property
    def meanings(self) -> tuple[Row, ...]:
        """The rows that say what a target tag means."""
        return tuple(row for row in self.rows if row.of_target)

    @property
    def _verdicts(self) -> Iterator[Row]:
        return (row for row in self.rows if not row.denies and not row.of_target)


@dataclass(frozen=True, slots=True)
class Clash:
    """A pair that was dropped, and the condition that it would have broken."""

    pair: Pair
    reason: str

    def __str__(self) -> str:
        pair = self.pair
        subject, target = pair.subject_label or pair.subject, pair.object_label or pair.object
        return f"{subject} {pair.relation.curie} {target}: {self.reason}"
