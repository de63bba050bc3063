"""Odd terms as valid RDF 1.1, which the store and rdflib both read back."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Triple, parse

from genrebridge.errors import InputError
from genrebridge.ontology.terms import rdf

_NOT_IN_IRI = re.compile(r'[\x00-\x20\x7f-\x9f<>"{}|\\^`\[\]\ufffd]|%(?![0-9A-Fa-f]{2})')
_NEED_A_LANGUAGE = (rdf.langString, rdf.dirLangString)


def valid_iri(iri: str) -> NamedNode:
    """An IRI, with what it may not hold escaped."""
    with suppress(ValueError):
        return NamedNode(iri)
    try:
        return NamedNode(_NOT_IN_IRI.sub(lambda match: quote(match[0]), iri))
    except ValueError as error:
        raise InputError(f"<{iri}> is not a valid IRI: {error}", [iri]) from error


def valid_literal(text: str, language: str | None, datatype: str | None) -> Literal:
    """A literal with as much of its language tag as is well formed.

    >>> [valid_literal("Jazz", language, None).language for language in ("en_GB", "fr FR@euro!", "")]
    ['en-gb', 'fr-fr', None]
    """
    subtags = re.findall("[0-9A-Za-z]+", re.split("[.@]", language)[0]) if language else []
    for end in range(len(subtags), 0, -1):
        with suppress(ValueError):
            return Literal(text, language="-".join(subtags[:end]))
    kind = valid_iri(datatype) if datatype else None
    return Literal(text, datatype=None if kind in _NEED_A_LANGUAGE else kind)


def repaired_triple(triple: Triple) -> Triple:
    """A triple that was parsed leniently. Of RDF 1.2, a text's direction goes, and a triple term becomes text."""
    return Triple(*map(_repaired_term, triple))


def repaired_objects(triples: Iterable[Triple]) -> list[Triple]:
    """Triples that were parsed strictly, or made by the engine: only their objects can be odd."""
    return [repaired_triple(triple) if _is_odd(triple.object) else triple for triple in triples]


def repaired_nquads(nquads: bytes) -> bytes:
    r"""The sorted N-Quads of a version 1 bridge, which may hold literals that no parser takes.

    >>> repaired_nquads(b'<a:s> <a:p> "x"@ <a:g> .\n')
    b'<a:s> <a:p> "x" <a:g> .\n'
    """
    with suppress(SyntaxError):
        if not any(_is_odd(quad.object) for quad in parse(nquads, RdfFormat.N_QUADS)):
            return nquads
    quads = map(_quad_of, nquads.splitlines())
    return b"".join(
        sorted({f"{repaired_triple(quad.triple)} {quad.graph_name} .\n".encode() for quad in quads})
    )


def _is_odd(value: Any) -> bool:
    if isinstance(value, Literal):
        return bool(value.direction) if value.language else value.datatype in _NEED_A_LANGUAGE
    return isinstance(value, Triple)


def _repaired_term(term: Any) -> Any:
    if isinstance(term, NamedNode):
        return valid_iri(term.value)
    if isinstance(term, Literal):
        return valid_literal(term.value, term.language, term.datatype.value)
    return Literal(str(term)) if isinstance(term, Triple) else term


def _quad_of(line: bytes) -> Quad:
    """A line's quad: as it stands, or else without what follows its literal's text."""
    bare = line[: line.rfind(b'"') + 1] + b" " + line[line.rfind(b"<") :]
    for attempt in (line, bare):
        with suppress(SyntaxError):
            quad: Quad = next(parse(attempt, RdfFormat.N_QUADS, lenient=True))
            return quad
    raise InputError(f"the bridge's graph is damaged at {line[:200].decode(errors='replace')}", [line])
