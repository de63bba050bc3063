"""Reading an alignment from a file in any format or from memory."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from pyoxigraph import Triple

from genrebridge.alignment.formats.alignment_format import as_rdf_xml, cell_alignment, is_alignment_format
from genrebridge.alignment.formats.corrections import IsDecision, corrections_of, corrections_table
from genrebridge.alignment.formats.jskos import is_jskos_mapping, jskos_alignment
from genrebridge.alignment.formats.logmap import is_logmap, logmap_alignment
from genrebridge.alignment.formats.pairs import Alignment, Justification, NoMatch, Pair, by_hand
from genrebridge.alignment.formats.rdf_reader import rdf_alignment
from genrebridge.alignment.formats.slots import STANDARD, propagated
from genrebridge.alignment.formats.sssom_reader import read_sssom, sssom_document, sssom_table
from genrebridge.errors import InputError
from genrebridge.files import PathLike, note_input
from genrebridge.ontology.jskos import JSON_SUFFIXES
from genrebridge.ontology.rdf_files import is_rdf, is_rdflib_graph, parse_triples, triples_of
from genrebridge.tables.frames import library_of
from genrebridge.tables.names import find_column
from genrebridge.tables.reading import read_rows, read_table
from genrebridge.tables.streams import display_name, plain_name, rereadable
from genrebridge.tables.text import check_json_escapes, read_text

_LINE_SUFFIXES = (".jsonl", ".ndjson")


def read_alignment(
    source: Any, is_decision: IsDecision | None = None, prefixes: Mapping[str, str] | None = None
) -> Alignment:
    """The rows of a file, an rdflib graph, a data frame, a dict or a list. JSON and RDF are known by their suffixes.

    `is_decision` finds out whether a table of tags and targets has a header. `prefixes` serve a frame of SSSOM.
    """
    if isinstance(source, Alignment):
        return source
    if isinstance(source, str | os.PathLike):
        with rereadable(source):
            return propagated(_read_file(source, is_decision))
    if is_rdflib_graph(source):
        return propagated(_from_triples(triples_of(source), "the graph"))
    if isinstance(source, Mapping):
        return propagated(_from_object(source, "the dict"))
    if library_of(source) == "pandas" and source.ndim == 1:
        return corrections_of(source.astype(object).where(source.notna(), None).items(), "the series")
    if hasattr(source, "columns"):
        return _from_frame(source, "the table", prefixes)
    if not hasattr(source, "__iter__"):
        kind = type(source).__name__
        raise InputError(f"decisions are a file, a dict, a data frame, an rdflib graph or rows, not {kind}")
    return _from_list(list(source), "the list", prefixes)


def _read_file(path: PathLike, is_decision: IsDecision | None) -> Alignment:
    note_input(path, "alignment")
    name = display_name(path)
    if (suffix := plain_name(path).suffix.lower()) in JSON_SUFFIXES:
        values = _json_values(read_text(path), name)
        is_one_row = is_jskos_mapping(values[0]) or (suffix in _LINE_SUFFIXES and _is_flat(values[0]))
        document = values[0] if len(values) == 1 and not is_one_row else values
        if isinstance(document, dict) and ("mappings" in document or not is_rdf(path)):
            return _from_object(document, name)
        if isinstance(document, list) and (any(map(is_jskos_mapping, document)) or not is_rdf(path)):
            return _from_list(document, name, None)
    if is_rdf(path):
        return _from_triples(parse_triples(as_rdf_xml(read_text(path)), path), name)
    rows = read_rows(path, expected=[*STANDARD, "tag", "target"])
    if any(find_column(row, "predicate_id") for row in rows):
        return read_sssom(path)
    note_input(path, "table")  # which no export may replace
    return logmap_alignment(rows, name) if is_logmap(rows) else corrections_table(rows, name, is_decision)


def _is_flat(value: object) -> bool:
    return isinstance(value, dict) and "mappings" not in value


def _json_values(text: str, name: str) -> list[Any]:
    """One value, or one on each line."""
    check_json_escapes(text)
    try:
        return [json.loads(text)]
    except (ValueError, RecursionError) as error:
        try:
            return [json.loads(line) for line in text.split("\n") if line.strip()]
        except (ValueError, RecursionError):
            raise InputError(f"{name} is not valid JSON: {error}", [name]) from error


def _from_triples(triples: Sequence[Triple], name: str) -> Alignment:
    if is_alignment_format(triples):
        return cell_alignment(triples, name)
    alignment = rdf_alignment(triples, name)
    if alignment == Alignment():
        raise InputError(f"{name} holds no SKOS mappings, class axioms or Alignment cells", [name])
    return alignment


def _from_object(document: Mapping[str, Any], name: str) -> Alignment:
    mappings = document.get("mappings")
    if isinstance(mappings, list) and ("fromScheme" in document or any(map(is_jskos_mapping, mappings))):
        return jskos_alignment(mappings, name, document)
    if isinstance(mappings, list) or "mapping_set_id" in document:
        return sssom_document(document, name)
    return corrections_of(document.items(), name)


def _from_list(items: list[Any], name: str, prefixes: Mapping[str, str] | None) -> Alignment:
    if all(isinstance(item, Pair | NoMatch) for item in items):
        return Alignment(tuple(map(_as_given, items)))
    if any(map(is_jskos_mapping, items)):
        return jskos_alignment(items, name)
    if all(isinstance(item, list | tuple) and len(item) == 2 for item in items):
        return corrections_of(items, name)
    return _from_frame(items, name, prefixes)


def _as_given(row: Pair | NoMatch) -> Pair | NoMatch:
    """A row that was made in Python with no provenance is its maker's own."""
    bare = row.justification is Justification.UNSPECIFIED and row.confidence is None and not row.place
    return by_hand(row) if bare else row


def _from_frame(frame: Any, name: str, prefixes: Mapping[str, str] | None) -> Alignment:
    table = read_table(frame).fill_null("")
    if find_column(table.columns, "predicate_id"):
        return sssom_table(table, {"curie_map": dict(prefixes or {})}, name)
    return corrections_table([table.columns, *table.rows()], name)
