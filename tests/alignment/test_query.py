import csv
import io
import json
import re
from pathlib import Path

import pytest
import rdflib

from genrebridge import Bridge
from genrebridge.alignment.formats.pairs import Pair, Relation
from genrebridge.sparql.dataset import graphs_in, whole_store
from genrebridge.sparql.querying import named_queries, parameters, query, query_prefixes
from genrebridge.sparql.results import compact
from genrebridge.sparql.visibility import sight_of

SHOP, RADIO = "https://example.org/shop/", "https://w3id.org/genrebridge/vocabulary/radio/"


@pytest.fixture(scope="module")
def decided(shop, examples):
    rejection = Pair(RADIO + "dub", Relation.BROAD, SHOP + "reggae", negated=True, comment="too wide")
    return shop.fit(examples / "annotations.tsv", learner="map").with_decisions([rejection])


@pytest.fixture(scope="module")
def decided_store(decided):
    return whole_store(decided.model)


@pytest.fixture(scope="module")
def small(examples, small_pivot):
    """A model with a small pivot, and its whole store."""
    target = examples / "shop.ttl"
    model = Bridge.build(
        {"radio": ["dub", "bebop", "jazz", "nu jazz"]}, target, pivot=[target, small_pivot]
    ).model
    return model, whole_store(model)


def column(result, name):
    return [str(row[name]) for row in result]


def test_the_named_queries_agree_with_the_alignment(decided):
    alignment = decided.alignment()
    assert set(column(decided.query("unmatched"), "iri")) == {row.subject for row in alignment.unmatched}
    assert {tuple(map(str, row[:3])) for row in decided.query("alignment")} == {
        (pair.subject_label, f"{pair.relation}Match", pair.object_label) for pair in alignment.pairs
    }
    unsure = Bridge.build({"a": ["noise", "bebop"]}, ["Electronic", "Jazz"])
    assert (
        len(unsure.query("doubtful")) == sum(pair.confidence < 0.7 for pair in unsure.alignment().pairs) == 1
    )
    assert sum(map(int, column(decided.query("summary"), "rows"))) == len(alignment)
    uncovered = {tag.iri for tag in decided.target_tags} - {pair.object for pair in alignment.pairs}
    assert set(column(decided.query("uncovered"), "tag")) == uncovered
    assert [(str(row.verdict), str(row.comment)) for row in decided.query("decisions")] == [
        ("rejected", "too wide")
    ]
    assert "not broadMatch" in column(decided.query("why", tag="DUB"), "relation")


def test_below_and_anchors(shop):
    assert set(column(shop.query("below", genre="métal"), "tag")) == {"Metal", "doom", "stoner", "thrash"}
    anchors = {str(row.tag): (str(row.concept), str(row.rule)) for row in shop.query("anchors")}
    assert anchors[RADIO + "bebop"] == ("https://w3id.org/genrebridge/genre/bebop", "label")


def test_weights_are_the_cold_scores_and_the_counts(shop, decided):
    best, row = shop.translate(["doom"])[0], next(iter(shop.query("weights", tag="doom")))
    assert (str(row.target), float(row.prior)) == (best.iri, pytest.approx(best.score, abs=1e-3))
    metal = next(row for row in decided.query("weights", tag="doom") if row.target.endswith("metal"))
    assert float(metal.learned) > 0 and int(metal.together) == 3


@pytest.mark.parametrize("name", named_queries())
def test_a_named_query_declares_its_prefixes(name):
    from rdflib.plugins.sparql.algebra import translateQuery
    from rdflib.plugins.sparql.parser import parseQuery

    assert translateQuery(parseQuery(named_queries()[name].text)).algebra.name == "SelectQuery"


def test_the_command_takes_text_a_file_or_a_name(run, shop_file, tmp_path):
    text = "SELECT ?tag { ?tag skos:broadMatch shop:jazz } ORDER BY ?tag"
    (tmp_path / "a.rq").write_text(text)
    assert run("query", shop_file, text).out.split() == ["tag", "radio:bebop", "radio:nu_jazz"]
    answer = json.loads(run("query", shop_file, tmp_path / "a.rq", "--format", "json").out)
    assert answer["results"]["bindings"][0]["tag"] == {"type": "uri", "value": RADIO + "bebop"}
    (row,) = csv.DictReader(io.StringIO(run("query", shop_file, "why", "bebop", "--format", "csv").out))
    assert (row["relation"], row["target"]) == ("broadMatch", "Jazz")


