"""Other people's tools, as judges of what we export."""

import csv
import shutil
import warnings
from pathlib import Path

import pytest
import rdflib
import yaml
from rdflib import OWL, SKOS

MAPPINGS = Path(__file__).parent / "data" / "mappings"

# Each constraint has a mapping on one side of it, so a vocabulary's own faults are not counted.
_SKOS_SHAPES = """
@prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .

_:same sh:oneOrMorePath [ sh:alternativePath ( skos:exactMatch [ sh:inversePath skos:exactMatch ] ) ] .
_:above sh:oneOrMorePath [ sh:alternativePath (
    skos:broader skos:broadMatch [ sh:inversePath skos:narrower ] [ sh:inversePath skos:narrowMatch ] ) ] .
_:below sh:inversePath _:above .

<urn:shape:S46> sh:targetSubjectsOf skos:broadMatch, skos:narrowMatch, skos:relatedMatch ;
    sh:property [ sh:path _:same ; sh:disjoint skos:broadMatch, skos:narrowMatch, skos:relatedMatch ;
                  sh:message "S46" ] .
<urn:shape:S27> sh:targetSubjectsOf skos:relatedMatch, skos:related ;
    sh:property [ sh:path _:above ; sh:disjoint skos:relatedMatch, skos:related ; sh:message "S27" ] ,
                [ sh:path _:below ; sh:disjoint skos:relatedMatch, skos:related ; sh:message "S27" ] .
"""


def skos_violations(graph):
    """The (condition, concept, concept) clashes that pyshacl finds."""
    import pyshacl

    _, report, _ = pyshacl.validate(graph, shacl_graph=rdflib.Graph().parse(data=_SKOS_SHAPES))
    parts = (rdflib.SH.resultMessage, rdflib.SH.focusNode, rdflib.SH.value)
    results = report.objects(None, rdflib.SH.result)
    return {tuple(str(report.value(result, part)) for part in parts) for result in results}


def sssom_py_triples(path):
    """The full IRIs of each row that sssom-py keeps, once its validators have passed the file."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from sssom.parsers import parse_sssom_table
        from sssom.validators import validate

        parsed = parse_sssom_table(path)
        validate(parsed, fail_on_error=True)
    columns = parsed.df[["subject_id", "predicate_id", "object_id"]]
    return [tuple(map(parsed.converter.expand, row)) for row in columns.itertuples(index=False)]


def sssom_content(path):
    """The metadata and the rows of an SSSOM file, with CURIEs expanded and numbers read."""
    lines = path.read_text(encoding="utf-8").splitlines()
    facts = yaml.safe_load("\n".join(line[1:] for line in lines if line.startswith("#")))
    prefixes = {"skos": "", "semapv": "", "sssom": "", "owl": ""}
    prefixes = facts.pop("curie_map") | prefixes

    def plain(value):
        if isinstance(value, list):
            return [plain(each) for each in value]
        if isinstance(value, dict):
            return {name: plain(each) for name, each in value.items()}
        try:
            return float(value)
        except (TypeError, ValueError):
            parts = (part.partition(":") for part in str(value).split("|"))
            return "|".join(prefixes[a] + c if a in prefixes else a + b + c for a, b, c in parts)

    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    return plain(facts), [plain(row) for row in rows]


def assert_keeps(written, given):
    """Each row comes back with each of its cells, and the set's metadata holds for the set or for each row."""
    (facts, rows), (given_facts, given_rows) = written, given
    assert len(rows) == len(given_rows)
    moved = {name: value for name, value in given_facts.items() if facts.get(name) != value}
    assert set(moved) <= {"mapping_tool", "subject_source_version"}
    for row in given_rows:
        cells = {name: cell for name, cell in (row | moved).items() if name != "other"}
        assert any(
            all(each.get(name, "") == cell for name, cell in cells.items())
            and each["other"].startswith(row.get("other", ""))
            for each in rows
        ), row


def hermit(path, folder):
    """The owlready2 world of an RDF/XML file after reasoning, or None if it is inconsistent.

    The direct cases of SKOS's disjointness conditions are added, so that mappings can contradict each other.
    """
    if not shutil.which("java"):
        pytest.skip("HermiT needs Java")
    import owlready2

    graph = rdflib.Graph().parse(path)
    graph.add((SKOS.exactMatch, OWL.propertyDisjointWith, SKOS.broadMatch))
    graph.add((SKOS.exactMatch, OWL.propertyDisjointWith, SKOS.relatedMatch))
    graph.add((SKOS.relatedMatch, OWL.propertyDisjointWith, SKOS.broadMatch))
    graph.serialize(folder / "with-conditions.owl", format="xml")
    world = owlready2.World()
    world.get_ontology((folder / "with-conditions.owl").as_uri()).load()
    try:
        owlready2.sync_reasoner(world, debug=0)
    except owlready2.OwlReadyInconsistentOntologyError:
        return None
    return world
