"""Target tags are read for what their owners mean by them. The expected values are model-labelled."""

import pytest

import genrebridge as gb

CRATES = (
    *("House", "Techno", "Melodic House & Techno", "Hard Dance / Hardcore / Neo Rave", "Nu Disco / Disco"),
    *("UK Garage / Bassline", "Hip-Hop", "Rock"),
)
LIBRARY = (
    "Art music",
    "Popular music",
    "Children's songs",
    "Classical: Orchestral",
    "Rest of the World",
    "Latin",
)


@pytest.mark.parametrize(
    ("target", "text", "expected"),
    [
        (CRATES, "gabber", "Hard Dance / Hardcore / Neo Rave"),
        (CRATES, "italo disco", "Nu Disco / Disco"),
        (CRATES, "melodic techno", "Melodic House & Techno"),
        (CRATES, "garage", "UK Garage / Bassline"),
        (CRATES, "garage; punk", "Rock"),
        (LIBRARY, "fugue", "Art music"),
        (LIBRARY, "symphonic poem", "Classical: Orchestral"),
        (LIBRARY, "lullaby", "Children's songs"),
        (LIBRARY, "gamelan", "Rest of the World"),
        (LIBRARY, "art", None),
        (LIBRARY, "bluegrass", "Popular music"),
        (LIBRARY, "northern soul", "Popular music"),
        (("JazzAndBlues", "FolkAndCountry", "Rock"), "bluegrass", "FolkAndCountry"),
        (("Bass / Club", "Dance / Pop", "Rock"), "eurodance", "Dance / Pop"),
        (("Minimal / Deep Tech", "Techno", "House"), "minimal techno", "Minimal / Deep Tech"),
        (("Pop", "Classical"), "popular music", "Pop"),
        (("Reggae", "Techno"), "gamelan", None),
        (("Jazz CDs", "Rock albums", "Pop hits"), "grunge", "Rock albums"),
        (("Jazz CDs", "Jazz", "Rock"), "bebop", "Jazz"),
        (("Jazz CDs", "Jazz LPs", "Rock"), "bebop lps", "Jazz LPs"),
        (("Peruvian Blues CDs", "Rock"), "peruvian electric blues", "Peruvian Blues CDs"),
        (("01 Rock", "781.65 Jazz", "Pop"), "bebop", "781.65 Jazz"),
        (("1985 Rock", "Rock albums"), "grunge", "Rock albums"),
        (("French Jazz", "Jazz"), "french bebop", "French Jazz"),
        (("World > Europe", "World > Asia > Japan", "Rock"), "gagaku", "World > Asia > Japan"),
        (("World > Europe", "World > Asia > Japan", "Rock"), "csárdás", "World > Europe"),
        (("French House", "House"), "tecktonik", "House"),
        (("French Jazz CDs", "Jazz section"), "bebop", "Jazz section"),
        (("演歌・歌謡曲", "ワールド"), "kayokyoku", "演歌・歌謡曲"),
        (("Rock", "Jazz", "Classical"), "delta blues", "Jazz"),
        (("Rock", "Latin"), "garage rock mexicano", "Rock"),
        (("Rock", "Latin"), "mexican rock", "Rock"),
        (("Rock", "Children's"), "kids rock", "Children's"),
        (("Rock", "Pop"), "kids rock", "Rock"),
        (("Classical", "Classical Period"), "classical era", "Classical Period"),
        (("Classical", "Classical Period"), "música clásica", "Classical"),
        (("Jazz", "Latin Jazz"), "jazz latino", "Latin Jazz"),
        (("Pop", "World"), "mon amour", None),
        (("Rock", "World"), "Inde", "World"),
        (("Rock", "World"), "Indé", "Rock"),
        (("Rock", "World"), "rock inde", "Rock"),
        (("Rock", "Jazz"), "Дж\u0061з", "Jazz"),  # with a Latin a
        (("Country", "Folk"), "Basque Country folk", "Folk"),
        (("Country", "Folk"), "Texas country folk", "Country"),
        (("Latin", "World"), "East African rumba", "World"),
        (("Pop", "Soundtrack"), "music from the movies", "Soundtrack"),
        (("Pop", "Soundtrack"), "Movies", None),
        (("Rock", "Latin"), "música popular chilena", "Latin"),
        (("Metal", "Pop"), "metal ballads", "Metal"),
        (("Rock", "Alternative"), "metalcore", "Rock"),
        (("Metal", "Classical"), "Metal - Symphonic", "Metal"),
        (("Electronic", "World"), "swedish synth", "Electronic"),
        (("Classical", "World"), "Hindi songs", "World"),
        (("Classical", "World"), "Tamil melody", "World"),
        (("Blues", "World"), "male blues", "Blues"),
        (("Jazz", "World"), "mild jazz", "Jazz"),
        (("Metal", "Black Metal"), "blank metal", "Black Metal"),
        (("Rock", "Zorblat"), "slow zorblat", "Zorblat"),
        (("Rock", "Pop"), "zorblatpop", "Pop"),
        (("Rock", "Pop"), "lollipop", None),
        (("Folk", "World"), "laotian folk", "World"),
        (("Folk", "World"), "ohio folk", "Folk"),
        (("Folk", "World"), "huayno", "World"),
        (("Christian & Gospel", "World"), "Sufi", "World"),
        (("Religious", "World"), "Sufi", "Religious"),
        (("Arabic", "World"), "Levant", "Arabic"),
        (("Electronic", "Jazz"), "free improvisation", "Jazz"),
        (("Electronic", "Soul & Funk"), "disco", "Soul & Funk"),
        (("Electronic", "Soul & Funk"), "italo disco", "Electronic"),
        (("Spoken Word", "New Age"), "nature sounds", "New Age"),
        (("Easy Listening", "Rock"), "mood music", "Easy Listening"),
        (("Easy Listening", "Rock"), "mood", None),
    ],
)
def test_the_shelf(to, target, text, expected):
    assert [result.tag for result in to(*target).assign(text)] == [expected] * bool(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ドラムステップ", "drumstep"),
        ("매드체스터", "Madchester"),
        ("Психобили", "psychobilly"),
        ("เบรกคอร์", "breakcore"),
        ("рэп-метал", "rap metal"),
        ("Дженгл-поп", "jangle pop"),
    ],
)
def test_a_loanword_that_the_graph_has_no_label_for(to, text, expected):
    assert [result.tag for result in to("core").assign(text)] == [expected]


