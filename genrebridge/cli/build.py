"""`genrebridge build`."""

from pathlib import Path
from typing import Annotated

import typer

from genrebridge.cli import options
from genrebridge.cli.printing import tell

_EXAMPLES = 5


def build(
    target: Annotated[str, options.TARGET],
    output: options.BridgeOutput,
    sources: options.Sources = None,
    pivots: options.Pivots = None,
    branches: options.Branches = None,
    tag_columns: options.TagColumns = None,
    mapping: options.MappingOption = None,
    encoder: options.EncoderOption = None,
    decisions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Reviewed pairs, as SSSOM, SKOS or Alignment format.")
    ] = None,
    weights: Annotated[
        Path | None,
        typer.Option(
            metavar="TABLE", help="Your own source, target and weight columns, in place of the mapping."
        ),
    ] = None,
) -> None:
    """Map source vocabularies to a target through the pivot, and save the bridge."""
    bridge = options.build_bridge(
        sources, target, pivots, mapping, encoder, branches=branches, tag_columns=tag_columns
    )
    if weights:
        bridge = bridge.with_weights(weights)
    if decisions:
        from genrebridge.alignment.decisions import apply_review, read_review
        from genrebridge.bridge import Bridge

        review = read_review(bridge.model, decisions)
        tell(str(review))
        bridge = Bridge(apply_review(bridge.model, review))
    bridge.save(output)
    derivation = bridge.model.derivation
    for system in derivation.settings.systems:
        tags = [tag for tag in (*bridge.source_tags, *bridge.target_tags) if tag.system == system]
        loose = sorted(
            (each.tag for each in derivation.anchored(tags) if not each.anchors),
            key=lambda tag: -(tag.count or 0),
        )
        examples = ", ".join(repr(tag.name) for tag in loose[:_EXAMPLES]) + (
            ", …" if loose[_EXAMPLES:] else ""
        )
        missing = f"; not anchored: {examples}" if loose else ""
        tell(f"{system}: {len(tags) - len(loose):,} of {len(tags):,} tags anchored in the pivot{missing}")
    tell(f"saved {output}")
