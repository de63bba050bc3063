"""Shortening IRIs to CURIEs that SSSOM tools accept."""

import re
import zlib
from collections.abc import Iterable

from pyoxigraph import NamedNode

from genrebridge.alignment.formats.terms import SEMAPV, SSSOM
from genrebridge.ontology.namespaces import DBR, GENRE, OWL, RDF, RDFS, SKOS, VOCABULARY, WIKIDATA, XSD

BUILT_IN = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "semapv": SEMAPV, "skos": SKOS, "sssom": SSSOM, "xsd": XSD}
WELL_KNOWN = {
    "dbr": DBR,
    "genre": GENRE,
    "vocabulary": VOCABULARY,
    "orcid": "https://orcid.org/",
    "wd": WIKIDATA,
}
# sssom-py drops a row whose CURIE holds any other character, and says so only in its log.
_SAFE_TAIL = re.compile(r"[A-Za-z0-9\-._~%!$&'()*+,;=@/]*\Z")
_URI_SCHEMES = ("http", "https", "urn", "mailto", "file", "tag")


def namespace_of(iri: str) -> str:
    """An IRI up to its last separator.

    >>> namespace_of("http://example.org/genres#jazz"), namespace_of("urn:genre:jazz")
    ('http://example.org/genres#', 'urn:genre:')
    """
    return iri[: max(iri.rfind("/"), iri.rfind("#")) + 1 or iri.rfind(":") + 1]


def prefix_names(preferred: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A valid and distinct prefix for each of these namespaces and the well-known ones, by namespace."""
    names = {namespace: name for name, namespace in BUILT_IN.items()}
    for name, namespace in (*preferred, *WELL_KNOWN.items()):
        if namespace not in names:
            name = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_-")
            name = name if name[:1].isalpha() and name not in _URI_SCHEMES else f"v{name}"
            names[namespace] = _stamped(name, namespace) if name in names.values() else name
    return names


class Shortener:
    """Makes CURIEs, and remembers their prefixes. Expanding a CURIE always gives back the very same IRI.

    Escaping would change the IRI, so a character that a CURIE cannot hold goes into a prefix of its own.

    >>> shortener = Shortener(())
    >>> shortener.curie(DBR + "Jazz"), shortener.curie(DBR + "Laïka")
    ('dbr:Jazz', 'dbr_52d44ec2:ka')
    """

    def __init__(self, preferred: Iterable[tuple[str, str]]) -> None:
        self._names = prefix_names(preferred)
        self._longest_first = sorted(self._names, key=len, reverse=True)
        self._curies = {"": ""}
        self.used: dict[str, str] = {}

    def curie(self, iri: str) -> str:
        if iri not in self._curies:
            known = next((namespace for namespace in self._longest_first if iri.startswith(namespace)), None)
            safe_from = next(_SAFE_TAIL.finditer(iri)).start()
            namespace = iri[: max(len(known or namespace_of(iri)), safe_from)]
            name = self._names.get(namespace) or _stamped(self._names.get(known or "", "ns"), namespace)
            self.used[name] = namespace
            self._curies[iri] = f"{name}:{iri[len(namespace) :]}"
        return self._curies[iri]


def is_full_iri(text: str) -> bool:
    scheme, _, rest = text.partition(":")
    return bool(rest) and (rest.startswith("//") or scheme in _URI_SCHEMES)


def is_valid_iri(text: str) -> bool:
    """Whether text is a full IRI that RDF allows."""
    try:
        return is_full_iri(text) and bool(NamedNode(text))
    except ValueError:
        return False


def _stamped(name: str, namespace: str) -> str:
    """A prefix that depends on the namespace alone, so that it is the same in every export."""
    return f"{name}_{zlib.crc32(namespace.encode()):08x}"
