import json

import pytest

REFERENCE = """subject_label,predicate_id,object_label,predicate_modifier
punk,exact,Punk,
stoner,exact,Stoner Rock,
hiphop,exact,Hip Hop,
dub,broad,Reggae,
bebop,related,Jazz,
synthpop,exact,Synth-pop,Not
dub,exact,Gone,
"""


def test_the_counts_follow_from_the_pairs(run, shop, shop_file, tmp_path):
    (tmp_path / "a.csv").write_text(REFERENCE)
    result = run("compare", shop_file, tmp_path / "a.csv", "--format", "json")
    rows = {(row["method"], row["relation"]): row for row in json.loads(result.out)}
    found = sum(pair.relation == "exact" for pair in shop.alignment().pairs)
    exact = rows["genrebridge", "exact"]
    assert (exact["correct"], exact["found"], exact["expected"]) == (2, found, 3)
    assert [exact[name] for name in ("precision", "recall", "f1")] == pytest.approx(
        [2 / found, 2 / 3, 4 / (found + 3)], abs=1e-4
    )
    assert rows["exact-label baseline", "exact"]["correct"] == 1
    assert (rows["genrebridge", "typed"]["correct"], rows["genrebridge", "any"]["correct"]) == (3, 5)
    assert "no tag 'Gone'" in result.err


def test_a_reference_about_other_vocabularies_is_refused(run, shop_file, tmp_path):
    (tmp_path / "a.nt").write_text("<urn:a> <http://www.w3.org/2004/02/skos/core#exactMatch> <urn:b> .")
    result = run("compare", shop_file, tmp_path / "a.nt")
    assert result.code == 1 and "no pair between" in result.err


@pytest.mark.parametrize(("name", "baseline", "floor"), [("diabolo", 0.827, 0.9), ("itema3", 0.882, 1.0)])
def test_doremus(doremus, data, name, baseline, floor):
    result = doremus[name].compare(data / "doremus" / f"genres_iaml_{name}_valide.rdf")
    assert result.baseline.f1 == pytest.approx(baseline, abs=5e-4)
    assert result.exact.f1 >= floor
