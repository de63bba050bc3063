"""The rows and the metadata that an export holds."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from pyoxigraph import NamedNode

from genrebridge.alignment.aligning import align, align_anchors
from genrebridge.alignment.formats.pairs import Alignment, Entry, NoMatch, Pair, Remark, Row, SetMetadata
from genrebridge.alignment.formats.records import as_remark, row_iris
from genrebridge.alignment.measures import BridgeMeasures
from genrebridge.alignment.naming import ALIGNMENTS
from genrebridge.alignment.overruling import statement_of
from genrebridge.alignment.review_order import ReviewOrder, in_review_order
from genrebridge.alignment.stored import Ledger, ledger_of
from genrebridge.errors import InputError, check_unicode
from genrebridge.model.model import Model
from genrebridge.ontology.languages import language_tag
from genrebridge.ontology.namespaces import VOCABULARY, vocabulary_iri
from genrebridge.ontology.tags import Tag

_BUILT_IN = vocabulary_iri("id3v1")
_SOURCES = ("subject_source", "object_source")


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    """Which rows to publish, and what to say about them."""

    license: str | None = None  # an IRI, as the set id, the creators and the base are
    set_id: str | None = None
    creators: tuple[str, ...] = ()
    title: str = ""
    lang: str | None = None  # of the labels, where a tag has one in it
    base: str | None = None  # where the IRIs of tags that came without any should start
    min_confidence: float = 0.0
    reviewed_only: bool = False
    system: str | None = None  # one source vocabulary
    all_pairs: bool = False  # for a source that came from an item table, not only each tag's best
    anchors: bool = False  # the source tags' anchors in DBpedia, in place of their pairs with the target
    class_axioms: bool = False
    heads: bool = False  # in a review sheet, rows for the heads that the sources have only in compounds

    def __post_init__(self) -> None:
        if isinstance(self.creators, str):
            object.__setattr__(self, "creators", (self.creators,))
        named = [("licence", self.license), ("set id", self.set_id), ("base", self.base)]
        for what, iri in (*named, *(("creator", creator) for creator in self.creators)):
            try:
                NamedNode("urn:" if iri is None else iri)
            except ValueError as error:
                raise InputError(
                    f"the {what} must be an IRI, such as https://…, and not {iri!r}", [iri]
                ) from error
        if self.lang:
            language_tag(self.lang)
        check_unicode(self.title)
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"the least confidence must be from 0 to 1, and not {self.min_confidence}")


def published(
    model: Model,
    options: ExportOptions,
    *,
    as_filed: bool = True,
    for_review: bool = False,
    weighed: bool = True,
) -> Alignment:
    """The rows that the options choose, with their metadata.

    `as_filed` gives each decision as the records that people handed in, and adds those that fix no score.
    `for_review` puts first the tags whose decisions should remove the most errors.
    `weighed` gives each pair its similarity.
    """
    order = ReviewOrder(model).rows if for_review else []
    if options.heads:
        model = model.with_source_tags(row.tag for row in order if row.tag.is_unlisted)
    whole = (
        align_anchors(model)
        if options.anchors
        else align(model, all_pairs=options.all_pairs, measures=BridgeMeasures(model) if weighed else None)
    )
    ledger = Ledger() if options.anchors or not as_filed else ledger_of(model)
    sources = model.derivation.settings.sources
    if options.system not in (None, *sources):
        raise InputError(
            f"the bridge has no source '{options.system}'; it has {', '.join(sources)}", [options.system]
        )
    left_out = {tag.iri for tag in model.derivation.sources if options.system not in (None, tag.system)}
    rows = [row for row in whole if row.subject not in left_out]
    subject_source = rows[0].subject_source if options.system and rows else whole.metadata.subject_source
    entries = [
        entry
        for entry in _with_records([row for row in rows if _is_wanted(row, options)], ledger)
        if entry.subject not in left_out
    ]
    if for_review:
        entries = in_review_order(entries, order, model)
    if as_filed:
        entries = list(_labelled(entries, model, options.lang))
    rebase = _rebaser(options.base)
    filed = ledger.sets[-1] if ledger.sets else SetMetadata()
    is_named = filed.id != SetMetadata().id and not left_out  # a part of a set is not that set
    metadata = SetMetadata(
        id=options.set_id or (filed.id if is_named else rebase(whole.metadata.id)),
        license=options.license or filed.license,
        creators=tuple(options.creators) or filed.creators,
        title=options.title or filed.title,
        subject_source=rebase(subject_source),
        object_source=rebase(whole.metadata.object_source),
        slots=filed.slots,
        prefixes=(*((name, rebase(iri)) for name, iri in whole.metadata.prefixes), *filed.prefixes),
    )
    entries = [_rebased(entry, rebase) for entry in entries] if options.base else entries
    return replace(Alignment.of(entries, metadata), dropped=whole.dropped)


def _is_wanted(row: Row, options: ExportOptions) -> bool:
    return row.reviewed or (not options.reviewed_only and (row.confidence or 0.0) >= options.min_confidence)


def _with_records(rows: list[Row], ledger: Ledger) -> Iterator[Entry]:
    records = defaultdict(list)
    for record in ledger.rows:
        records[statement_of(record)].append(record)
    for row in rows:
        if not (row.reviewed and (filed := records.get(statement_of(row)))):
            yield row
            continue
        for record in filed:
            if row_iris(record) != row_iris(row):
                yield as_remark(record, "another record gives its pair another relation")
            else:
                sources = {name: getattr(record, name) or getattr(row, name) for name in _SOURCES}
                yield replace(record, reviewed=True, items=row.items, **sources)
    yield from (record for record in ledger.rows if record.denies or record.of_target)
    yield from ledger.remarks


def _labelled(entries: list[Entry], model: Model, lang: str | None) -> Iterator[Entry]:
    derivation = model.derivation
    sources, targets = ({tag.iri: tag for tag in tags} for tags in (derivation.sources, derivation.targets))
    for entry in entries:
        said: dict[str, Any] = {}
        if not isinstance(entry, Remark):
            subject = (targets if entry.of_target else sources).get(entry.subject)
            label, language = _label(subject, entry.subject_label, lang)
            said |= {"subject_label": label, "subject_language": language}
        if isinstance(entry, Pair) and not entry.of_target:
            label, language = _label(targets.get(entry.object), entry.object_label, lang)
            said |= {"object_label": label, "object_language": language}
        yield entry if all(getattr(entry, name) == said[name] for name in said) else replace(entry, **said)


def _label(tag: Tag | None, written: str, lang: str | None) -> tuple[str, str]:
    """A label and its language. The one that a record has stays, for as long as the tag has it."""
    if tag is None:
        return written, ""
    text = tag.label_in(lang)
    if not lang and any(label.text == written for label in tag.labels):
        text = written
    wanted = language_tag(lang or "en")
    languages = sorted(
        (label.language.split("-")[0] != wanted.split("-")[0], not label.preferred, label.language)
        for label in tag.labels
        if label.text.strip() == text.strip()
    )
    return tag.name if text == tag.label else text, languages[0][-1] if languages else ""


def _rebaser(base: str | None) -> Callable[[str], str]:
    def rebase(iri: str) -> str:
        if base is None or f"{iri}/".startswith(_BUILT_IN + "/"):
            return iri
        ours = next((stem for stem in (VOCABULARY, ALIGNMENTS) if iri.startswith(stem)), None)
        return (
            base + ("" if base.endswith(("/", "#", ":")) else "/") + iri.removeprefix(ours) if ours else iri
        )

    return rebase


def _rebased(entry: Entry, rebase: Callable[[str], str]) -> Entry:
    names = ("subject", *_SOURCES, *(() if isinstance(entry, NoMatch) else ("object",)))
    changes: dict[str, Any] = {name: rebase(getattr(entry, name)) for name in names}
    return replace(entry, **changes)
