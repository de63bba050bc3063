"""`genrebridge compare`."""

from pathlib import Path
from typing import Annotated

import typer

from genrebridge.cli import options
from genrebridge.cli.printing import show_rows, tell

_HEADER = ("method", "relation", "precision", "recall", "f1", "correct", "found", "expected")


def compare(
    bridge: options.BridgeFile,
    reference: Annotated[
        Path, typer.Argument(metavar="REFERENCE", help="SSSOM, SKOS, OWL or Alignment format.")
    ],
    format: options.FormatOption = None,
    output: options.Output = None,
) -> None:
    """Precision, recall and F1 against a reference alignment, beside the exact-label baseline."""
    from genrebridge.alignment import comparison
    from genrebridge.model.storage import load_model

    result = comparison.compare(load_model(bridge), reference)
    lines = (result.exact, result.baseline, *result.others)
    rows = [[getattr(line, column) for column in _HEADER] for line in lines]
    rounded = [[round(cell, 4) if isinstance(cell, float) else cell for cell in row] for row in rows]
    show_rows(_HEADER, rounded, format, output)
    if result.skipped:
        tell(f"not counted: {len(result.skipped):,} rows that name unknown tags, such as {result.skipped[0]}")
