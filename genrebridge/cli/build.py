"""`genrebridge build`."""

import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genrebridge.cli import options
from genrebridge.cli.printing import tell

if TYPE_CHECKING:
    from genrebridge.model.model import Model
    from genrebridge.ontology.tags import Tag

_EXAMPLES = 5
_MOST_CHECKED = 10_000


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
    for system in bridge.model.derivation.settings.systems:
        tags = [tag for tag in (*bridge.source_tags, *bridge.target_tags) if tag.system == system]
        tell(f"{system}: {_anchoring(bridge.model, tags)}")
    tell(f"saved {output}")


def _anchoring(model: "Model", tags: list["Tag"]) -> str:
    """A bridge anchors a tag when it is first used, so a long list is judged by a sample."""
    sample = tags if len(tags) <= _MOST_CHECKED else random.Random(0).sample(tags, _MOST_CHECKED)
    loose = [each.tag for each in model.anchored(sample) if not each.anchors]
    loose.sort(key=lambda tag: -(tag.count or 0))
    examples = ", ".join(repr(tag.name) for tag in loose[:_EXAMPLES]) + (", …" if loose[_EXAMPLES:] else "")
    checked = f"{len(tags):,}" if sample is tags else f"a sample of {len(sample):,} of its {len(tags):,}"
    missing = f"; not anchored: {examples}" if loose else ""
    return f"{len(sample) - len(loose):,} of {checked} tags anchored in the pivot{missing}"
