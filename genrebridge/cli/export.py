"""`genrebridge export`."""

from collections import Counter
from enum import StrEnum
from typing import Annotated

import typer

from genrebridge.cli import options
from genrebridge.cli.printing import tell

_CLASHES_SHOWN = 20


class Format(StrEnum):
    skos = "skos"
    owl = "owl"
    sssom = "sssom"
    alignment = "alignment"
    jskos = "jskos"
    graph = "graph"


def _iri(flag: str, help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(flag, metavar="IRI", help=help)
    return option


def export(
    bridge: options.BridgeFile,
    format: Annotated[
        Format | None, typer.Option(help="What to write.  [default: by the suffix, or else skos]")
    ] = None,
    output: options.Output = None,
    syntax: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="turtle, json-ld, rdf-xml or n-triples; for the graph also trig, n-quads or graphml; "
            "tsv, csv or json for sssom; ndjson or json for jskos.",
        ),
    ] = None,
    license: Annotated[str | None, _iri("--license", "The licence of the alignment.")] = None,
    set_id: Annotated[str | None, _iri("--set-id", "The alignment's own IRI.")] = None,
    creators: Annotated[list[str] | None, _iri("--creator", "Such as an ORCID. Repeat for more.")] = None,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The alignment's title.")] = "",
    lang: Annotated[str | None, typer.Option(metavar="CODE", help="The labels' language.")] = None,
    base: Annotated[str | None, _iri("--base", "Where the IRIs of tags that came without any start.")] = None,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, metavar="X", help="Leave out proposals that are less sure.")
    ] = 0.0,
    reviewed_only: Annotated[bool, typer.Option("--reviewed-only", help="Only what people decided.")] = False,
    system: Annotated[str | None, typer.Option(metavar="NAME", help="Only this source vocabulary.")] = None,
    all_pairs: Annotated[
        bool, typer.Option("--all-pairs", help="For a source from an item table, not just each tag's best.")
    ] = False,
    anchors: Annotated[
        bool, typer.Option("--anchors", help="Align the source tags to DBpedia, through their anchors.")
    ] = False,
    heads: Annotated[
        bool, typer.Option("--heads", help="In a review sheet, add `indie` for tags like `leeds indie`.")
    ] = False,
    class_axioms: Annotated[
        bool, typer.Option("--class-axioms", help="In OWL, add equivalence and subclass axioms.")
    ] = False,
) -> None:
    """Write the typed alignment as SKOS, OWL, SSSOM, JSKOS or Alignment format, or the whole graph."""
    from genrebridge.alignment.formats.pairs import Relation
    from genrebridge.export.exporting import WITH_EVERY_ROW, ExportOptions, export_file, suggested_by
    from genrebridge.model.storage import load_model

    choices = ExportOptions(
        license=license,
        set_id=set_id,
        creators=tuple(creators or ()),
        title=title,
        lang=lang,
        base=base,
        min_confidence=min_confidence,
        reviewed_only=reviewed_only,
        system=system,
        all_pairs=all_pairs,
        anchors=anchors,
        class_axioms=class_axioms,
        heads=heads,
    )
    chosen = format.value if format else suggested_by(output)[1]
    alignment = export_file(load_model(bridge), output, chosen, syntax, choices)
    counts = Counter(pair.relation for pair in alignment.pairs)
    kinds = ", ".join(f"{counts[relation]:,} {relation}" for relation in Relation)
    others = {"rejected": len(alignment.rejected), "no match": len(alignment.unmatched)}
    rare = {"denied": alignment.denied, "meanings": alignment.meanings, "remarks": alignment.remarks}
    others |= {name: len(rows) for name, rows in rare.items() if rows}
    held = others if chosen in WITH_EVERY_ROW else {}
    if chosen == "jskos":  # it holds the confirmed ones
        held = {"no match": sum(row.reviewed for row in alignment.unmatched)}
    tell("; ".join([f"pairs: {kinds}", *(f"{name}: {count:,}" for name, count in held.items())]))
    lost = [f"{name}: {left:,}" for name, count in others.items() if (left := count - held.get(name, 0))]
    if lost:
        tell(f"not written, as the {chosen} format cannot hold them (sssom and owl can): {'; '.join(lost)}")
    # What a person decided is always named, so it comes first.
    dropped = sorted(alignment.dropped, key=lambda clash: not clash.pair.reviewed)
    shown = max(_CLASHES_SHOWN, sum(clash.pair.reviewed for clash in dropped))
    for clash in dropped[:shown]:
        tell(f"dropped {'the decision ' if clash.pair.reviewed else ''}{clash}")
    if dropped[shown:]:
        tell(f"dropped {len(dropped) - shown:,} more; Bridge.alignment().dropped lists them all")
