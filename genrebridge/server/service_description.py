"""What the SPARQL endpoint says about itself."""

from pyoxigraph import NamedNode, Triple

from genrebridge.ontology.terms import rdf
from genrebridge.sparql.results import QueryResult

_SD = "http://www.w3.org/ns/sparql-service-description#"
_FORMATS = "http://www.w3.org/ns/formats/"
_RESULT_FORMATS = (
    *(f"SPARQL_Results_{name}" for name in ("JSON", "XML", "CSV", "TSV")),
    *("Turtle", "JSON-LD", "RDF_XML", "N-Triples", "TriG", "N-Quads"),
)


def service_description(endpoint: str) -> QueryResult:
    facts = [
        ("endpoint", endpoint),
        ("supportedLanguage", _SD + "SPARQL11Query"),
        ("feature", _SD + "UnionDefaultGraph"),
        *(("resultFormat", _FORMATS + name) for name in _RESULT_FORMATS),
    ]
    service = NamedNode(endpoint)
    triples = [
        Triple(service, rdf.type, NamedNode(_SD + "Service")),
        *(Triple(service, NamedNode(_SD + name), NamedNode(iri)) for name, iri in facts),
    ]
    content = "".join(f"{triple} .\n" for triple in triples).encode()
    return QueryResult(content, True, (("sd", _SD), ("formats", _FORMATS)))
