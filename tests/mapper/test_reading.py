"""What is written for a tag, by the kind of phrase that it is. The expected values are model-labelled."""

import csv

import pytest

import genrebridge as gb


def written(bridge, text):
    return "; ".join(result.tag for result in bridge.assign(text))


def only(bridge, text):
    (result,) = bridge.assign(text)
    return result


def test_the_shared_cases(data, to):
    cases = data.parent / "cases"
    if not cases.is_dir():
        pytest.skip("the shared cases are absent")
    with (cases / "tags.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    wrong = []
    for row in rows:
        bridge = to("core" if row["target"] == "core" else cases / "targets" / f"{row['target']}.txt")
        got, (expected, is_open, _) = written(bridge, row["text"]), row["expected"].partition("; …")
        if (got.split("; ")[0] if is_open else got) != expected:
            wrong.append((row["text"], got, row["expected"]))
    assert rows
    assert wrong == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # A qualifier or an influence has no say.
        ("Black Metal (mid)", "Metal"),
        ("Bebop (late)", "Jazz"),
        ("Folk with Electronic influences", "Folk"),
        ("Blues with Jazz elements", "Blues"),
        # Items share a head, unless each is a genre.
        ("Atmospheric/Depressive Black Metal", "Metal"),
        ("Minimal/Acid Techno", "Electronic"),
        ("Reggae/Classical", "Reggae; Classical"),
        # The head is last in English, and first in the Romance languages.
        ("country blues", "Blues"),
        ("punk jazz", "Jazz"),
        ("folk metal", "Metal"),
        ("metal sinfónico", "Metal"),
        ("rap français", "Hip Hop"),
        # A place or an unknown word never outweighs it.
        ("polish reggae", "Reggae"),
        ("mexican techno", "Electronic"),
        ("zorblat techno", "Electronic"),
        # Lists keep their order.
        ("Blues - Reggae", "Blues; Reggae"),
        ("Folk · Jazz", "Folk; Jazz"),
        ("Jazz; Reggae; Blues", "Jazz; Reggae; Blues"),
        # A parent or another tag settles a sense.
        ("Hardcore", "Punk"),
        ("Electronic > Hardcore", "Electronic"),
        ("Trance; Hardcore", "Electronic"),
        # A homonym is a genre alone, and among words about music.
        ("death", "Metal"),
        ("old school Swedish death", "Metal"),
        ("Romantic", "Classical"),
        ("Hindi romantic", "World"),
        ("workout beats", "Hip Hop"),
        # Words that are run together need not end in their head.
        ("retrorockrevival", "Rock"),
        ("jazzclassics", "Jazz"),
        # A place alone, and a word that only suggests a genre.
        ("Nigeria", "World"),
        ("East African Music", "World"),
        ("Music of Mongolia", "World"),
        ("jazzy", "Jazz"),
        ("sitar", "World"),
    ],
)
def test_the_shelf_of_a_phrase(shelves, text, expected):
    assert written(shelves, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Death/Thrash Metal", "death metal; thrash metal"),
        ("Acid/Deep House", "acid house; deep house"),
        ("UK drill", "UK drill"),
        ("early music", "early music"),
        ("melodic deth metal", "melodic death metal"),
        ("ambeint", "ambient"),
        ("rock sinfónico", "symphonic rock"),
        ("Прогрессивный метал", "progressive metal"),
        ("プログレッシブ・ロック", "progressive rock"),
    ],
)
def test_a_whole_name_beats_its_parts(to, text, expected):
    assert written(to("core"), text) == expected


@pytest.mark.parametrize(
    ("shelf", "names"),
    [
        ("Jazz", ["джаз", "Τζαζ", "재즈", "แจ๊ส", "ג'אז", "ジャズ"]),
        (
            "Classical",
            ["موسيقى كلاسيكية", "शास्त्रीय संगीत", "古典音乐", "古典音樂", "muzyka klasyczna", "klasik müzik"],
        ),
        ("Metal", ["ヘヴィメタル", "хэви-метал"]),
        ("Country", ["nhạc đồng quê", "кантри"]),
        ("Soundtrack", ["musique de film", "Filmmusik"]),
        ("Christmas", ["Weihnachtslieder", "musique de Noël"]),
    ],
)
def test_languages_and_scripts(shelves, shelf, names):
    assert {name: written(shelves, name) for name in names} == dict.fromkeys(names, shelf)


