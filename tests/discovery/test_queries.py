"""How queries are read. A case is written as `a & (b | -c)`, with each term's heaviest tag."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genrebridge.discovery.building import build_index
from genrebridge.discovery.evidence import Evidence
from genrebridge.discovery.search.query import Term

ALBUM_LABELS = [
    *("jazz", "bebop", "blues", "soul", "pop", "rock", "folk", "techno", "ambient", "dark ambient", "metal"),
    *("classical", "punk", "no wave", "folk roots", "happy hardcore", "british", "piano", "female vocals"),
    *("sad", "happy", "calm", "sombre", "dark", "hypnotic", "romantic", "fun", "melodic", "jazz influences"),
]
ODD_LABELS = [
    *(
        "Blues",
        "delta blues",
        "bop",
        "reggae",
        "detroit house",
        "mellow sounds",
        "a mellow piano",
        "seen live",
    ),
    *("ska influences", "!!!", "演歌", "Folk, World, & Country", "no vocals", "traurig"),
]


def index_of(tags, pivot=None):
    items = pl.DataFrame({"item": [1, 2], "popularity": [1, 2]})
    labels = pl.DataFrame({"item": [1, *[2] * len(tags)], "tag": [tags[0], *tags]})
    return build_index(Evidence.read(items, labels, pivot=pivot), "sum")


@pytest.fixture(scope="module")
def albums():
    return index_of(ALBUM_LABELS)


@pytest.fixture(scope="module")
def odd(pivot):
    return index_of(ODD_LABELS, pivot)


def written(condition, is_inner=False):
    sign = "-" * condition.negated
    if isinstance(condition, Term):
        return sign + condition.tags[0][0]
    if len(condition.parts) == 1:
        return sign + written(condition.parts[0], is_inner)
    text = (" & " if condition.needs_all else " | ").join(written(part, True) for part in condition.parts)
    return f"{sign}({text})" if is_inner or sign else text


@pytest.mark.parametrize(
    ("query", "reading"),
    [
        ("sad jazz", "sad & jazz"),
        ("please play me some very sad jazz songs", "sad & jazz"),
        ("hypnotic techno", "hypnotic & techno"),
        ("techno hypnotic", "techno & hypnotic"),
        ("mesmerizing techno", "hypnotic & techno"),
        ("dark ambient", "dark ambient | (dark & ambient)"),
        ("melodic death metal", "melodic & metal"),
        ("folk rock", "folk & rock"),
        ("folk roots rock", "folk roots & rock"),
        ("punk rock", "punk"),
        ("fun rock", "fun & rock"),
        ("uk techno", "british & techno"),
        ("relaxing", "calm"),
        ("somber pianos", "sombre & piano"),
        ("hypnotik jazz with a female singer", "hypnotic & jazz & female vocals"),
        ("jazz or blues", "jazz | blues"),
        ("sad jazz or blues", "sad & (jazz | blues)"),
        ("sad or dark jazz", "(sad | dark) & jazz"),
        ("sad jazz or happy pop", "(sad & jazz) | (happy & pop)"),
        ("sad piano or happy pop, not rock", "((sad & piano) | (happy & pop)) & -rock"),
        ("calm, jazz, blues or soul", "calm & (jazz | blues | soul)"),
        ("jazz or xyzzy", "jazz"),
        ("rock but not metal", "rock & -metal"),
        ("non-romantic pop", "-romantic & pop"),
        ("calm without jazz or blues", "calm & -(jazz | blues)"),
        ("techno, not hypnotic techno", "techno & -(hypnotic & techno)"),
        ("jazz not xyzzy blues", "jazz & blues"),
        ("no wave", "no wave"),
        ("trauriger Jazz", "sad & jazz"),
        ("hypnotischer Techno", "hypnotic & techno"),
        ("entspannende Musik", "calm"),
        ("musique relaxante", "calm"),
        ("jazz triste ou blues triste", "(jazz & sad) | (blues & sad)"),
        ("rock sin piano y sin jazz", "rock & -piano & -jazz"),
        ("грустный джаз без фортепиано", "sad & jazz & -piano"),
        ("悲しいジャズ", "sad & jazz"),
    ],
)
def test_reading(albums, query, reading):
    assert written(albums._reader.read(query).condition) == reading


@pytest.mark.parametrize(
    ("query", "tags", "is_exact"),
    [
        ("jazz", {"jazz", "bebop"}, True),
        ("classical", {"classical"}, True),
        ("unhappy", {"sad"}, True),
        ("gloomy", {"sombre", "sad", "dark"}, False),
        ("minimal techno", {"techno"}, False),
        ("funeral doom", {"metal"}, False),
        ("european", {"british"}, False),
    ],
)
def test_a_phrase_leads_to_its_own_tags_and_no_others(albums, query, tags, is_exact):
    (term,) = albums.search(query).terms
    assert ({tag for tag, _ in term.tags}, term.is_exact) == (tags, is_exact)


@pytest.mark.parametrize(
    ("query", "tags", "unknown"),
    [
        ("blues", [["Blues", "delta blues"]], []),
        ("deltablues", [["delta blues"]], []),
        ("chicago blues", [["Blues", "delta blues"]], []),
        ("bebop", [["bop"]], []),
        ("jazz", [["bop"]], []),
        ("dub", [["reggae"]], []),
        ("ska", [["ska influences"]], []),
        ("house music", [["detroit house"]], []),
        ("mellow bop", [["a mellow piano", "mellow sounds"], ["bop"]], []),
        ("mellow pianos", [["a mellow piano"]], []),
        ("reggae, seen live", [["reggae"], ["seen live"]], []),
        ("reggae reggae", [["reggae"]], []),
        ("folk, world & country", [["Folk, World, & Country"]], []),
        ("!!!", [["!!!"]], []),
        ("演歌", [["演歌"]], []),
        ("sad", [["traurig"]], []),
        ("reggae with no vocals", [["reggae"], ["no vocals"]], []),
        ("vocals", [], ["vocals"]),
        ("purple reggae without polka", [["reggae"]], ["purple", "polka"]),
        ("pop", [], ["pop"]),
        ("the music", [], ["the music"]),
    ],
)
def test_labels_that_are_descriptions_under_a_users_pivot(odd, query, tags, unknown):
    results = odd.search(query)
    assert [[tag for tag, _ in term.tags] for term in results.terms] == tags
    assert list(results.unknown) == unknown


def test_a_name_for_one_of_its_two_labels_does_not_drop_the_other():
    index = index_of(["alternative rock", "indie", "pop", "rock"])
    for other in ("pop", "indie"):
        terms = index.search(f"alternative rock {other}").terms
        assert {term.tags[0][0] for term in terms} >= {"alternative rock", other}


def test_a_deep_subgenre_reaches_its_family_and_no_other():
    index = index_of(["rock", "jazz", "electronic"])
    for query, family in (("funeral doom", "rock"), ("speedcore", "electronic"), ("hard bop", "jazz")):
        assert [tag for tag, _ in index.search(query).terms[0].tags] == [family]


WORDS = [
    *ALBUM_LABELS,
    "or",
    "not",
    "like",
    "1",
    "and",
    ",",
    ";",
    "(",
    ")",
    "&",
    "gloomy",
    "xyzzy",
    "джаз",
    "'",
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8))
def test_any_query_gives_chances_in_order_or_says_what_it_missed(albums, words):
    results = albums.search(" ".join(words))
    scores = [hit.score for hit in results]
    assert scores == sorted(scores, reverse=True)
    assert all(0 <= score <= 1 for score in scores)
    assert all(len(hit.matches) == len(results.terms) for hit in results)
    assert results.terms or results.unknown
