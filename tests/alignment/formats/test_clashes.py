import random

import pytest
import rdflib
from rdflib import SKOS, URIRef

from genrebridge.alignment.formats.clashes import Background, repair
from genrebridge.alignment.formats.pairs import Pair, Relation
from tests.checkers import skos_violations


def pairs(*statements):
    """The strongest first."""
    parts = map(str.split, statements)
    return [Pair(s, Relation(r), o, confidence=0.9 - rank / 10) for rank, (s, r, o) in enumerate(parts)]


@pytest.mark.parametrize(
    ("statements", "background", "reason"),
    [
        (["a exact x", "b exact x", "b exact y", "a broad y"], Background(), "S46"),
        (["a related y", "a exact x", "b exact x", "b exact y"], Background(), "S46"),
        (["a narrow x"], Background(exact=(("a", "pivot"), ("x", "pivot"))), "S46"),
        (["a broad x", "a related y"], Background(broader=(("x", "y"),)), "S27"),
        (["a related y", "b broad x"], Background(broader=(("a", "b"), ("x", "y"))), "S27"),
        (["a broad x", "b narrow x"], Background(related=(("b", "a"),)), "S27"),
        (["a broad x", "a narrow y"], Background(broader=(("x", "y"),)), "broader than itself"),
    ],
)
def test_the_weakest_pair_of_a_clash_is_dropped(statements, background, reason):
    given = pairs(*statements)
    kept, (clash,) = repair(given[::-1], background)
    assert (kept, clash.pair) == (given[-2::-1], given[-1])
    assert reason in clash.reason


def test_a_reviewed_pair_outranks_any_confidence():
    decided = Pair("a", Relation.RELATED, "y", confidence=0.1, reviewed=True)
    assert repair([*pairs("a broad x"), decided], Background(broader=(("x", "y"),)))[0] == [decided]


def as_graph(given, background):
    graph = rdflib.Graph()
    links = [(s, SKOS.broader, o) for s, o in background.broader]
    for s, p, o in links + [(pair.subject, URIRef(pair.relation.iri), pair.object) for pair in given]:
        graph.add((URIRef(s), p, URIRef(o)))
    return graph


@pytest.mark.parametrize("seed", range(4))
def test_pyshacl_passes_what_is_kept_and_fails_each_dropped_pair(seed):
    draw = random.Random(seed)
    trees = [(f"urn:{side}:{n}", f"urn:{side}:{draw.randrange(n)}") for side in "ab" for n in range(1, 8)]
    background = Background(broader=tuple(trees))
    ends = draw.sample([(f"urn:a:{i}", f"urn:b:{j}") for i in range(8) for j in range(8)], 30)
    given = [
        Pair(s, draw.choice(list(Relation)), o, confidence=draw.random(), reviewed=True) for s, o in ends
    ]
    kept, dropped = repair(given, background)
    assert dropped and not skos_violations(as_graph(kept, background))
    assert all(skos_violations(as_graph([*kept, clash.pair], background)) for clash in dropped)
