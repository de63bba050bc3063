"""`genrebridge diff`."""

from pathlib import Path
from typing import Annotated

import typer

from genrebridge.cli import options
from genrebridge.cli.printing import show_rows, tell


def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The earlier bridge.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The later bridge.")],
    format: options.FormatOption = None,
    output: options.Output = None,
) -> None:
    """What changed between two bridges: decisions to look at again, terms and proposals."""
    from genrebridge.model.storage import load_model
    from genrebridge.versions.changes import Change
    from genrebridge.versions.differences import Differences

    changes = Differences(load_model(old), load_model(new)).all()
    show_rows(Change._fields, changes, format, output)
    if not changes:
        tell("no term, decision or proposal differs")
