"""A bridge's alignment or its whole graph, as a file that other tools read."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from pyoxigraph import NamedNode, RdfFormat, parse

from genrebridge.alignment.aligning import align, align_anchors
from genrebridge.alignment.formats.formats import alignment_bytes
from genrebridge.alignment.formats.pairs import Alignment, Pair, Row
from genrebridge.alignment.naming import ALIGNMENTS
from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.model.model import Model
from genrebridge.ontology.namespaces import VOCABULARY, vocabulary_iri
from genrebridge.ontology.rdf_output import rdf_bytes
from genrebridge.sparql.dataset import whole_nquads, without_graph_names
from genrebridge.sparql.querying import query_prefixes
from genrebridge.tables.streams import plain_name
from genrebridge.tables.writing import opened

_TRIPLE_SYNTAXES = ("turtle", "json-ld", "rdf-xml", "n-triples")
# Each format's syntaxes, the default first.
SYNTAXES = {
    "skos": _TRIPLE_SYNTAXES,
    "owl": _TRIPLE_SYNTAXES,
    "sssom": ("tsv", "csv"),
    "alignment": ("rdf-xml",),
    "graph": ("trig", "n-quads", "graphml", *_TRIPLE_SYNTAXES),
}
PAIRS_ONLY = ("skos", "alignment")  # the formats with no way to state a rejection or a no-match
# The syntax that a suffix names, and the format that it suggests.
_SUFFIXES = {
    ".ttl": ("turtle", "skos"),
    ".jsonld": ("json-ld", "skos"),
    ".json": ("json-ld", "skos"),
    ".rdf": ("rdf-xml", "skos"),
    ".xml": ("rdf-xml", "skos"),
    ".nt": ("n-triples", "skos"),
    ".owl": ("rdf-xml", "owl"),
    ".tsv": ("tsv", "sssom"),
    ".csv": ("csv", "sssom"),
    ".trig": ("trig", "graph"),
    ".nq": ("n-quads", "graph"),
    ".graphml": ("graphml", "graph"),
}
_OTHER_TABLES = (".xlsx", ".xls", ".ods", ".parquet")
_BUILT_IN = vocabulary_iri("id3v1")


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    """Which rows to publish, and what to say about them."""

    license: str | None = None  # an IRI, as the set id, the creators and the base are
    set_id: str | None = None
    creators: tuple[str, ...] = ()
    title: str = ""
    base: str | None = None  # where the IRIs of tags that came without any should start
    min_confidence: float = 0.0
    reviewed_only: bool = False
    system: str | None = None  # one source vocabulary
    all_pairs: bool = False  # for a source that came from an item table, not only each tag's best
    anchors: bool = False  # the source tags' anchors in DBpedia, in place of their pairs with the target
    class_axioms: bool = False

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
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"the least confidence must be from 0 to 1, and not {self.min_confidence}")


@dataclass(frozen=True)
class Export:
    """The bytes of a file, and the rows that went into it."""

    content: bytes
    alignment: Alignment


def export(
    model: Model, format: str = "skos", syntax: str | None = None, options: ExportOptions | None = None
) -> Export:
    """The same bridge and options always give the same bytes."""
    options = options or ExportOptions()
    if format not in SYNTAXES:
        raise InputError(f"'{format}' is not an export format: choose from {', '.join(SYNTAXES)}", [format])
    syntax = syntax or SYNTAXES[format][0]
    if syntax not in SYNTAXES[format]:
        raise InputError(
            f"{format} cannot be written as {syntax}, only as {', '.join(SYNTAXES[format])}", [syntax]
        )
    if options.class_axioms and format != "owl":
        raise InputError("class axioms are for the owl format")
    if format != "graph":
        alignment = published(model, options)
        return Export(
            alignment_bytes(alignment, format, syntax=syntax, class_axioms=options.class_axioms), alignment
        )
    if options.base or options.anchors:
        raise InputError(
            "the whole graph keeps its own IRIs and holds the anchors: leave out the base and anchors"
        )
    alignment = published(model, replace(options, all_pairs=True))
    return Export(_graph_bytes(model, alignment, syntax), alignment)


def export_file(
    model: Model,
    path: PathLike | None,
    format: str | None = None,
    syntax: str | None = None,
    options: ExportOptions | None = None,
) -> Alignment:
    """Write a file whole or not at all, or standard output for None. The suffix picks what is not given."""
    named_syntax, suggested_format = suggested_by(path)
    result = export(model, format or suggested_format, syntax or named_syntax, options)
    with opened(path, "alignment") as stream:
        stream.write(result.content)
    return result.alignment


def suggested_by(path: PathLike | None) -> tuple[str | None, str]:
    """The syntax and the format for a file's suffix."""
    suffix = plain_name(path).suffix.lower() if path else ""
    if suffix in _OTHER_TABLES:
        raise InputError(f"cannot write {path}: name it .tsv or .csv, which spreadsheets open", [suffix])
    return _SUFFIXES.get(suffix, (None, "skos"))


