"""The Turtle that comes with the package: the core graph, the lexicon and the mapping's parameters."""

from pathlib import Path

from pyoxigraph import RdfFormat, Triple, parse

FOLDER = Path(__file__).parent


def core_triples() -> list[Triple]:
    """The genre graph, which is written in the form that reading any pivot gives."""
    return _triples("core/**/*.ttl")


def lexicon_triples() -> list[Triple]:
    return _triples("lexicon/**/*.ttl")


def parameter_triples() -> list[Triple]:
    return _triples("parameters/*.ttl")


def _triples(pattern: str) -> list[Triple]:
    files = sorted(FOLDER.glob(pattern))
    return [quad.triple for file in files for quad in parse(path=file, format=RdfFormat.TURTLE)]