@pytest.mark.parametrize(
    "texts",
    [
        ["Work", "Storm", "Time", "School"],
        ["happy", "workout", "guitar", "vinyl"],
        ["5 stars", "my favourites", "2004"],
        ["swedish", "german", "english", "english songs"],
        ["sacramento", "not jazz", "rock climbing"],
        ["my son", "fear of death", "nice beat", "world cup", "full", "romantic dinner", "romantic songs"],
        ["Daft Punk", "the moody blues", "Mumford & Sons", "brandonflowers", "dreamsyndicate"],
    ],
    ids=[
        "themes",
        "moods and things",
        "notes",
        "nationalities",
        "words that only hold a genre's name",
        "homonyms",
        "names",
    ],
)
def test_no_genre(shelves, texts):
    assert shelves.assign(texts) == []
    assert shelves.unmatched(texts) == texts


CLUB = (
    "Techno (Raw / Hypnotic)",
    "Organic House & Techno",
    "Dance > Hardcore",
    "Rock > Punk",
    "Sports > Swing",
    "Jazz",
)
PLACES = ("Pop", "World", "Africa", "Caribbean", "Swedish Music")


@pytest.mark.parametrize(
    ("target", "text", "expected"),
    [
        (CLUB, "techno", "Techno (Raw / Hypnotic)"),
        (CLUB, "berlin techno", "Techno (Raw / Hypnotic)"),
        (CLUB, "hardcore punk", "Rock > Punk"),
        (CLUB, "gabber", "Dance > Hardcore"),
        (CLUB, "swing music", "Jazz"),
        (("Pop", "Rock", "Regional Music"), "fado", "Regional Music"),
        (PLACES, "Senegal", "Africa"),
        (PLACES, "mbalax", "Africa"),
        (PLACES, "Jamaica", "Caribbean"),
        (PLACES, "Peru", "World"),
        (PLACES, "swedish", "Swedish Music"),
        (PLACES, "danish", ""),
    ],
)
def test_a_target_tag_covers_what_its_owner_meant(to, target, text, expected):
    assert written(to(*target), text) == expected


def test_siblings_settle_a_sense(shelves):
    target = [tag.name for tag in shelves.target_tags]
    for siblings, shelf in (["Gabber", "Trance", "Techno"], "Electronic"), (["Oi!", "Crust", "Emo"], "Punk"):
        assert written(gb.Bridge.build({"mine": [*siblings, "Hardcore"]}, target), "Hardcore") == shelf


@pytest.mark.parametrize("text", ["noise", "drone", "lounge", "new age"])
def test_a_family_with_no_shelf_has_a_neighbour_at_a_lower_confidence(shelves, text):
    (result,) = shelves.assign(text, min_confidence=0)
    assert 0 < result.confidence < only(shelves, "techno").confidence


@pytest.mark.parametrize(
    ("surer", "doubted"),
    [("Electronic", "techno"), ("techno", "zorblat techno"), ("bluegrass", "bluegras"), ("bebop", "jazzy")],
)
def test_each_guess_lowers_the_confidence(shelves, surer, doubted):
    sure, doubtful = only(shelves, surer), only(shelves, doubted)
    assert sure.tag == doubtful.tag
    assert doubtful.confidence < sure.confidence
    between = (sure.confidence + doubtful.confidence) / 2
    assert shelves.unmatched([surer, doubted], min_confidence=between) == [doubted]
    assert shelves.assign(doubted, min_confidence=between) == []


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("Jazz", "same name"),
        ("джаз", "translated"),
        ("regae", "spelling corrected"),
        ("bebop", "subgenre of jazz"),
        ("Nigeria", "music of Nigeria"),
    ],
)
def test_how_names_the_way(shelves, text, how):
    assert only(shelves, text).how == how


def test_explain_shows_the_reading_and_the_path(shelves):
    (reading,) = shelves.explain("mexican zorblat techno (early)").readings
    (term,) = reading.terms
    assert (term.head, term.places, term.unknown, term.qualifiers) == (
        "techno",
        ("mexican",),
        ("zorblat",),
        ("early",),
    )
    path = reading.links[0].path
    assert (path[0].label, path[-1].label) == ("techno", "electronic")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, "House") for text in ("música house", "хаус-музыка", "하우스 음악")),
        *((text, "R&B") for text in ("华语R&B", "R&B音楽", "R&B음악", "R&B歌曲")),
        ("hip-hopmusik", "Hip-Hop"),
        ("new-agemuziek", "New Age"),
        ("Popsongs", "Pop"),
        ("인디밴드", "Indie Rock"),
        ("Jazzkonzert", "Jazz"),
        ("Klavierkonzert", "Classical"),
        ("摇滚歌曲", "Rock"),
        ("80年代摇滚", "Rock"),
        ("フランス歌曲", "Classical"),
        ("ジャズ喫茶", "Jazz"),
        ("昭和ヒップホップ", "Hip-Hop"),
        ("热门歌曲", ""),
    ],
)
def test_a_genre_joined_to_a_word_that_names_none(to, text, expected):
    assert written(to("id3v1"), text) == expected
