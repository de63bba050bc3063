"""A long tail of tags is read by several processes, with the result that one gives."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import polars as pl
import pytest

from genrebridge.translation.catalogue import read_ahead, text_book
from genrebridge.translation.tag_book import TagBook

WORDS = product(
    ("", "german", "Zorblat", "dark", "Jazz;"),
    ("", "early", "melodic"),
    ("doom", "house", "dnb", "indie", "zzz"),
)
TAGS = [" ".join(words) for words in WORDS]
ROWS = [{"item": f"i{n % 90}", "tag": TAGS[n * n % len(TAGS) if n % 2 else n // 2]} for n in range(150)]


@pytest.fixture
def with_a_second_process(monkeypatch, tmp_path):
    """Gives the blocks that came from it, once this is called."""

    def start():
        received, take_in = [], TagBook.take_in
        monkeypatch.setattr(text_book, "processes_for", lambda *_: 1)
        monkeypatch.setattr(text_book, "BLOCK", 7)
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        monkeypatch.setattr(TagBook, "take_in", lambda *given: received.append(1) or take_in(*given))
        return received

    return start


@pytest.mark.parametrize(
    "options", [{"assign": True}, {"assign": True, "add_column": "shelf", "details": True}]
)
def test_the_result_is_that_of_one_process(bridge, options, with_a_second_process, tmp_path):
    bridge, table = bridge.with_decisions({"indie": "Pop", "early doom": None}), pl.DataFrame(ROWS)
    summaries = []
    alone = bridge.translate_items(table, **options, report=summaries.append)
    received = with_a_second_process()
    together = bridge.translate_items(table, **options, report=summaries.append)
    assert len(received) >= 2
    assert together.equals(alone)
    assert summaries[0] == summaries[1]
    assert not list(tmp_path.glob("genrebridge-*"))


def test_a_callers_own_thread_starts_no_process(cold):
    assert read_ahead.processes_for(cold.model, 10**6, cores=4) == 3
    assert read_ahead.processes_for(cold.model, 100, cores=4) == 0
    with ThreadPoolExecutor() as pool:
        assert pool.submit(read_ahead.processes_for, cold.model, 10**6, 4).result() == 0


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import genrebridge as gb\n"
        "from genrebridge.translation.catalogue import read_ahead\n"
        "read_ahead._TEXTS_FOR_A_PROCESS = 1000\n"
        "rows = [{'item': n, 'tag': f'jazz {n}'} for n in range(1100)]\n"
        "print(gb.Bridge.build(target=['Jazz']).write_items(rows, 'out.tsv', assign=True).translated)\n"
    )
    environment = os.environ | {"POLARS_MAX_THREADS": "2"}
    done = subprocess.run(
        [sys.executable, script], cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
    )
    assert (done.stdout, done.stderr) == ("1100\n", "")
