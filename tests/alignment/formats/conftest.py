import pytest

from genrebridge.alignment.formats.pairs import Alignment, Justification, NoMatch, Pair, Relation, SetMetadata

SHOP, DBR = "https://example.org/shop/", "http://dbpedia.org/resource/"


@pytest.fixture
def alignment():
    """Every kind of row, with the IRIs and labels that break other tools."""
    sources = {"subject_source": "https://example.org/shop", "object_source": "http://dbpedia.org"}

    def pair(subject, relation, target, labels, **facts):
        facts = {"justification": Justification.LEXICAL, "confidence": 0.9, **sources, **facts}
        return Pair(
            SHOP + subject, relation, DBR + target, subject_label=labels[0], object_label=labels[1], **facts
        )

    decided = {"reviewed": True, "justification": Justification.MANUAL, "confidence": 1.0}
    rows = (
        pair("forr%C3%B3", Relation.EXACT, "Forró", ("forró", "Forró"), similarity=0.00001, items=12),
        pair("deep", Relation.BROAD, "Dub_(music)", ("=1+1", 'a "b"\nc\td'), comment="<script>} DROP ALL"),
        pair("演歌", Relation.NARROW, "Rock_'n'_roll_&,more", ("演歌", "NA")),
        pair("a/b#c", Relation.CLOSE, "Category:Jazz", ("null", "311"), confidence=0.25),
        pair(
            "e", Relation.RELATED, "Laïka", ("#1", "@home x"), reviewers=("https://orcid.org/1",), **decided
        ),
        pair("e", Relation.EXACT, "Pop", ("#1", "Pop"), negated=True, **decided),
        NoMatch(SHOP + "live", subject_label="seen live", **sources),
    )
    metadata = SetMetadata(
        id="https://example.org/shop-to-dbpedia",
        license="https://creativecommons.org/licenses/by/4.0/",
        creators=("https://example.org/team#library", "https://orcid.org/0000-0002-1825-0097"),
        title='Shop, to "DBpedia": <all>',
        prefixes=(("shop", SHOP),),
        **sources,
    )
    return Alignment(rows, metadata)
