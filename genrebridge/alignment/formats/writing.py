"""An alignment, written in a chosen format."""

from genrebridge.alignment.formats.curies import prefix_names
from genrebridge.alignment.formats.jskos import jskos_text
from genrebridge.alignment.formats.pairs import Alignment
from genrebridge.alignment.formats.rdf_writer import owl_triples, skos_triples
from genrebridge.alignment.formats.slots import PAV
from genrebridge.alignment.formats.sssom_writer import sssom_text
from genrebridge.ontology.namespaces import DCT, GB, VOID
from genrebridge.ontology.rdf_output import rdf_bytes

FORMATS = ("skos", "owl", "sssom", "alignment", "jskos")


def alignment_bytes(
    alignment: Alignment, format: str, *, syntax: str = "turtle", class_axioms: bool = False
) -> bytes:
    """The alignment in one of `FORMATS`. A `syntax` that the format lacks gives its usual one."""
    if format == "sssom":
        return sssom_text(alignment, syntax if syntax in ("csv", "json") else "tsv").encode()
    if format == "jskos":
        return jskos_text(alignment, syntax).encode()
    if format == "alignment":
        from genrebridge.alignment.formats.alignment_format import alignment_xml

        return alignment_xml(alignment).encode()
    triples = (
        skos_triples(alignment) if format == "skos" else owl_triples(alignment, class_axioms=class_axioms)
    )
    names = prefix_names(
        [("dct", DCT), ("pav", PAV), ("void", VOID), ("gb", GB), *alignment.metadata.prefixes]
    )
    return rdf_bytes(triples, syntax, {name: namespace for namespace, name in names.items()})
