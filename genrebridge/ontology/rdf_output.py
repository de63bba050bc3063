"""Triples and quads as text, in the order given."""

import json
import re
from collections.abc import Iterable, Mapping

from pyoxigraph import Quad, RdfFormat, Triple, serialize

from genrebridge.errors import InputError

SYNTAXES = {
    "turtle": RdfFormat.TURTLE,
    "json-ld": RdfFormat.JSON_LD,
    "rdf-xml": RdfFormat.RDF_XML,
    "n-triples": RdfFormat.N_TRIPLES,
    "trig": RdfFormat.TRIG,
    "n-quads": RdfFormat.N_QUADS,
}
_WIDE_SPACE = re.compile(r"[^\S\x00-\x7f]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def rdf_bytes(
    statements: Iterable[Triple] | Iterable[Quad], syntax: str, prefixes: Mapping[str, str]
) -> bytes:
    """The statements in one of `SYNTAXES`, laid out on lines so that two versions diff well."""
    if syntax not in SYNTAXES:
        raise InputError(f"'{syntax}' is not an RDF syntax: choose from {', '.join(SYNTAXES)}", [syntax])
    content = serialize(statements, format=SYNTAXES[syntax], prefixes=dict(prefixes)) or b""
    if syntax == "json-ld":
        return (json.dumps(json.loads(content), indent=1, ensure_ascii=False) + "\n").encode()
    if syntax == "rdf-xml":
        return (xml_safe(content.decode()).replace("\r", "&#13;") + "\n").encode()
    return content


def xml_safe(text: str) -> str:
    """XML 1.0 has no way to write most control characters, so each becomes U+FFFD."""
    return _NOT_IN_XML.sub("\ufffd", text)


def rdflib_safe(nquads: bytes) -> str:
    """N-Quads for rdflib, whose parser ends an IRI at any Unicode space, such as a no-break one."""
    return _WIDE_SPACE.sub(lambda space: f"\\u{ord(space[0]):04X}", nquads.decode())
