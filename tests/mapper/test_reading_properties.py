"""What holds for any text. The texts are seeded mixes of genre words, marks and stray characters."""

import random
import unicodedata

import polars as pl
import pytest

import genrebridge as gb

TEXT = (
    "rock jazz metal death deep house hardcore garage hip hop rap folk blues dub techno pop progressive early "
    "post neo core wave not with elements and of music other german Brazil West african piano sad 80s 1999 "
    "zorblat progresive poprock рок 搖滾 재즈 música électronique موسيقى"
)
WORDS = TEXT.split()
MARKS = [" "] * 12 + ["/", " / ", "; ", ", ", " & ", "-", " - ", " > ", " (", ") ", "|", " · ", "'n'", ""]
STRAY = "()[]{}<>/\\|;,.:&+-_'\"%#*?!@=\t\n\x00\u200b\u202e\u0301\ufeff\u00a0ßİǅﬃ½²🎸・ー"


def phrases(seed, count):
    rng = random.Random(seed)
    made = (
        "".join(rng.choice(WORDS) + rng.choice(MARKS) for _ in range(rng.randrange(4))) + rng.choice(WORDS)
        for _ in range(count)
    )
    return list(dict.fromkeys(made))


def noise(seed, count):
    rng = random.Random(seed)

    def piece():
        return rng.choice(
            [rng.choice(WORDS), rng.choice(STRAY), rng.choice(STRAY), chr(rng.randrange(0xD800))]
        )

    return ["".join(piece() for _ in range(rng.randrange(8))) for _ in range(count)]


def answers(results):
    return [(result.tag, round(result.confidence, 3), result.how) for result in results]


def test_any_text_is_answered_or_reported(shelves):
    for text in [*noise(0, 600), *phrases(0, 300), "rock " * 390, "(" * 900, "a/" * 900]:
        results = shelves.assign([text])
        assert all(0 < result.confidence <= 1 and result.how for result in results), text
        assert len({result.tag for result in results}) == len(results), text
        assert results or shelves.unmatched([text]) or not any(map(str.isalnum, text)), text
        assert str(shelves.explain(text)) or not results, text


def test_case_padding_and_unicode_form_change_no_answer(shelves):
    for text in phrases(1, 200):
        variant = unicodedata.normalize("NFD", f"  {text.title()} ")
        assert {each.tag for each in shelves.assign(variant)} == {
            each.tag for each in shelves.assign(text)
        }, text


@pytest.mark.parametrize("fitted", [False, True], ids=["cold", "fitted"])
def test_a_table_gives_what_each_call_does(examples, fitted):
    def new_bridge():
        bridge = gb.Bridge.build(examples / "radio.txt", examples / "shop.ttl")
        return bridge.fit(examples / "annotations.tsv") if fitted else bridge

    texts, bridge = phrases(2, 200), new_bridge()
    table = new_bridge().translate_items(pl.DataFrame({"item": texts, "genre": texts}), assign=True)
    by_item = {text: rows for (text,), rows in table.group_by("item")}
    assert len(by_item) > 100
    for text in reversed(texts):
        results, rows = bridge.assign(text), by_item.get(text, table.clear())
        assert rows.select("tag", "how").rows() == [(each.tag, each.how) for each in results], text
        assert rows["confidence"].to_list() == pytest.approx([each.confidence for each in results], abs=1e-3)
        assert rows["score"].to_list() == pytest.approx([each.score for each in results], abs=1e-4)


def test_explain_gives_the_answer_and_the_score_of_a_call(shelves):
    checked = 0
    for text in phrases(3, 300):
        results = shelves.assign(text)
        readings = shelves.explain(text, results[0].tag).readings if results else ()
        if len(readings) == 1 and len(readings[0].terms) == 1:
            (link,) = readings[0].links
            assert link.how == results[0].how, text
            assert link.confidence == pytest.approx(results[0].confidence, abs=0.02), text
            assert link.score == pytest.approx(results[0].score, abs=1e-5), text
            checked += 1
    assert checked > 50


def test_a_saved_bridge_answers_as_it_did(shelves, tmp_path):
    shelves.save(tmp_path / "shelves.bridge")
    loaded = gb.Bridge.load(tmp_path / "shelves.bridge")
    for text in phrases(4, 200):
        assert answers(loaded.assign(text)) == answers(shelves.assign(text)), text
