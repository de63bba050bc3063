"""Alignments: agreement with DOREMUS and with hidden hierarchies, and the time to export and to query."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import DATA, GENREBRIDGE, SHARED_PIVOT, print_table, run_process
from genrebridge import Bridge
from genrebridge.alignment.comparison import Agreement
from genrebridge.ontology.tags import ancestors

STATS = "acousticbrainz/acousticbrainz-mediaeval2017-{}-train.stats"
TAXONOMIES = {
    "Discogs": STATS.format("discogs"),
    "AllMusic": STATS.format("allmusic"),
    "Tagtraum": STATS.format("tagtraum"),
    "FMA": "vocabularies/fma-genres.csv",
    "beets": "vocabularies/beets-genres-tree.yaml",
}
LABELS = "SELECT ?label { ?tag <http://www.w3.org/2004/02/skos/core#prefLabel> ?label } LIMIT 10"
QUERY = "SELECT (COUNT(*) AS ?pairs) { ?source <http://www.w3.org/2004/02/skos/core#broadMatch> ?target }"
# The peer is given the finished graph, so it has no alignment to derive.
RDFLIB = """
import sys, rdflib
dataset = rdflib.Dataset(default_union=True).parse(sys.argv[1], format="nquads")
sys.stdout.buffer.write(dataset.query(sys.argv[2]).serialize(format=sys.argv[3]))
"""
MAPPINGS = "CONSTRUCT { ?s ?p ?o } { GRAPH <https://w3id.org/genrebridge/graph/alignment> { ?s ?p ?o } %s }"
MAPPINGS %= 'FILTER STRENDS(STR(?p), "Match")'


def agreement() -> None:
    folder, rows = DATA / "doremus", []
    for name in ("diabolo", "itema3"):
        for label, pivot in (("core", None), ("Wikipedia and DBpedia", SHARED_PIVOT)):
            bridge = Bridge.build(folder / "genre-iaml.ttl", folder / f"genre-{name}.ttl", pivot=pivot)
            result = bridge.compare(folder / f"genres_iaml_{name}_valide.rdf")
            scores = (
                f"{s.precision:.2f} / {s.recall:.2f} / {s.f1:.3f}" for s in (result.exact, result.baseline)
            )
            anchored = sum(bool(tag.anchors) for tag in bridge.model.anchored(bridge.source_tags))
            rows.append([name, label, anchored, *scores])
    header = ["Target", "Pivot", "Terms anchored", "genrebridge", "Exact-label baseline"]
    print_table("Exact matches from IAML (precision / recall / F1)", header, rows)


def hidden_hierarchy(path: Path) -> tuple[list[str], list[str], set[tuple[str, str]]]:
    """A taxonomy's styles, its top genres, and the pairs of a style and a genre that it lies under."""
    model = Bridge.build(target=path).model
    tags = {tag.iri: tag for tag in model.derivation.targets if tag.iri not in model.hierarchy.shared}
    tops = {iri: tag.label for iri, tag in tags.items() if tags.keys().isdisjoint(tag.parents)}
    pairs = {
        (tag.label, tops[above])
        for iri, tag in tags.items()
        for above in ancestors(iri, tags)
        if above in tops and tag.label not in tops.values()
    }
    return sorted({style for style, _ in pairs}), sorted(set(tops.values())), pairs


def hierarchy_scores(bridge: Bridge, relation: str, true: set[tuple[str, str]]) -> Agreement:
    """`true` holds (narrower, broader) labels."""
    pairs = (pair for pair in bridge.alignment().pairs if pair.relation == relation)
    upward = (pair if relation == "broad" else pair.inverted() for pair in pairs)
    found = {(pair.subject_label, pair.object_label) for pair in upward}
    return Agreement("genrebridge", relation, len(found & true), len(found), len(true))


def hierarchies() -> None:
    rows = []
    for name, path in TAXONOMIES.items():
        styles, genres, true = hidden_hierarchy(DATA / path)
        broad = hierarchy_scores(Bridge.build({name: styles}, genres), "broad", true)
        narrow = hierarchy_scores(Bridge.build({name: genres}, styles), "narrow", true)
        rows.append([name, len(true), *(f"{s.precision:.2f} / {s.recall:.2f}" for s in (broad, narrow))])
    header = ["Taxonomy", "True pairs", "Broad, from styles", "Narrow, from genres"]
    print_table("Pairs against a hidden hierarchy (precision / recall)", header, rows)


def speed(folder: Path, sources: list[str], repeats: int) -> None:
    artists, path, quads = DATA / "artists", folder / "artists.bridge", folder / "artists.nq"
    bridge = Bridge.build([artists / f"{name}.txt" for name in sources], artists / "allmusic.txt")
    bridge = bridge.fit(artists / "annotations.tsv")
    bridge.save(path)
    bridge.export(quads)

    def timed(*command: object) -> str:
        return f"{run_process(*command, repeats=repeats).seconds:.2f} s"

    def peer(query: str, format: str) -> str:
        return timed(sys.executable, "-c", RDFLIB, quads, query, format)

    rows = [
        ["query labels", timed(GENREBRIDGE, "query", path, LABELS), peer(LABELS, "csv")],
        ["query mappings", timed(GENREBRIDGE, "query", path, QUERY), peer(QUERY, "csv")],
        ["export skos", timed(GENREBRIDGE, "export", path), peer(MAPPINGS, "turtle")],
        *(
            [f"export {format}", timed(GENREBRIDGE, "export", path, "--format", format), ""]
            for format in ("owl", "sssom", "alignment", "graph")
        ),
    ]
    title = f"The fitted artists bridge ({len(bridge.alignment()):,} rows), as whole processes"
    print_table(title, ["Work", "genrebridge", "rdflib, on the exported N-Quads"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="one small source and one run, as a check")
    small = parser.parse_args().small
    agreement()
    hierarchies()
    with tempfile.TemporaryDirectory() as folder:
        speed(Path(folder), ["lastfm"] if small else ["lastfm", "spotify"], repeats=1 if small else 3)


if __name__ == "__main__":
    main()
