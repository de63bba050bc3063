"""`genrebridge query`."""

from enum import StrEnum
from typing import Annotated

import typer

from genrebridge import queries
from genrebridge.cli import options
from genrebridge.cli.printing import aligned, tell

Format = StrEnum("Format", "table tsv csv json xml sparql-tsv turtle json-ld rdf-xml n-triples")

_SUFFIXES = {".ttl": "turtle", ".jsonld": "json-ld", ".rdf": "rdf-xml", ".nt": "n-triples", ".txt": "table"}
_SUFFIXES |= {".srj": "json", ".srx": "xml"}
_NAMES = ", ".join(sorted(path.stem for path in queries.FOLDER.glob("named/*.rq")))


def query(
    bridge: options.BridgeFile,
    text: Annotated[
        str, typer.Argument(metavar="QUERY", help=f"SPARQL, a file that holds it, or a name: {_NAMES}.")
    ],
    values: Annotated[
        list[str] | None,
        typer.Argument(metavar="VARIABLE=VALUE", help="Values for selected variables: text, or <IRI>."),
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(help="json and xml are SPARQL's own.  [default: table, or turtle for a graph]"),
    ] = None,
    output: options.Output = None,
) -> None:
    """Run SPARQL on the vocabularies, forms, anchors, weights, alignment and decisions.

    Common prefixes are declared, and one for each vocabulary. Try: genrebridge query x.bridge why tag=stoner
    """
    from genrebridge.model.storage import load_model
    from genrebridge.sparql import querying
    from genrebridge.sparql.results import compact
    from genrebridge.tables.streams import plain_name
    from genrebridge.tables.writing import opened

    sparql = querying.query_text(text)
    parameters = [name for name, _ in querying.parameters(sparql)]
    bindings = {}
    for value in values or ():
        name, equals, rest = value.partition("=")
        if not equals and (len(parameters) != 1 or len(values or ()) > 1):
            raise typer.BadParameter(f"write '{value}' as VARIABLE=VALUE")
        bindings[name.lstrip("?") if equals else parameters[0]] = rest if equals else value
    model = load_model(bridge)
    result = querying.query(model, sparql, bindings)
    suffix = plain_name(output).suffix.lower() if output else ""
    chosen = format.value if format else _SUFFIXES.get(suffix, suffix[1:])
    chosen = chosen or ("turtle" if result.is_graph else "table")
    if chosen == "table":
        header, rows = result.table
        prefixes = querying.query_prefixes(model)
        content = aligned(
            header, ([cell and compact(cell, prefixes) for cell in row] for row in rows)
        ).encode()
    else:
        content = result.serialize(chosen)
    with opened(output) as stream:
        stream.write(content)
    if result.is_empty:
        tell("no rows" + "".join(f" for {name}={value}" for name, value in bindings.items()))
