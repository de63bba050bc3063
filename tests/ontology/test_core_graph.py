"""The Turtle that ships in the package, read with pyoxigraph rather than with our own readers."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import networkx as nx
import pyoxigraph
import pytest

ONTOLOGY = Path(__file__).parents[2] / "genrebridge" / "ontology"
FILES = sorted([*ONTOLOGY.glob("core/**/*.ttl"), *ONTOLOGY.glob("lexicon/**/*.ttl")])
PREFIXES = {
    "https://w3id.org/genrebridge/genre/": "g:",
    "https://w3id.org/genrebridge/place/": "p:",
    "https://w3id.org/genrebridge/word/": "w:",
    "https://w3id.org/genrebridge/ontology#": "gb:",
    "https://w3id.org/genrebridge/vocabulary/id3v1/": "id3:",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf:",
    "http://www.w3.org/2000/01/rdf-schema#": "rdfs:",
    "http://www.w3.org/2004/02/skos/core#": "skos:",
    "http://dbpedia.org/ontology/": "dbo:",
    "http://dbpedia.org/resource/": "dbr:",
    "https://musicbrainz.org/genre/": "mb:",
}
IGNORED = {"and", "n", "music"}
LABELS = ("skos:prefLabel", "skos:altLabel")
# For each property between our own concepts, the namespaces that it may join.
EDGES = {
    "skos:broader": {"gg"},
    "skos:related": {"gg", "ww"},
    "dbo:stylisticOrigin": {"gg"},
    "gb:mainParent": {"gg"},
    "gb:neighbour": {"gg"},
    "gb:distantNeighbour": {"gg"},
    "gb:oftenFiledUnder": {"gg"},
    "gb:sometimesFiledUnder": {"gg"},
    "gb:neverFiledUnder": {"gg"},
    "gb:standsFor": {"gg"},
    "gb:looselyStandsFor": {"gg"},
    "gb:evokes": {"gw"},
    "gb:place": {"gp"},
    "gb:musicOf": {"gp"},
    "gb:within": {"pp"},
    "gb:suggests": {"wg"},
}


@cache
def short(iri):
    return next((prefix + iri[len(base) :] for base, prefix in PREFIXES.items() if iri.startswith(base)), iri)


class Triples:
    """Pairs of subject and object, by predicate. An IRI is a prefixed name, and a literal stays a Literal."""

    def __init__(self, *paths):
        self.pairs = defaultdict(list)
        for path in paths:
            for subject, predicate, value, _ in pyoxigraph.parse(path=path):
                if isinstance(value, pyoxigraph.NamedNode):
                    value = short(value.value)
                self.pairs[short(predicate.value)].append((short(subject.value), value))

    def __call__(self, *predicates):
        return [pair for predicate in predicates for pair in self.pairs.get(predicate, ())]

    def english(self, *predicates):
        return [(subject, label.value) for subject, label in self(*predicates) if label.language == "en"]


def group(pairs):
    groups = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return groups


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def unaccented(label):
    return "".join(c for c in unicodedata.normalize("NFKD", label) if not unicodedata.combining(c)).casefold()


def fold(label):
    """A label without case, accents, punctuation, word order, "and" or "music"."""
    return "".join(sorted(set(re.findall(r"\w+", unaccented(label))) - IGNORED))


@pytest.fixture(scope="module")
def core():
    return Triples(*FILES)


@pytest.fixture(scope="module")
def defined(core):
    return {subject for subject, _ in core("rdf:type")}


@pytest.fixture(scope="module")
def hierarchy(core, defined):
    graph = nx.DiGraph(core("skos:broader"))
    graph.add_nodes_from(subject for subject in defined if subject.startswith("g:"))
    return graph


@pytest.fixture(scope="module")
def lineage(hierarchy):
    """Each genre's ancestors, and itself."""
    return {genre: nx.descendants(hierarchy, genre) | {genre} for genre in hierarchy}


@pytest.fixture(scope="module")
def named(core, hierarchy):
    """The genres that bear each folded English label."""
    return dict(group((fold(label), genre) for genre, label in core.english(*LABELS) if genre in hierarchy))


@pytest.fixture(scope="module")
def id3v1():
    return Triples(ONTOLOGY / "builtin" / "id3v1.ttl")


def test_every_file_states_its_origin():
    headers = {path: path.read_text(encoding="utf-8").split("@prefix")[0] for path in FILES}
    assert "learns this from our labels" in headers.pop(ONTOLOGY / "lexicon" / "respellings.ttl")
    assert [path for path, text in headers.items() if "Model-written" not in text or "MIT" not in text] == []


def test_each_genre_is_defined_once(core, hierarchy):
    genres = [subject for subject, kind in core("rdf:type") if kind == "skos:Concept"]
    assert repeated(genres) == []
    assert set(genres) == set(hierarchy)
    assert len(genres) >= 6000


