"""A bridge's alignment or its whole graph, as a file that other tools read."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pyoxigraph import RdfFormat, parse

from genrebridge.alignment.formats.pairs import Alignment
from genrebridge.alignment.formats.writing import alignment_bytes
from genrebridge.errors import InputError
from genrebridge.export.publishing import ExportOptions as ExportOptions
from genrebridge.export.publishing import published
from genrebridge.files import PathLike
from genrebridge.model.model import Model
from genrebridge.ontology.rdf_output import rdf_bytes, rdflib_safe
from genrebridge.tables.streams import plain_name
from genrebridge.tables.writing import opened

if TYPE_CHECKING:
    import rdflib

_TRIPLE_SYNTAXES = ("turtle", "json-ld", "rdf-xml", "n-triples")
# Each format's syntaxes, the default first.
SYNTAXES = {
    "skos": _TRIPLE_SYNTAXES,
    "owl": _TRIPLE_SYNTAXES,
    "sssom": ("tsv", "csv", "json"),
    "alignment": ("rdf-xml",),
    "jskos": ("ndjson", "json"),
    "graph": ("trig", "n-quads", "graphml", *_TRIPLE_SYNTAXES),
}
WITH_EVERY_ROW = ("sssom", "owl", "graph")  # the others cannot state a rejection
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
    ".sssom.json": ("json", "sssom"),
    ".jskos.json": ("json", "jskos"),
    ".ndjson": ("ndjson", "jskos"),
    ".jsonl": ("ndjson", "jskos"),
    ".trig": ("trig", "graph"),
    ".nq": ("n-quads", "graph"),
    ".graphml": ("graphml", "graph"),
}
_OTHER_TABLES = (".xlsx", ".xls", ".ods", ".parquet")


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
    if syntax == "json-ld" and "json" in SYNTAXES[format]:  # `.json` names both
        syntax = "json"
    if syntax not in SYNTAXES[format]:
        raise InputError(
            f"{format} cannot be written as {syntax}, only as {', '.join(SYNTAXES[format])}", [syntax]
        )
    if options.class_axioms and format != "owl":
        raise InputError("class axioms are for the owl format")
    is_sheet = syntax in ("tsv", "csv") and not (options.reviewed_only or options.anchors)
    if options.heads and not is_sheet:
        raise InputError("heads are for a review sheet: export the proposals as .tsv or .csv")
    if format != "graph":
        alignment = published(model, options, for_review=is_sheet, weighed=format != "skos")
        return Export(
            alignment_bytes(alignment, format, syntax=syntax, class_axioms=options.class_axioms), alignment
        )
    if options.base or options.anchors:
        raise InputError(
            "the whole graph keeps its own IRIs and holds the anchors: leave out the base and anchors"
        )
    alignment = published(model, replace(options, all_pairs=True), as_filed=False)
    return Export(_graph_bytes(model, alignment, syntax, options.lang), alignment)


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


def export_graph(model: Model, format: str = "skos", options: ExportOptions | None = None) -> "rdflib.Graph":
    """An RDF format as an rdflib graph. The whole graph is a Dataset, whose default graph is the union."""
    import rdflib

    if format in ("sssom", "jskos"):
        raise InputError(f"{format} is not RDF: choose skos, owl, alignment or graph", [format])
    graph = rdflib.Dataset(default_union=True) if format == "graph" else rdflib.Graph()
    syntax, parser = {"graph": ("n-quads", "nquads"), "alignment": ("rdf-xml", "xml")}.get(
        format, ("n-triples", "nt")
    )
    content = export(model, format, syntax, options).content
    graph.parse(data=content if parser == "xml" else rdflib_safe(content), format=parser)
    return graph


def suggested_by(path: PathLike | None) -> tuple[str | None, str]:
    """The syntax and the format for a file's suffix."""
    suffix = plain_name(path).suffix.lower() if path else ""
    if suffix in _OTHER_TABLES:
        raise InputError(f"cannot write {path}: name it .tsv or .csv, which spreadsheets open", [suffix])
    double = "".join(plain_name(path).suffixes[-2:]).lower() if path else ""
    return _SUFFIXES.get(double) or _SUFFIXES.get(suffix, (None, "skos"))


def _graph_bytes(model: Model, alignment: Alignment, syntax: str, lang: str | None) -> bytes:
    if syntax == "graphml":
        from genrebridge.export.graphml import graphml

        return graphml(model, alignment, lang)
    from genrebridge.sparql.dataset import whole_nquads
    from genrebridge.sparql.querying import query_prefixes

    lines = sorted(dict.fromkeys(whole_nquads(model, alignment).splitlines(keepends=True)))
    if syntax == "n-quads":
        return b"".join(lines)
    if syntax == "trig":
        lines.sort(key=lambda line: line[line.rfind(b"<") :])  # by graph
    else:
        lines = list(dict.fromkeys(line[: line.rfind(b"<")] + b".\n" for line in lines))
    return rdf_bytes(parse(b"".join(lines), RdfFormat.N_QUADS, lenient=True), syntax, query_prefixes(model))
