"""The bridge as it was saved, with the tags that decisions have added to it."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from genrebridge.alignment.formats.pairs import Row
from genrebridge.alignment.overruling import overruled
from genrebridge.alignment.review_order import ReviewOrder
from genrebridge.alignment.stored import Ledger, ledger_of, with_ledger
from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.model.model import Model
from genrebridge.ontology.tags import Label, Tag, listed_iri
from genrebridge.server.completion import Completer


class Saved:
    """What no decision on a source tag changes. `stored` is the ledger that the bridge came with."""

    def __init__(self, model: Model, stored: Ledger) -> None:
        self.model, self.stored = model, stored
        _ = model.prior  # made now, so that every snapshot shares it

    def meaning(self, filed: Iterable[Row]) -> "Saved":
        """With the target tags read as the file says, which takes a new derivation."""
        rows = overruled(self.stored.rows, (row for row in filed if row.of_target))
        ledger = replace(self.stored, rows=tuple(rows))
        if ledger.meanings == ledger_of(self.model).meanings:
            return self
        return Saved(with_ledger(self.model, ledger), self.stored)

    def items(self, tag: Tag) -> int | None:
        """How many items carry the tag: in the table that it came from, or else in the annotations."""
        counts = self.model.cooccurrence
        if tag.count is not None or counts is None:
            return tag.count
        together = counts.of(tag.iri, tag.iri)
        return together.source or together.target

    @cached_property
    def counts(self) -> dict[str, int] | None:
        """The same for each source tag by IRI, if any is known."""
        counts = {tag.iri: self.items(tag) or 0 for tag in self.model.derivation.sources}
        return counts if any(counts.values()) else None

    @cached_property
    def order(self) -> ReviewOrder:
        return ReviewOrder(self.model, self.counts)

    @cached_property
    def heads(self) -> dict[str, AnchoredTag]:
        """The unlisted words that are offered for review, by the IRI that a decision would give each."""
        tags = [row.tag for row in self.order.rows if row.tag.is_unlisted]
        return dict(zip(map(listed_iri, tags), self.model.anchored(tags), strict=True))

    @cached_property
    def targets(self) -> Completer:
        return Completer(self.model.derivation.targets, self.items)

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


class Base:
    """`added` holds the unlisted tags that `model` lists too, by their IRIs there."""

    def __init__(self, saved: Saved, added: Mapping[str, Tag] | None = None) -> None:
        self.saved, self.added = saved, added or {}
        self.model = saved.model.with_source_tags(self.added.values())
        self._last_listing: Base | None = None  # what a preview made, and its decision will need
        _ = self.model.prior, self.model.resolver

    @classmethod
    def of(cls, model: Model) -> "Base":
        return cls(Saved(model, ledger_of(model)))

    def listing(self, tags: Collection[Tag]) -> "Base":
        """With these tags, which someone has decided on, added to the source vocabularies."""
        if not tags:
            return self
        added, base = {**self.added, **{listed_iri(tag): tag for tag in tags}}, self._last_listing
        if base is None or base.added != added:
            base = self._last_listing = Base(self.saved, added)
        return base

    def keeping(self, decided: Container[str]) -> "Base":
        """Without the added tags that are no longer decided on."""
        kept = {iri: tag for iri, tag in self.added.items() if iri in decided}
        return self if len(kept) == len(self.added) else Base(self.saved, kept)

    def meaning(self, filed: Iterable[Row]) -> "Base":
        saved = self.saved.meaning(filed)
        return self if saved is self.saved else Base(saved, self.added)

    @cached_property
    def sources(self) -> Completer:
        return Completer(self.model.derivation.sources, self.saved.items)