def published(model: Model, options: ExportOptions) -> Alignment:
    """The rows that the options choose, with their metadata."""
    whole = align_anchors(model) if options.anchors else align(model, all_pairs=options.all_pairs)
    sources = model.derivation.settings.sources
    if options.system not in (None, *sources):
        raise InputError(
            f"the bridge has no source '{options.system}'; it has {', '.join(sources)}", [options.system]
        )
    subjects = {tag.iri for tag in model.derivation.sources if options.system in (None, tag.system)}
    rows = [
        row for row in whole if row.subject in subjects and (row.reviewed or _is_sure_enough(row, options))
    ]
    rebase = _rebaser(options.base)
    metadata = replace(
        whole.metadata,
        id=options.set_id or rebase(whole.metadata.id),
        license=options.license or whole.metadata.license,
        creators=tuple(options.creators),
        title=options.title,
        subject_source=rebase(
            rows[0].subject_source if options.system and rows else whole.metadata.subject_source
        ),
        object_source=rebase(whole.metadata.object_source),
        prefixes=tuple((name, rebase(namespace)) for name, namespace in whole.metadata.prefixes),
    )
    return replace(
        whole, rows=tuple(_rebased(row, rebase) if options.base else row for row in rows), metadata=metadata
    )


def _is_sure_enough(row: Row, options: ExportOptions) -> bool:
    confidence = (row.confidence or 0.0) if isinstance(row, Pair) else 0.0
    return not options.reviewed_only and confidence >= options.min_confidence


def _rebaser(base: str | None) -> Callable[[str], str]:
    def rebase(iri: str) -> str:
        if base is None or f"{iri}/".startswith(_BUILT_IN + "/"):
            return iri
        ours = next((stem for stem in (VOCABULARY, ALIGNMENTS) if iri.startswith(stem)), None)
        return (
            base + ("" if base.endswith(("/", "#", ":")) else "/") + iri.removeprefix(ours) if ours else iri
        )

    return rebase


def _rebased(row: Row, rebase: Callable[[str], str]) -> Row:
    row = replace(row, object=rebase(row.object)) if isinstance(row, Pair) else row
    return replace(
        row,
        subject=rebase(row.subject),
        subject_source=rebase(row.subject_source),
        object_source=rebase(row.object_source),
    )


def _graph_bytes(model: Model, alignment: Alignment, syntax: str) -> bytes:
    if syntax == "graphml":
        from genrebridge.export.graphml import graphml

        return graphml(model, alignment)
    nquads = whole_nquads(model, alignment)
    if syntax not in ("n-quads", "trig"):
        nquads = without_graph_names(nquads)
    lines = sorted(set(nquads.splitlines(keepends=True)))
    if syntax in ("n-quads", "n-triples"):
        return b"".join(lines)
    if syntax == "trig":
        lines.sort(key=lambda line: line[line.rindex(b"<") :])
    return rdf_bytes(parse(b"".join(lines), RdfFormat.N_QUADS), syntax, query_prefixes(model))
