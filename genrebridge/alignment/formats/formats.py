"""Reading an alignment from a file in any format, and writing it in a chosen one."""

from genrebridge.alignment.formats.alignment_format import alignment_xml, cell_alignment, is_alignment_format
from genrebridge.alignment.formats.curies import prefix_names
from genrebridge.alignment.formats.pairs import Alignment
from genrebridge.alignment.formats.rdf_reader import rdf_alignment
from genrebridge.alignment.formats.rdf_writer import owl_triples, skos_triples
from genrebridge.alignment.formats.terms import VOID
from genrebridge.errors import InputError
from genrebridge.files import PathLike, note_input
from genrebridge.ontology.namespaces import DCT, GB
from genrebridge.ontology.rdf_files import is_rdf, read_triples
from genrebridge.ontology.rdf_output import rdf_bytes
from genrebridge.tables.streams import display_name

FORMATS = ("skos", "owl", "sssom", "alignment")


def read_alignment(path: PathLike) -> Alignment:
    """The rows of an SSSOM, SKOS, OWL or Alignment file. RDF is known by its suffix."""
    note_input(path, "alignment")
    if not is_rdf(path):
        from genrebridge.alignment.formats.sssom_reader import read_sssom

        return read_sssom(path)
    triples, name = read_triples(path), display_name(path)
    if is_alignment_format(triples):
        return cell_alignment(triples, name)
    alignment = rdf_alignment(triples, name)
    if not alignment.rows and alignment.metadata == Alignment().metadata:
        raise InputError(f"{name} holds no SKOS mappings, class axioms or Alignment cells", [name])
    return alignment


def alignment_bytes(
    alignment: Alignment, format: str, *, syntax: str = "turtle", class_axioms: bool = False
) -> bytes:
    """The alignment in one of `FORMATS`. `syntax` is an RDF one, or `csv`; `class_axioms` is for `owl`."""
    if format == "sssom":
        from genrebridge.alignment.formats.sssom_writer import sssom_text

        return sssom_text(alignment, "csv" if syntax == "csv" else "tsv").encode()
    if format == "alignment":
        return alignment_xml(alignment).encode()
    if format not in FORMATS:
        raise InputError(f"'{format}' is not an alignment format: choose from {', '.join(FORMATS)}", [format])
    triples = (
        skos_triples(alignment) if format == "skos" else owl_triples(alignment, class_axioms=class_axioms)
    )
    names = prefix_names([("dct", DCT), ("void", VOID), ("gb", GB), *alignment.metadata.prefixes])
    return rdf_bytes(triples, syntax, {name: namespace for namespace, name in names.items()})