def test_local_names_are_kebab_case(defined):
    assert [name for name in defined if not re.fullmatch("[gpw]:[a-z0-9-]+|gb:.*", name)] == []


def test_every_subject_is_defined(core, defined):
    subjects = {subject for subject, _ in core(*core.pairs)}
    scripts = {subject for subject, _ in core("gb:script")}
    assert subjects - defined - scripts - {"gb:HeadFirstLanguages"} == set()


def test_only_the_documented_terms_are_used(core):
    comments = [term for term, _ in Triples(ONTOLOGY / "lexicon-terms.ttl")("rdfs:comment")]
    assert repeated(comments) == []
    borrowed = {"rdf:type", "skos:Concept", "skos:broader", "skos:related", "skos:exactMatch", *LABELS}
    borrowed.add("skos:hiddenLabel")
    used = {*core.pairs, *(kind for _, kind in core("rdf:type"))}
    assert used - borrowed - {"dbo:stylisticOrigin"} - set(comments) == set()


@pytest.mark.parametrize("edge", EDGES)
def test_edges_join_two_defined_concepts_of_the_right_kinds(core, defined, edge):
    wrong = [(a, b) for a, b in core(edge) if a == b or b not in defined or a[0] + b[0] not in EDGES[edge]]
    assert wrong == []


def test_hierarchy_has_no_cycle_and_a_few_roots(hierarchy):
    assert nx.is_directed_acyclic_graph(hierarchy)
    assert 20 <= sum(degree == 0 for _, degree in hierarchy.out_degree) <= 26


def test_every_root_has_a_neighbour(core, hierarchy):
    roots = {genre for genre, degree in hierarchy.out_degree if degree == 0}
    assert roots - {genre for genre, _ in core("gb:neighbour")} == set()


def test_a_genre_with_several_parents_has_one_main_parent(core, hierarchy):
    main = core("gb:mainParent")
    assert sorted(genre for genre, _ in main) == sorted(g for g, degree in hierarchy.out_degree if degree > 1)
    assert [edge for edge in main if not hierarchy.has_edge(*edge)] == []


def test_no_place_is_within_itself(core):
    assert nx.is_directed_acyclic_graph(nx.DiGraph(core("gb:within")))


def test_a_commonest_sense_is_one_sense_of_its_name(core, named):
    senses = [(genre, fold(label)) for genre, label in core.english("gb:commonestSenseOf")]
    assert repeated(name for _, name in senses) == []
    assert [(genre, name) for genre, name in senses if genre not in named.get(name, ())] == []


def test_no_two_genres_came_from_each_other(core):
    origins = set(core("dbo:stylisticOrigin"))
    assert [(a, b) for a, b in origins if (b, a) in origins] == []


def test_skos_s13_preferred_and_alternative_labels_are_disjoint(core):
    assert set(core("skos:prefLabel")) & set(core("skos:altLabel")) == set()


def test_skos_s14_one_preferred_label_a_language_and_always_english(core, defined):
    assert repeated((subject, label.language) for subject, label in set(core("skos:prefLabel"))) == []
    unnamed = defined - {subject for subject, _ in core.english("skos:prefLabel")}
    assert unnamed - {"gb:HeadFirstLanguages"} == set()


def test_skos_s27_related_genres_are_not_ancestors(core, lineage):
    related = [(a, b) for a, b in core("skos:related") if a in lineage]
    assert [(a, b) for a, b in related if a in lineage[b] or b in lineage[a]] == []


def test_an_english_preferred_label_names_one_genre(core, hierarchy, named):
    labels = [label for genre, label in core.english("skos:prefLabel") if genre in hierarchy]
    assert [label for label in labels if len(named[fold(label)]) > 1] == []


def test_forty_languages_name_fifty_genres_each(core, hierarchy):
    genres = group((label.language, genre) for genre, label in core(*LABELS) if genre in hierarchy)
    assert sum(len(named) >= 50 for named in genres.values()) >= 40


@pytest.mark.parametrize(
    "junk",
    [
        "music",
        "unknown",
        "other",
        "live",
        "seen live",
        "hits",
        "80s",
        "1999",
        "beautiful",
        "epic",
        "mood",
        "rio",
    ],
)
def test_junk_names_no_genre(named, junk):
    assert fold(junk) not in named


@pytest.mark.parametrize(
    ("label", "genres"),
    [
        ("dnb", {"g:drum-and-bass"}),
        ("rap", {"g:hip-hop"}),
        ("hardcore", {"g:hardcore-punk", "g:hardcore-techno", "g:hardcore-hip-hop"}),
        ("演歌", {"g:enka"}),
        ("Русский рок", {"g:russian-rock"}),
    ],
)
def test_label_names(core, label, genres):
    bearers = {subject for subject, text in core(*LABELS) if text.value.casefold() == label.casefold()}
    assert {subject for subject in bearers if subject.startswith("g:")} == genres


