"""`genrebridge update`."""

from typing import Annotated

import typer

from genrebridge.cli import options
from genrebridge.cli.printing import tell


def update(
    bridge: options.BridgeFile,
    sparql: Annotated[
        str, typer.Argument(metavar="(UPDATE | FILE.ru)", help="A SPARQL update, or its file.")
    ],
    output: options.BridgeOutput,
) -> None:
    """Change the bridge's graph with SPARQL, and derive its anchors and prior again."""
    from genrebridge.bridge import Bridge
    from genrebridge.ontology.namespaces import HISTORY_GRAPH
    from genrebridge.tables.text import read_text

    is_file = sparql == "-" or sparql.lower().endswith((".ru", ".rq", ".sparql"))
    before = Bridge.load(bridge)
    after = before.update(read_text(sparql) if is_file else sparql)
    after.save(output)
    history = f"<{HISTORY_GRAPH}> .".encode()
    old, new = (
        {line for line in each.model.editable_nquads().splitlines() if not line.endswith(history)}
        for each in (before, after)
    )
    tell(f"triples added: {len(new - old):,}; removed: {len(old - new):,}")
    if old == new:
        tell(
            "anchors and the alignment are derived, and no update changes them: to overrule a pair, use `decide`"
        )
    tell(f"saved {output}")
