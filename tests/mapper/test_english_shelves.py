"""Shelves as English-speaking libraries, stations and shops name them. The expected values are model-labelled."""

import pytest

SHOP = ("Urban", "Roots", "Talk", "Faith", "Screen", "Heavy Music", "Pop", "Rock", "Classical", "World Beat")
LIBRARY = ("Art music", "Popular", "Dramatic music", "Humorous music", "Sacred music", "Non-Western music")
RADIO = ("Top 40", "Active Rock", "Urban Contemporary", "News/Talk", "Christian AC", "Americana", "Jazz")
FESTIVAL = ("Rock Stage", "Dance Tent", "Comedy Nights", "Global Sounds", "Theatre", "Folk Sessions")
AWARDS = ("Rap Recording of the Year", "Pop Act", "Classical Composition", "Music for Visual Media")


@pytest.mark.parametrize(
    ("target", "text", "expected"),
    [
        (SHOP, "gangsta rap", "Urban"),
        (SHOP, "neo soul", "Urban"),
        (SHOP, "sea shanty", "Roots"),
        (SHOP, "podcast", "Talk"),
        (SHOP, "gospel", "Faith"),
        (SHOP, "film score", "Screen"),
        (SHOP, "death metal", "Heavy Music"),
        (SHOP, "gamelan", "World Beat"),
        (LIBRARY, "grunge", "Popular"),
        (LIBRARY, "musical", "Dramatic music"),
        (LIBRARY, "parody", "Humorous music"),
        (LIBRARY, "hymn", "Sacred music"),
        (LIBRARY, "highlife", "Non-Western music"),
        (RADIO, "synth-pop", "Top 40"),
        (RADIO, "grunge", "Active Rock"),
        (RADIO, "audiobook", "News/Talk"),
        (RADIO, "gospel", "Christian AC"),
        (RADIO, "honky tonk", "Americana"),
        (FESTIVAL, "shoegaze", "Rock Stage"),
        (FESTIVAL, "deep house", "Dance Tent"),
        (FESTIVAL, "soukous", "Global Sounds"),
        (FESTIVAL, "musical", "Theatre"),
        (AWARDS, "drill", "Rap Recording of the Year"),
        (AWARDS, "video game music", "Music for Visual Media"),
        (("Urban", "Hip Hop"), "gangsta rap", "Hip Hop"),
        (("Urban", "Soul"), "contemporary r&b", "Urban"),
        (("Top 40", "Pop"), "synth-pop", "Pop"),
        (("Jazz", "Musicals"), "jazz show", "Jazz"),
    ],
)
def test_the_shelf(to, target, text, expected):
    assert [result.tag for result in to(*target).assign(text)] == [expected]


@pytest.mark.parametrize("text", ["heavy", "dramatic", "humorous", "popular", "commercial", "concert"])
def test_a_word_of_a_shelf_name_is_no_genre_alone(to, text):
    assert to("Metal", "Pop", "Classical", "Comedy", "Soundtrack").assign(text) == []