@pytest.mark.parametrize("text", ["холодильник", "ありがとう", "감사합니다", "ขอบคุณ", "τραπέζι"])
def test_a_native_word_is_no_loanword(shelves, text):
    assert shelves.assign(text) == []


def test_of_two_names_for_one_genre_the_plainer_takes_its_subgenres(to):
    assert [result.tag for result in to("Club-House", "House").assign("deep house")] == ["House"]


def test_electro_is_all_electronic_music_only_where_that_is_not_parted():
    def sure(*shelves):
        found = gb.Bridge.build(target=["Electro", *shelves]).assign("vaporwave")
        return [each.tag for each in found if each.confidence > 0.7]

    assert sure("Techno", "Rock", "Jazz") == ["Electro"]
    assert sure("Techno", "House", "Trance") == []


def test_a_genre_is_not_written_as_one_of_its_many_kinds_or_as_a_neighbour():
    bridge = gb.Bridge.build(target=["Bebop", "Cool Jazz", "Swing", "Easy Listening"])
    assert bridge.assign("jazz") == []
    assert bridge.translate("jazz")[0].tag != "Easy Listening"


def test_a_list_that_parts_a_family_finely_gets_sure_answers_too():
    bridge = gb.Bridge.build(target="id3v1")
    assert all(bridge.assign(text)[0].confidence > 0.7 for text in ("stoner", "stoner rock", "crust punk"))


@pytest.mark.parametrize("text", ["dream pop", "molly dance", "ethereal wave", "electronicore"])
def test_a_true_ancestor_is_written_whatever_speaks_against_it(text):
    assert gb.Bridge.build(target="id3v1").assign(text)


def test_a_genres_own_name_beats_its_alias(to):
    assert [result.tag for result in to("Club", "Dance").assign("eurobeat")] == ["Dance"]


@pytest.mark.parametrize(
    ("target", "text", "expected"),
    [
        (("Classical", "Opera"), "Opera: Arias", "Opera"),
        (("Classical", "World"), "arabic instrumental", "World"),
        (("Punk", "Latin"), "punk urbano", "Punk"),
    ],
)
def test_the_word_that_says_more_decides(to, target, text, expected):
    assert [result.tag for result in to(*target).assign(text)] == [expected]


def test_of_two_stand_ins_a_kind_of_the_genre_takes_it(to):
    assert [result.tag for result in to("Hard Rock", "Heavy Metal", "Jazz").assign("metal")] == [
        "Heavy Metal"
    ]


def test_a_genre_stays_with_the_ancestor_that_it_names(to):
    assert [result.tag for result in to("Rock", "Punk").assign("gothic rock")] == ["Rock"]


def test_two_kinds_of_a_genre_in_brackets_are_rivals(to):
    alone = to("Techno (Peak Time)", "House").assign("acid techno")[0]
    assert (
        to("Techno (Peak Time)", "Techno (Raw)", "House").assign("acid techno")[0].confidence
        < alone.confidence
    )


DANCE_SHOP = ("House", "Techno", "Trance", "Drum & Bass", "Dubstep", "Downtempo", "Dance / Pop")
JAZZ_SHOP = ("Bebop", "Swing", "Free Jazz", "Fusion", "Latin Jazz", "Blues")


@pytest.mark.parametrize(
    ("target", "text", "expected"),
    [
        (DANCE_SHOP, "death metal", []),
        (DANCE_SHOP, "gospel", []),
        (DANCE_SHOP, "lounge", ["Downtempo"]),
        (DANCE_SHOP, "k-pop", ["Dance / Pop"]),
        (JAZZ_SHOP, "punk", []),
        (JAZZ_SHOP, "delta blues", ["Blues"]),
        (("Pop", "Jazz", "Classical"), "death metal", ["Pop"]),
    ],
)
def test_a_specialists_list_takes_no_stranger(to, target, text, expected):
    assert [result.tag for result in to(*target).assign(text)] == expected


@pytest.mark.parametrize("text", ["jazz", "disco", "punk"])
def test_a_family_is_not_written_under_what_it_came_from(to, text):
    assert not to("Bluegrass", "Americana", "Folk", "Gospel").assign(text)


def test_a_genre_whose_family_has_no_shelf_goes_to_its_own_origin(to):
    assert [result.tag for result in to("Rock", "Pop", "Jazz", "Hip Hop").assign("reggaeton")] == ["Hip Hop"]
