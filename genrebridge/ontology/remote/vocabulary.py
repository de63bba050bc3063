"""A SKOS vocabulary that lives on an endpoint."""

from pyoxigraph import NamedNode, Triple

from genrebridge.errors import InputError
from genrebridge.limits import MAX_CONCEPTS
from genrebridge.ontology.namespaces import PREFIXES, SKOS
from genrebridge.ontology.remote.endpoint import Endpoint, full_iri
from genrebridge.ontology.remote.paging import Pager, batches, remote_query, subjects
from genrebridge.progress import Progress

_LINKS = {NamedNode(SKOS + name) for name in ("broader", "narrower", "related")}
_XL = PREFIXES["skosxl"]


def read_endpoint_vocabulary(
    url: str | Endpoint, scheme: str | None = None, progress: Progress | None = None
) -> list[Triple]:
    """What an endpoint says of the concepts of `scheme`, or of all its SKOS concepts.

    A scheme's concepts include those below them that name no scheme. SKOS-XL labels come back as plain
    labels, and semantic relations that lead out of the vocabulary are left out.
    """
    pager = Pager(Endpoint(url) if isinstance(url, str) else url)
    schemes = [] if scheme is None else [full_iri(scheme, "scheme")]
    typed = _scheme_concepts(pager, schemes) if schemes else pager.statements(remote_query("concepts"))
    if not typed:
        where = f" in the scheme {scheme}" if scheme else ""
        raise InputError(f"{pager.endpoint.address} holds no SKOS concept{where}")
    if len(typed) > MAX_CONCEPTS:
        raise InputError(f"{pager.endpoint.address} holds over {MAX_CONCEPTS:,} concepts: name a scheme")

    concepts = subjects(typed)
    triples, done = set(typed), 0
    for batch in batches(concepts + schemes):
        for part in ("descriptions", "xl_labels"):
            triples.update(pager.statements(remote_query(part, s=batch)))
        done = min(done + len(batch), len(concepts))
        if progress:
            progress("concepts", done, len(concepts))
    inside = set(concepts)
    kept = (triple for triple in triples if triple.predicate not in _LINKS or triple.object in inside)
    return sorted((triple for triple in kept if not triple.predicate.value.startswith(_XL)), key=str)


def _scheme_concepts(pager: Pager, schemes: list[NamedNode]) -> list[Triple]:
    found: set[Triple] = set()
    level = set(pager.statements(remote_query("scheme_concepts", scheme=schemes)))
    while level and len(found) <= MAX_CONCEPTS:
        found |= level
        asked = (remote_query("unplaced_children", parent=batch) for batch in batches(subjects(level)))
        level = {triple for query in asked for triple in pager.statements(query)} - found
    return list(found)