def test_the_command_sees_named_graphs_and_writes_graphs_as_turtle(run, shop_file):
    text = "CONSTRUCT { ?s skos:exactMatch ?o } { GRAPH graph:alignment { ?s skos:exactMatch ?o } }"
    graph = rdflib.Graph().parse(data=run("query", shop_file, text).out, format="turtle")
    assert rdflib.URIRef(SHOP + "punk") in set(graph.objects())


def test_a_value_can_be_an_iri(shop):
    result = shop.query("SELECT ?tag ?code { ?tag skos:notation ?code }", tag=f"<{SHOP}rock>")
    assert column(result, "code") == ["G01"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nonsense"], "not SPARQL, a file or a named query (alignment, "),
        (["missing.rq"], "does not exist"),
        (["why"], "needs a value for 'tag'"),
        (["summary", "x=1"], "no variable ?x"),
        (["SELECT * { ?s ?p }"], "not valid SPARQL"),
        (["SELECT * { ?s skos:broader foo:x ; skos:related ?o }"], "the prefix 'foo:' is not declared"),
    ],
)
def test_bad_queries(run, shop_file, arguments, cause):
    result = run("query", shop_file, *arguments)
    assert (result.code, result.out) == (1, "") and cause in result.err


PAGE = (Path(__file__).parents[2] / "docs" / "sparql.md").read_text(encoding="utf-8")


def recipes():
    return re.findall(
        r"### ([^\n]*)\n\n```sparql\n(.*?)```\n\n(?:[^\n]+\n)*?One row: `([^`]*)`", PAGE, re.DOTALL
    )


def test_every_query_in_the_cookbook_is_a_recipe():
    assert len(recipes()) == PAGE.count("```sparql") > 0


@pytest.mark.parametrize(("text", "row"), [pytest.param(*rest, id=title) for title, *rest in recipes()])
def test_the_cookbook(decided, decided_store, text, row):
    prefixes = query_prefixes(decided.model)
    _, rows = query(decided.model, text, store=decided_store).table
    assert row in [" | ".join(compact(cell or "", prefixes) for cell in each) for each in rows]


TRICKY = [
    "SELECT ?p (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?p",
    "SELECT * {radio:jazz?p?o}",
    "SELECT * { [] $p shop:jazz }",
    "SELECT DISTINCT ?class { ?s a ?class }",
    "SELECT DISTINCT ?class { ?class ^a [] }",
    "SELECT ?s { ?s a gb:Pair }",
    "SELECT ?s { ?s !skos:broader shop:jazz }",
    "SELECT (COUNT(*) AS ?n) { ?s gb:name* ?o }",
    "SELECT (COUNT(*) AS ?n) { ?s (gb:name)? [] }",
    "SELECT (COUNT(*) AS ?n) { ?s (gb:name*) ?o }",
    "SELECT ?g { GRAPH ?g {} }",
    "SELECT ?s { ?s skos:notation [] FILTER NOT EXISTS { radio:jazz ?p ?s } }",
    "PREFIX x: <http://www.w3.org/2004/02/skos/core#broadM> SELECT * { ?s x:atch ?o }",
    "CONSTRUCT WHERE { radio:jazz ?p ?o }",
    "DESCRIBE radio:jazz",
    "CONSTRUCT WHERE { ?s a gb:Pair }",
    "SELECT * FROM graph:inverses { ?s skos:narrowMatch ?o }",
    "SELECT * FROM NAMED graph:weights { GRAPH graph:weights {} }",
    "SELECT ?s { gb:Pair ^a ?s }",
    "SELECT ?word { ?word a gb:Mood }",
    "SELECT * { GRAPH graph:lexicon {} }",
    "SELECT * { ?s skos:narrower ?o }",
    "SELECT ?s { ?s a/a? gb:Pair }",
    "SELECT ?s { ?s (gb:name|(^skos:broadMatch))+ [] }",
    "SELECT ?s { ?s skos:notation [] } ORDER BY (EXISTS { [] skos:broadMatch ?s }) ?s LIMIT 3",
    "SELECT ?s (EXISTS { ?s gb:prior [] } AS ?x) { { SELECT ?s { [ gb:sourceTag [] ] gb:targetTag ?s } } }",
    "BASE <http://www.w3.org/2004/02/skos/> SELECT * { ?s <core#broadMatch> ?o }",
    "PREFIX : <http://www.w3.org/2004/02/skos/core> SELECT * { ?s :\\#broadMatch ?o }",
    "SELECT * { ?s skos:notation [] LATERAL { SELECT * { ?o skos:broadMatch ?s } } }",
    "SELECT ?label { ?s a skos:Concept ; skos:prefLabel ?label ; skos:broader* shop:rock }",
]