@pytest.mark.parametrize(
    ("genre", "ancestor"),
    [
        ("baroque", "classical"),
        ("cumbia", "latin"),
        ("fado", "folk"),
        ("fado", "world"),
        ("rocksteady", "reggae"),
        ("dub", "reggae"),
        ("funeral-doom-metal", "metal"),
        ("funeral-doom-metal", "heavy-metal"),
        ("funeral-doom-metal", "rock"),
        ("luk-krung", "pop"),
    ],
)
def test_genre_reaches_its_ancestor(lineage, genre, ancestor):
    assert f"g:{ancestor}" in lineage[f"g:{genre}"]


def test_origin_is_not_parenthood(core, lineage):
    assert ("g:dub", "g:ska") in core("dbo:stylisticOrigin")
    assert "g:ska" not in lineage["g:dub"]


def test_each_linked_resource_matches_one_genre(core):
    links = core("skos:exactMatch")
    assert repeated(resource for _, resource in links) == []
    assert repeated(genre for genre, resource in links if resource.startswith("mb:")) == []
    assert {resource.split(":")[0] for _, resource in links} == {"dbr", "mb"}


def test_dbpedia_links_are_genres_and_not_redirects(core, data):
    reference = Triples(data / "graphs" / "wikipedia-2026.nt", data / "graphs" / "dbpedia-2015.nt")
    genres = {subject for subject, kind in reference("rdf:type") if kind == "dbo:MusicGenre"}
    redirects = {subject for subject, _ in reference("dbo:wikiPageRedirects")}
    links = {resource for _, resource in core("skos:exactMatch") if resource.startswith("dbr:")}
    assert links - (genres - redirects) == set()


def test_musicbrainz_links_agree_in_name_and_family(core, lineage, data):
    def letters(label):
        words = re.findall(r"[^\W_]+", re.sub(r"\s\(.*\)$", "", unaccented(label)))
        return "".join(word for word in words if word not in IGNORED)

    reference = Triples(data / "graphs" / "musicbrainz-2024.nt")
    ours = {resource: genre for genre, resource in core("skos:exactMatch") if resource.startswith("mb:")}
    their_names = dict(reference.english("skos:prefLabel"))
    our_names = group(core.english(*LABELS))
    parents = group(
        (child, parent) for parent, child in reference("dbo:musicSubgenre", "dbo:musicFusionGenre")
    )
    assert len(ours) >= 1500
    for resource, genre in ours.items():
        assert letters(their_names[resource]) in map(letters, [genre[2:], *our_names[genre]]), genre
        above = {a for parent in parents[resource] if parent in ours for a in lineage[ours[parent]]}
        assert genre not in above
        assert not above or above & lineage[genre], genre


def test_id3v1_numbers_run_from_0_to_191(id3v1):
    expected = {f"id3:{number}": str(number) for number in range(192)}
    assert sorted((tag, number.value) for tag, number in id3v1("skos:notation")) == sorted(expected.items())
    assert {tag for tag, _ in id3v1(*id3v1.pairs)} == set(expected)
    assert set(id3v1("rdf:type")) == {(tag, "skos:Concept") for tag in expected}


def test_id3v1_labels_agree_with_mutagen(id3v1):
    names = pytest.importorskip("mutagen.id3").TCON.GENRES
    labels = group((tag, fold(label.value)) for tag, label in id3v1(*LABELS))
    assert len(names) == 192
    assert [name for number, name in enumerate(names) if fold(name) not in labels[f"id3:{number}"]] == []


def test_id3v1_genres_reach_the_core_graph(id3v1, hierarchy, named):
    links = id3v1("skos:exactMatch", "skos:closeMatch", "skos:broadMatch")
    assert {genre for _, genre in links} <= set(hierarchy)
    linked = {tag for tag, _ in links}
    unplaced = {
        label.value
        for tag, label in id3v1("skos:prefLabel")
        if tag not in linked and len(named.get(fold(label.value), ())) != 1
    }
    assert unplaced == {"Other", "Cult", "Revival", "Eclectic"}


def test_no_genre_is_filed_elsewhere_under_its_own_main_parents(core):
    main = dict(core("skos:broader")) | dict(core("gb:mainParent"))
    line = nx.DiGraph(main.items())
    filed = core("gb:oftenFiledUnder", "gb:sometimesFiledUnder")
    assert len(filed) > 1000
    assert repeated(filed) == []
    assert [(a, b) for a, b in filed if a == b or (a in line and b in nx.descendants(line, a))] == []
