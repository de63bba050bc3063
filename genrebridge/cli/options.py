"""The options that several commands share, and the bridge that they describe."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genrebridge.cli.outputs import output_option

if TYPE_CHECKING:
    from genrebridge.bridge import Bridge


class Mapping(StrEnum):
    diffusion = "diffusion"
    paper = "paper"


class Format(StrEnum):
    table = "table"
    tsv = "tsv"
    csv = "csv"
    json = "json"
    jsonl = "jsonl"


_VOCABULARY = "a file, or id3v1, core, families, discogs, lastfm or tagtraum"

BridgeFile = Annotated[Path, typer.Argument(metavar="BRIDGE", help="A bridge, as `build` or `fit` saved it.")]
BridgeOption = Annotated[Path | None, typer.Option("--bridge", metavar="BRIDGE", help="A saved bridge.")]
BridgeOutput = Annotated[
    Path, output_option("-o", "--output", metavar="BRIDGE", kind="bridge", help="Where to save the bridge.")
]
Sources = Annotated[
    list[str] | None,
    typer.Option(
        "--from", metavar="[NAME=]VOCAB", help=f"A source vocabulary: {_VOCABULARY}. Repeat for more."
    ),
]
TARGET = typer.Option("--to", metavar="[NAME=]VOCAB", help=f"The target vocabulary: {_VOCABULARY}.")
Target = Annotated[str | None, TARGET]
Pivots = Annotated[
    list[str] | None,
    typer.Option(
        "--pivot",
        metavar="FILE",
        help="An RDF genre graph in place of the core one, or `core`. Repeat to merge.",
    ),
]
Branches = Annotated[
    list[str] | None,
    typer.Option(
        "--branch",
        metavar="[NAME=]TAG",
        help="Limit a vocabulary to this subtree, scheme or collection. Repeat for more.",
    ),
]
TagColumns = Annotated[
    list[str] | None,
    typer.Option("--tag-column", metavar="[NAME=]COLUMN", help="Where a vocabulary's table holds its tags."),
]
MappingOption = Annotated[
    Mapping | None, typer.Option("--mapping", help="How the graph gives weights.  [default: diffusion]")
]
EncoderOption = Annotated[
    str | None,
    typer.Option(
        "--encoder",
        metavar="MODEL",
        help="A sentence-embedding model: a name on the Hugging Face hub, or a folder.",
    ),
]
System = Annotated[
    str | None, typer.Option("--system", metavar="NAME", help="Look tags up in this source alone.")
]
MinConfidence = Annotated[
    float | None,
    typer.Option(
        "--min-confidence",
        min=0,
        max=1,
        metavar="X",
        help="Report answers less likely than this, and do not write them.  [default: 0.25]",
    ),
]
Decisions = Annotated[
    list[Path] | None,
    typer.Option(
        "--decisions",
        metavar="FILE",
        help="Corrections: a table of tag and target, or a mapping file. Repeat for more.",
    ),
]
Output = Annotated[
    Path | None,
    output_option("-o", "--output", help="Write to a file; its suffix picks the format."),
]
FormatOption = Annotated[Format | None, typer.Option("--format", help="How to write the result.")]


def split_name(value: str) -> tuple[str | None, str]:
    """`NAME=VALUE` as its two parts. A file's name or a URL may hold `=` too.

    >>> split_name("mine=tags.txt"), split_name("http://localhost/sparql?graph=x")[0]
    (('mine', 'tags.txt'), None)
    """
    name, equals, rest = value.partition("=")
    if not equals or "/" in name or Path(value).exists():
        return None, value
    return name, rest


def build_bridge(
    sources: list[str] | None,
    target: str,
    pivots: list[str] | None,
    mapping: Mapping | None = None,
    encoder: str | None = None,
    **selection: list[str] | None,
) -> "Bridge":
    from genrebridge.bridge import Bridge

    target_name, vocabulary = split_name(target)
    named = [source if name is None else (name, source) for name, source in map(split_name, sources or ())]
    method = (mapping or Mapping.diffusion).value
    return Bridge.build(
        named, vocabulary, target_name=target_name, pivot=pivots, mapping=method, encoder=encoder, **selection
    )


def open_bridge(
    bridge: Path | None,
    target: str | None,
    sources: list[str] | None = None,
    pivots: list[str] | None = None,
    mapping: Mapping | None = None,
    encoder: str | None = None,
) -> "Bridge":
    """The saved bridge, or one built on the spot."""
    if bridge is None:
        if target is None:
            raise typer.BadParameter("give a target with --to, or a saved bridge with --bridge")
        return build_bridge(sources, target, pivots, mapping, encoder)
    if target or sources or pivots or mapping or encoder:
        raise typer.BadParameter("a saved bridge has its own --to, --from, --pivot, --mapping and --encoder")
    from genrebridge.bridge import Bridge

    return Bridge.load(bridge)
