"""The IRIs that genrebridge uses and mints."""

from collections.abc import Iterable
from urllib.parse import quote, unquote

from genrebridge.errors import check_unicode

BASE = "https://w3id.org/genrebridge/"

GB = BASE + "ontology#"
GENRE = BASE + "genre/"
WORD = BASE + "word/"
PLACE = BASE + "place/"
PARAMETER = BASE + "parameter/"
VOCABULARY = BASE + "vocabulary/"
UNLISTED = BASE + "unlisted/"
FORM = BASE + "form/"
GRAPH = BASE + "graph/"

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
PROV = "http://www.w3.org/ns/prov#"
DCT = "http://purl.org/dc/terms/"
VOID = "http://rdfs.org/ns/void#"
WIKIDATA = "http://www.wikidata.org/entity/"
DBO = "http://dbpedia.org/ontology/"
DBR = "http://dbpedia.org/resource/"

PREFIXES = {
    "gb": GB,
    "genre": GENRE,
    "word": WORD,
    "place": PLACE,
    "parameter": PARAMETER,
    "vocabulary": VOCABULARY,
    "form": FORM,
    "graph": GRAPH,
    "rdf": RDF,
    "rdfs": RDFS,
    "owl": OWL,
    "xsd": XSD,
    "skos": SKOS,
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
    "prov": PROV,
    "dct": DCT,
    "dcterms": DCT,
    "dbo": DBO,
    "dbr": DBR,
}

# What people may edit, beside the vocabularies' own graphs.
SETTINGS_GRAPH = GRAPH + "settings"
PIVOT_GRAPH = GRAPH + "pivot"
LEXICON_GRAPH = GRAPH + "lexicon"
PARAMETERS_GRAPH = GRAPH + "parameters"
DECISIONS_GRAPH = GRAPH + "decisions"
OWN_WEIGHTS_GRAPH = GRAPH + "own-weights"
HISTORY_GRAPH = GRAPH + "history"
# What the mapper derives from those.
FORMS_GRAPH = GRAPH + "forms"
ANCHORS_GRAPH = GRAPH + "anchors"
# What is derived only for queries and exports, and never stored.
ALIGNMENT_GRAPH = GRAPH + "alignment"
WEIGHTS_GRAPH = GRAPH + "weights"
INVERSES_GRAPH = GRAPH + "inverses"
# Sets passed to queries; empty between calls.
SCRATCH_GRAPH = GRAPH + "scratch"


def slug(text: str) -> str:
    """Text as one ASCII segment of an IRI. Different texts give different segments.

    >>> slug("drum & bass"), slug("forró")
    ('drum_%26_bass', 'forr%C3%B3')
    """
    if text.isascii() and text.replace(" ", "").replace("-", "").isalnum():
        return text.replace(" ", "_")
    check_unicode(text)
    return quote(text, safe=" ").replace("_", "%5F").replace(".", "%2E").replace(" ", "_")


def vocabulary_iri(name: str) -> str:
    """The IRI of a vocabulary's concept scheme, which also names its graph."""
    return VOCABULARY + slug(name)


def tag_iri(vocabulary: str, path: Iterable[str]) -> str:
    """The IRI of a tag that came without one. It depends on the vocabulary's name and the tag's path alone."""
    return "/".join([vocabulary_iri(vocabulary), *map(slug, path)])


def path_in(iri: str) -> list[str]:
    """The vocabulary's name and then the path, in an IRI that `tag_iri` made."""
    return [unquote(part.replace("_", " ")) for part in iri.removeprefix(VOCABULARY).split("/")]


def local_name(iri: str) -> str:
    """The last segment of an IRI as text, for concepts that have no label.

    >>> local_name("http://dbpedia.org/resource/Forr%C3%B3_(music)")
    'Forró (music)'
    """
    segment = (
        iri.removeprefix(DBR) if iri.startswith(DBR) else iri.rstrip("/#").replace("#", "/").split("/")[-1]
    )
    return unquote(segment.replace("_", " "))
