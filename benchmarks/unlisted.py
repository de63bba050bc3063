"""Tags that no vocabulary lists, and first runs, with RapidFuzz and an embedding lookup on the same tags.

Times are in *parses* too: one is the time that rdflib takes to read the two pivot files, beside each row.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

from benchmarks import lookup_peers
from benchmarks.harness import DATA, GENREBRIDGE, Run, apart, one_parse, print_table, run_process, seconds
from benchmarks.long_tail import unlisted_tags

ARTISTS = DATA / "artists"
EXAMPLES = Path(__file__).parents[1] / "examples"
ALLMUSIC = ARTISTS / "allmusic.txt"
TWO_TAGS = (GENREBRIDGE, "translate", "drum'n'bass", "stoner", "--to")

Rows = Iterator[tuple[str, Run]]


def write_tags(path: Path, count: int) -> None:
    path.write_text("".join(f"{tag}\n" for tag in unlisted_tags(count)), encoding="utf-8")


def write_items(path: Path, tags: int, rows: int | None = None) -> None:
    """A row for each tag, or `rows` rows whose tags follow Zipf's law."""
    texts = unlisted_tags(tags)
    if rows:
        weights = list(accumulate(1 / rank for rank in range(1, tags + 1)))
        texts = random.Random(0).choices(texts, cum_weights=weights, k=rows)
    with path.open("w", encoding="utf-8") as file:
        file.write("item\ttag\n")
        file.writelines(f"track-{number}\t{text}\n" for number, text in enumerate(texts))


def translated(folder: Path, *options: str) -> Run:
    items = ("--items", folder / "items.tsv", "-o", folder / "out.tsv")
    return run_process(GENREBRIDGE, "translate", *items, "--to", ALLMUSIC, *options)


def one_off(folder: Path, scale: float) -> Rows:
    for target, repeats in (("id3v1", 9), ("core", 3)):
        yield f"`translate` two tags `--to {target}`", run_process(*TWO_TAGS, target, repeats=repeats)


def first_run(folder: Path, scale: float) -> Rows:
    empty = {"GENREBRIDGE_CACHE": str(folder / "cache")}
    yield "The first `translate` after an install", run_process(*TWO_TAGS, "id3v1", environment=empty)


def assign(folder: Path, scale: float) -> Rows:
    apart(write_items, folder / "items.tsv", count := int(100_000 * scale))
    yield f"{count:,} different unlisted tags, `--assign`", translated(folder, "--assign")


def peers(folder: Path, scale: float) -> Rows:
    apart(write_items, folder / "items.tsv", count := int(10_000 * scale))
    apart(write_tags, folder / "tags.txt", count)
    yield f"{count:,} of those tags, `--assign`", translated(folder, "--assign")
    for peer in lookup_peers.available():
        script = (sys.executable, "-m", lookup_peers.__name__, peer)
        run_process(
            *script, ALLMUSIC, ALLMUSIC, folder / "peer.tsv"
        )  # fetches its model, and fills the caches
        command = (*script, folder / "tags.txt", ALLMUSIC)
        yield f"The same, {lookup_peers.TITLES[peer]}", run_process(*command, folder / "peer.tsv")


def add_column(folder: Path, scale: float) -> Rows:
    tags, rows = int(25_000 * scale), int(2_000_000 * scale)
    apart(write_items, folder / "items.tsv", tags, rows)
    title = f"{rows:,} rows with up to {tags:,} different tags, `--add-column`"
    yield title, translated(folder, "--add-column", "genre")


def build(folder: Path, scale: float) -> Rows:
    apart(write_tags, folder / "tags.txt", count := int(499_999 * scale))
    vocabularies = ("--from", folder / "tags.txt", "--to", ALLMUSIC)
    yield (
        f"`build` from {count:,} tags",
        run_process(GENREBRIDGE, "build", *vocabularies, "-o", folder / "x.bridge"),
    )


def first_fit(folder: Path, scale: float) -> Rows:
    corpora = {
        "the example": ([EXAMPLES / "radio.txt"], EXAMPLES / "shop.ttl"),
        "`artists`": ([ARTISTS / "lastfm.txt", ARTISTS / "spotify.txt"], ALLMUSIC),
    }
    run_process(sys.executable, "-c", "import genrebridge.model.training.fitting")  # an install has bytecode
    for number, (name, (sources, target)) in enumerate(corpora.items()):
        vocabularies = (*(f"--from={source}" for source in sources), "--to", target)
        run_process(GENREBRIDGE, "build", *vocabularies, "-o", cold := folder / "cold.bridge")
        command = (GENREBRIDGE, "fit", cold, target.parent / "annotations.tsv", "-o", folder / "x.bridge")
        empty = {"NUMBA_CACHE_DIR": str(folder / f"kernels-{number}")}
        for title in (f"The first `fit` after an install, on {name}", "The second"):
            yield title, run_process(*command, environment=empty)


def calls(scale: float) -> list[tuple[str, str]]:
    import genrebridge as gb

    bridge = gb.Bridge.build([ARTISTS / "lastfm.txt", ARTISTS / "spotify.txt"], ALLMUSIC)
    chance, names = random.Random(0), [tag.name for tag in bridge.source_tags]
    listed = [chance.sample(names, 3) for _ in range(int(5_000 * scale))]
    for item in listed:
        bridge.assign(item)

    def median(call: Callable[..., object], items: list) -> str:
        remaining = iter(items)
        return f"{seconds(lambda: call(next(remaining)), len(items)) * 1e6:,.0f}"

    unseen = unlisted_tags(2 * int(1_000 * scale))
    return [
        ("`translate`, a tag never seen", median(bridge.translate, unseen[::2])),
        ("`assign`, a tag never seen", median(bridge.assign, unseen[1::2])),
        ("`assign`, 3 listed tags", median(bridge.assign, listed)),
    ]


PROCESSES = {
    work.__name__.replace("_", "-"): work
    for work in (one_off, first_run, assign, peers, add_column, build, first_fit)
}


def with_parses(rows: Rows) -> Iterator[tuple[str, Run, float]]:
    """Each row with the mean of a parse just before it and one just after, since a machine's speed drifts."""
    before = apart(one_parse)
    for title, run in rows:
        after = apart(one_parse)
        yield title, run, (before + after) / 2
        before = after


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=[*PROCESSES, "calls"], default=[*PROCESSES, "calls"])
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        apart(write_items, folder / "items.tsv", 10)
        translated(folder, "--assign")  # fills the caches
        chosen = (work for key, work in PROCESSES.items() if key in options.rows)
        runs = with_parses(row for work in chosen for row in work(folder, options.scale))
        print_table(
            "Unlisted tags and first runs",
            ("Whole process", "Seconds", "Parses", "CPU seconds", "Peak GB"),
            (
                (
                    title,
                    f"{run.seconds:.2f}",
                    f"{run.seconds / parse:.1f}",
                    f"{run.cpu_seconds:.2f}",
                    f"{run.gigabytes:.2f}",
                )
                for title, run, parse in runs
            ),
        )
    if "calls" in options.rows:
        print_table("One call from Python", ("Call", "Median µs"), calls(options.scale))


if __name__ == "__main__":
    main()
