from genrebridge.ontology.shipped import core_triples
from genrebridge.ontology.vocabulary import read_vocabulary, scheme_statements


def test_the_core_as_a_vocabulary_is_what_reading_its_triples_gives():
    read = scheme_statements("core", core_triples(), "the core")
    assert set(map(tuple, read_vocabulary("core", "core"))) == set(map(tuple, read))
