"""Shelves in other languages are read for what their owners mean. The expected values are model-labelled."""

import pytest

GERMAN = ("Pop", "Rock", "Black Music", "Elektro", "Klassik", "Geistliche Musik", "Entspannung")
FRENCH = ("Musiques actuelles", "Musique savante", "Musiques du monde", "Musiques de l'image")
ITALIAN = ("Musica leggera", "Musica colta", "Musica sacra", "Musiche dal mondo")
SPANISH = ("Pop-Rock Internacional", "Música negra", "Clásica", "Nuevas músicas", "Villancicos")
RUSSIAN = ("Эстрада", "Зарубежный рок", "Русский рок", "Тяжёлая музыка", "Для отдыха")
JAPANESE = ("邦楽", "洋楽", "ワールド", "クラシック", "ヒーリング")
CHINESE = ("华语", "欧美", "日韩", "古典", "世界音乐")


@pytest.mark.parametrize(
    ("target", "text", "expected"),
    [
        (GERMAN, "neo soul", "Black Music"),
        (GERMAN, "gangsta rap", "Black Music"),
        (GERMAN, "black metal", "Rock"),
        (GERMAN, "techno", "Elektro"),
        (GERMAN, "gospel", "Geistliche Musik"),
        (("U-Musik", "E-Musik"), "punk", "U-Musik"),
        (FRENCH, "grunge", "Musiques actuelles"),
        (FRENCH, "film score", "Musiques de l'image"),
        (ITALIAN, "hard rock", "Musica leggera"),
        (ITALIAN, "hymn", "Musica sacra"),
        (SPANISH, "grunge", "Pop-Rock Internacional"),
        (SPANISH, "funk", "Música negra"),
        (SPANISH, "new age", "Nuevas músicas"),
        (SPANISH, "christmas music", "Villancicos"),
        (RUSSIAN, "grunge", "Зарубежный рок"),
        (RUSSIAN, "death metal", "Тяжёлая музыка"),
        (RUSSIAN, "europop", "Эстрада"),
        (JAPANESE, "britpop", "洋楽"),
        (JAPANESE, "j-rock", "邦楽"),
        (JAPANESE, "gamelan", "ワールド"),
        (JAPANESE, "new age", "ヒーリング"),
        (("洋楽ロック", "邦楽ロック", "ジャズ"), "grunge", "洋楽ロック"),
        (CHINESE, "chinese rock", "华语"),
        (CHINESE, "k-pop", "日韩"),
        (CHINESE, "motown", "欧美"),
        (("Pop & rock", "Hårdrock"), "thrash metal", "Hårdrock"),
        (("Lagu Barat", "Klasik", "Dangdut"), "symphony", "Klasik"),
        (("Lagu Barat", "Klasik", "Dangdut"), "punk", "Lagu Barat"),
    ],
)
def test_the_shelf(to, target, text, expected):
    assert [result.tag for result in to(*target).assign(text)] == [expected]


@pytest.mark.parametrize("text", ["negra", "nera", "чёрная", "rytmisk", "selecta", "ciudadana", "ambiance"])
def test_a_word_of_a_shelf_name_is_no_genre_alone(shelves, text):
    assert shelves.assign(text) == []


def test_a_plural_with_a_label_of_its_own_is_not_its_singular(to):
    bridge = to("Classical", "Holiday")
    assert [bridge.assign(text)[0].tag for text in ("villancico", "villancicos")] == ["Classical", "Holiday"]


def test_the_plural_of_a_manner_word_is_its_genre_too(to):
    assert [result.tag for result in to("Pop", "Jazz").assign("ballads")] == ["Pop"]
