import csv
import io
import json
import subprocess
import sys

import pytest

from genrebridge.cli.app import COMMANDS


@pytest.fixture
def saved(shop_bridge, tmp_path):
    shop_bridge.save(tmp_path / "shop.bridge")
    return tmp_path / "shop.bridge"


def test_the_main_job_loads_no_heavy_library():
    script = (
        "import sys; from genrebridge.cli import main\n"
        "try: main(['translate', \"drum'n'bass\", 'hiphop', 'stoner', '--to', 'id3v1', '--format', 'tsv'])\n"
        "finally: print({'polars', 'numba', 'sklearn', 'rdflib', 'networkx'} & set(sys.modules), file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    rows = list(csv.DictReader(io.StringIO(done.stdout), delimiter="\t"))
    assert list(rows[0]) == ["tag", "score", "label", "id", "iri"]
    assert {"Drum & Bass", "Hip-Hop", "Hard Rock"} <= {row["tag"] for row in rows[:5]}
    assert done.stderr == "set()\n"


def test_build_translate_explain_and_update(run, examples, tmp_path):
    bridge = tmp_path / "x.bridge"
    built = run(
        "build", "--from", f"fm={examples / 'radio.txt'}", "--to", examples / "shop.ttl", "-o", bridge
    )
    assert (built.code, built.out) == (0, "")
    assert "not anchored: 'seen live'" in built.err
    result = run(
        "translate", "baroque", "--bridge", bridge, "--system", "fm", "--lang", "de", "--format", "json"
    )
    assert (json.loads(result.out)[0]["tag"], json.loads(result.out)[0]["label"]) == ("Classical", "Klassik")
    explained = run("explain", bridge, "Stoner", "rock").out
    assert all(text in explained for text in ("normal form  stoner", "rule: label", "-[subgenre of]-> rock"))
    assert run("update", bridge, 'INSERT DATA { shop:jazz skos:altLabel "glorp" }', "-o", bridge).code == 0
    assert run("translate", "glorp", "--bridge", bridge, "--assign").out.splitlines()[1].startswith("Jazz ")


def test_an_input_that_means_nothing_gives_no_rows(run, saved):
    result = run("translate", "seen live", "--bridge", saved)
    assert (result.code, result.out, result.err) == (0, "", "no match for 'seen live'\n")
    assert len(run("translate", "seen live", "--bridge", saved, "--all").out.splitlines()) == 23


def test_the_suffix_picks_the_format(run, saved, tmp_path):
    assert run("translate", "dub", "--bridge", saved, "--top", 1, "-o", tmp_path / "o.json").out == ""
    assert [row["tag"] for row in json.loads((tmp_path / "o.json").read_text())] == ["Reggae"]


@pytest.mark.parametrize(
    ("name", "content", "option", "message"),
    [
        ("absent.ttl", None, "--to", "absent.ttl"),
        ("empty.txt", b"\n", "--to", "empty"),
        ("broken.ttl", b"<a> <b> ", "--to", "line 1"),
        ("cut.rdf", b"<?xml version='1.0'?><rdf:RDF", "--from", "not valid RDF/XML"),
        ("nothing.nt", b"<urn:x:a> <urn:x:b> <urn:x:c> .", "--pivot", "holds no concepts"),
        ("list.txt", b"rock\npop\n", "--pivot", "not valid Turtle"),
        ("binary.txt", bytes(range(256)), "--from", "not text"),
    ],
)
def test_bad_files_give_one_message_and_spare_the_output(
    run, saved, tmp_path, name, content, option, message
):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    before = saved.read_bytes()
    result = run(
        "build", *(["--to", "id3v1"] if option != "--to" else []), option, tmp_path / name, "-o", saved
    )
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err
    assert saved.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["rock", "--to", "id3v9"], 1, "unknown vocabulary 'id3v9'"),
        (["rock", "--from", "id3v1", "--to", "id3v1"], 1, "two vocabularies are named 'id3v1'"),
        (["rock", "--bridge", __file__], 1, "damaged"),
        (["rock", "--bridge", "absent.bridge"], 1, "No such file"),
        (["rock"], 2, "--to"),
        (["--to", "id3v1"], 2, "--items"),
        (["rock", "--to", "id3v1", "--all", "--top", "3"], 2, "choose one"),
        (["rock", "--to", "id3v1", "--bridge", "x"], 2, "its own"),
    ],
)
def test_exit_codes(run, arguments, code, message):
    result = run("translate", *arguments)
    assert (result.code, result.out) == (code, "")
    assert message in result.err


def test_every_command_has_help(run):
    overview = run("--help").out
    for command in COMMANDS:
        assert f"  {command} " in overview
        assert f"genrebridge {command}" in run(command, "--help").out
