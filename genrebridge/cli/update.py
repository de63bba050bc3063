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
    models = before.model, after.model
    old, new = (set(model.graph.without(HISTORY_GRAPH).nquads().splitlines()) for model in models)
    if before.model.derivation.knowledge is not after.model.derivation.knowledge:
        for lines, model in zip((old, new), models, strict=True):
            lines.update(model.derivation.knowledge.nquads("graph").splitlines())
    tell(f"triples added: {len(new - old):,}; removed: {len(old - new):,}")
    if old == new:
        tell(
            "anchors and the alignment are derived, and no update changes them: to overrule a pair, use `decide`"
        )
    tell(f"saved {output}")
