"""An output never replaces an input of another kind."""

import os
import shutil
import subprocess
import sys

import pytest

from genrebridge import Bridge, InputError


@pytest.fixture
def folder(examples, shop_bridge, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    shop_bridge.save("B")
    shop_bridge.export("r.tsv", "sssom")
    (tmp_path / "v.csv").write_text("label\nRock\nJazz\n")
    (tmp_path / "q.rq").write_text("ASK {}")
    (tmp_path / "soft.csv").symlink_to("v.csv")
    (tmp_path / "hard.csv").hardlink_to("v.csv")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "fit B annotations.tsv -o annotations.tsv",
        "build --from mine=v.csv --to id3v1 -o v.csv",
        "build --to id3v1 --pivot shop.ttl -o shop.ttl",
        "export B -o B",
        "decide B r.tsv -o r.tsv",
        "compare B r.tsv -o r.tsv",
        "query B q.rq --format tsv -o q.rq",
        "translate rock --to v.csv -o soft.csv",
        "translate rock --to soft.csv -o hard.csv",
        "translate rock --bridge B --format table -o B",
        "translate --items catalogue.csv --to v.csv --unmatched v.csv",
        "translate --items catalogue.csv --to v.csv --add-column x -o discovery/../catalogue.csv",
        "evaluate annotations.tsv --from radio --to shop --per-tag annotations.tsv",
        "discover build --items discovery/items.tsv --labels discovery/labels.tsv -o discovery/labels.tsv",
    ],
)
def test_no_command_replaces_an_input(run, folder, command):
    before = contents(folder)
    result = run(*command.split())
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert "it is one of the inputs" in result.err
    assert contents(folder) == before


def test_standard_input_is_an_input_too(run, folder, monkeypatch):
    with (folder / "catalogue.csv").open() as table:
        monkeypatch.setattr("sys.stdin", table)
        result = run("translate", "--items", "-", "--bridge", "B", "-o", "catalogue.csv")
    assert "it is one of the inputs" in result.err


def test_two_outputs_need_two_files(run, folder):
    result = run(
        "translate", "--items", "catalogue.csv", "--bridge", "B", "-o", "x.csv", "--unmatched", "./x.csv"
    )
    assert (result.code, "named for two outputs" in result.err) == (1, True)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Bridge.build(target="v.csv").save("soft.csv"),
        lambda: Bridge.build(target="shop.ttl").export("shop.ttl"),
        lambda: Bridge.load("B").export("B"),
        lambda: Bridge.load("B").with_decisions("r.tsv").save("r.tsv"),
        lambda: Bridge.load("B").write_items("catalogue.csv", "catalogue.csv"),
    ],
)
def test_no_method_replaces_an_input(folder, call):
    before = contents(folder)
    with pytest.raises(InputError, match="one of the inputs"):
        call()
    assert contents(folder) == before


def test_a_file_gives_way_to_its_own_kind(run, folder):
    Bridge.load("B").with_decisions("r.tsv", accept_all=True).export("r.tsv", "sssom")
    assert run("decide", "B", "r.tsv", "-o", "B").code == 0
    assert all(pair.reviewed for pair in Bridge.load("B").alignment().pairs)


def test_a_program_may_make_its_own_result_again_but_not_from_itself(folder, shop_bridge):
    for _ in range(2):
        shop_bridge.write_items("catalogue.csv", "step.csv", top=1)
        assert shop_bridge.translate_items("step.csv", top=1).height == 7
    with pytest.raises(InputError, match="one of the inputs"):
        shop_bridge.write_items("step.csv", "step.csv")


def test_a_read_only_file_stays(run, folder):
    (folder / "v.csv").chmod(0o444)
    result = run("translate", "rock", "--bridge", "B", "-o", "v.csv")
    assert (result.code, result.err) == (1, "genrebridge: cannot write v.csv: it is read-only\n")


@pytest.mark.parametrize(
    "command",
    [
        "translate rock --to id3v1 --to core",
        "translate rock --to id3v1 -o a.tsv --output=b.tsv",
        "discover search x rock --top 1 --top 2",
    ],
)
def test_an_option_that_takes_one_value_refuses_a_second(run, command):
    result = run(*command.split())
    assert (result.code, "takes one value, and is given 2 times" in result.err) == (2, True)


def test_output_that_the_code_page_cannot_hold(folder):
    (folder / "v.txt").write_text("演歌\nForró\n", "utf-8")
    command = [sys.executable, "-m", "genrebridge", "translate", "演歌", "Рок", "--to", "v.txt"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert (done.returncode, done.stdout.decode().splitlines()[1].split()[0]) == (0, "演歌")