@pytest.mark.parametrize("text", [*TRICKY, *(query.text for query in named_queries().values())])
def test_deriving_only_what_a_query_can_see_changes_no_result(small, text):
    model, store = small
    values = {name: "jazz" for name, _ in parameters(text)}
    whole, lazy = (query(model, text, values, each).table[1] for each in (store, None))
    assert sorted(lazy, key=str) == sorted(whole, key=str)


def test_each_derived_property_is_seen_by_a_query_that_names_it(small):
    model, store = small
    graphs = "graph:alignment graph:weights graph:inverses graph:forms graph:anchors"
    text = f"SELECT DISTINCT ?g ?p {{ VALUES ?g {{ {graphs} }} GRAPH ?g {{ ?s ?p ?o }} }}"
    _, rows = query(model, text, store=store).table
    assert len(rows) > 20
    for graph, name in rows:
        assert graph in graphs_in(sight_of(f"ASK {{ ?s <{name}> ?o }}", {})), name


@pytest.mark.parametrize(
    ("text", "derived"),
    [
        ("SELECT ?object { ?s a skos:Concept ; skos:prefLabel ?object FILTER (?object != 'Match') }", set()),
        ("SELECT ?s { ?s skos:broader* shop:rock }", {"forms"}),
        (named_queries()["alignment"].text, {"alignment"}),
        ("ASK { ?s gb:prior 1 }", {"weights"}),
    ],
)
def test_a_query_derives_only_what_it_names(small, text, derived):
    model, _ = small
    store = whole_store(model, lambda: sight_of(text, query_prefixes(model)))
    names = {graph.value.rpartition("/")[2] for graph in store.named_graphs()}
    assert names & {"alignment", "weights", "inverses", "forms"} == derived


def test_a_mapping_is_seen_from_both_ends(run, shop_file):
    for pattern in ("shop:jazz skos:narrowMatch radio:bebop", "shop:punk skos:exactMatch radio:punk"):
        assert run("query", shop_file, f"ASK {{ {pattern} }}").out.split()[-1] == "true"


def test_csv_lines_end_as_the_standard_has_them(small):
    model, store = small
    result = query(model, 'SELECT ?a { VALUES ?a { "x\\ny" "z" } }', store=store)
    assert (result.serialize("csv"), result.serialize("tsv")) == (b'a\r\n"x\ny"\r\nz\r\n', b'a\n"x\ny"\nz\n')


def test_named_queries_take_any_name_of_a_tag():
    text = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        <urn:a:1> skos:prefLabel "Rap" ; skos:altLabel "Hip hop" ; skos:hiddenLabel "hiphop" ."""
    bridge = Bridge.build({"a": rdflib.Graph().parse(data=text, format="turtle")}, ["Rap"])
    for value in ("a:1", "<urn:a:1>", "hiphop", "Hip hop", "rap"):
        assert column(bridge.query("why", tag=value), "target") == ["Rap"], value
        assert column(bridge.query("weights", tag=value), "source") == ["urn:a:1"], value
        assert "urn:a:1" in column(bridge.query("below", genre=value), "iri"), value


def test_no_rows_and_no_match_are_said(run, shop, shop_file):
    assert run("query", shop_file, "why", "zzz").err == "no rows for tag=zzz\n"
    assert run("query", shop_file, "ASK { shop:nope a [] }").err == ""
    assert column(shop.query("why", tag="seen live"), "relation") == ["no match"]


def test_uncovered_tags_have_their_labels(shop):
    labels = {tag.iri: tag.label for tag in shop.target_tags}
    assert {str(row.label) == labels[str(row.tag)] for row in shop.query("uncovered")} == {True}


def test_narrower_is_the_inverse_of_broader(run, shop_file):
    down, up = (
        run("query", shop_file, f"SELECT ?a ?b {{ ?a {path} ?b }} ORDER BY ?a ?b").out
        for path in ("skos:narrower", "^skos:broader")
    )
    assert down == up and "shop:metal" in down


def test_an_update_given_as_a_query_is_sent_to_its_command(run, shop_file):
    assert "use `update`" in run("query", shop_file, "DELETE WHERE { ?s ?p ?o }").err


def test_a_graph_goes_into_an_xml_file(run, shop_file, tmp_path):
    run("query", shop_file, "CONSTRUCT WHERE { shop:jazz skos:notation ?o }", "-o", tmp_path / "a.xml")
    assert [str(value) for value in rdflib.Graph().parse(tmp_path / "a.xml", format="xml").objects()] == [
        "G16"
    ]
