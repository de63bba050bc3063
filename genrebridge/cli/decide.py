"""`genrebridge decide`."""

from pathlib import Path
from typing import Annotated

import typer

from genrebridge.cli import options
from genrebridge.cli.printing import tell


def decide(
    bridge: options.BridgeFile,
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A table of tag and target, or a file of mappings."),
    ],
    output: options.BridgeOutput,
    accept_all: Annotated[
        bool, typer.Option("--accept-all", help="In an exported sheet, also accept the rows left unedited.")
    ] = False,
    skip_unknown: Annotated[
        bool, typer.Option("--skip-unknown", help="Leave out rows that name unknown tags, and list them.")
    ] = False,
) -> None:
    """Put accepted, rejected and retyped pairs in force, over the graph and the data, with no refit."""
    from genrebridge.alignment.decisions import apply_review, read_review
    from genrebridge.model.storage import load_model, save_model

    model = load_model(bridge)
    review = read_review(model, file, accept_all=accept_all, skip_unknown=skip_unknown)
    save_model(apply_review(model, review), output)
    tell(str(review))
    tell(f"saved {output}")
