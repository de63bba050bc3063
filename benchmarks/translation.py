"""Building a bridge and translating one item, as whole processes and from Python.

The peer is the authors' released code, through its published times in *parses*: one parse is the time
that rdflib takes to read the two pivot files, measured here in the same run.
"""

import random
import tempfile
import time
from pathlib import Path

import numpy as np

import genrebridge as gb
from benchmarks.harness import DATA, GENREBRIDGE, SHARED_PIVOT, apart, one_parse, print_table, run_process

PIVOT = [f"--pivot={path}" for path in SHARED_PIVOT]
TAXONOMIES = [
    DATA / "acousticbrainz" / f"acousticbrainz-mediaeval2017-{name}-train.stats"
    for name in ("lastfm", "tagtraum", "discogs")
]
ARTISTS = [DATA / "artists" / f"{name}.txt" for name in ("lastfm", "spotify", "allmusic")]
PEER_PARSES = {"AcousticBrainz": 14, "artists": 63}


def build_command(vocabularies: list[Path], output: Path) -> list[object]:
    *sources, target = vocabularies
    return [GENREBRIDGE, "build", *(f"--from={path}" for path in sources), "--to", target, "-o", output]


def made_up_vocabulary(path: Path, size: int) -> Path:
    """Real tags with one or two more words, as the long tail of a catalogue has them."""
    chance = random.Random(size)
    tags = sorted({line for file in ARTISTS for line in file.read_text().lower().splitlines()})
    words = sorted({word for tag in tags for word in tag.split() if word.isalpha()})
    made = set(chance.sample(tags, min(size // 3, len(tags))))
    while len(made) < size:
        made.add(" ".join([*chance.sample(words, chance.randint(1, 2)), chance.choice(tags)]))
    path.write_text("\n".join(sorted(made)))
    return path


def processes(folder: Path) -> None:
    parse, bridge = apart(one_parse), folder / "x.bridge"
    commands = {
        "`translate` three tags `--to id3v1`": (
            [GENREBRIDGE, "translate", "drum'n'bass", "hiphop", "stoner", "--to", "id3v1"],
            None,
        )
    }
    for name, vocabularies in (("AcousticBrainz", TAXONOMIES), ("artists", ARTISTS)):
        for mapping in ("paper", "diffusion"):
            command = [*build_command(vocabularies, bridge), *PIVOT, "--mapping", mapping]
            commands[f"`build` {name}, `{mapping}`"] = command, PEER_PARSES[name]
    commands["`translate --bridge`, listed tags"] = (
        [GENREBRIDGE, "translate", "dub", "emo", "--bridge", bridge],
        None,
    )
    commands["`translate --bridge`, an unlisted tag"] = (
        [GENREBRIDGE, "translate", "oslo dub", "--bridge", bridge],
        None,
    )
    commands["`explain`"] = [GENREBRIDGE, "explain", bridge, "dub"], None
    large = [made_up_vocabulary(folder / f"{size}.txt", size) for size in (30_000, 5_000)]
    commands["`build` 30,000 tags to 5,000, core pivot"] = build_command(large, bridge), None
    commands["`translate --bridge` with that bridge"] = (
        [GENREBRIDGE, "translate", "dub", "--bridge", bridge],
        None,
    )
    rows = []
    for name, (command, peer) in commands.items():
        run = run_process(*command, repeats=1 if "30,000" in name else 5)
        against = f"{peer} parses: {peer * parse / run.seconds:.1f}x" if peer else ""
        rows.append(
            (name, f"{run.seconds:.2f}", f"{run.seconds / parse:.1f}", f"{run.gigabytes:.2f}", against)
        )
    header = ("Whole process", "Seconds", "Parses", "GB", "Authors' code")
    print_table(f"Build and translate (one parse: {parse:.2f} s)", header, rows)


def calls() -> None:
    cold = gb.Bridge.build(ARTISTS[:2], ARTISTS[2])
    chance, names = random.Random(0), [tag.name for tag in cold.source_tags]
    rows = []
    for state, bridge in (("cold", cold), ("fitted", cold.fit(DATA / "artists" / "annotations.tsv"))):
        for work, call, items in (
            (
                "`translate`, 3 listed tags",
                bridge.translate,
                [chance.sample(names, 3) for _ in range(20_000)],
            ),
            (
                "`translate`, 8 listed tags",
                bridge.translate,
                [chance.sample(names, 8) for _ in range(20_000)],
            ),
            ("`assign`, 3 listed tags", bridge.assign, [chance.sample(names, 3) for _ in range(2_000)]),
            (
                "`translate`, a tag never seen",
                bridge.translate,
                [f"oslo {name}" for name in chance.sample(names, 200)],
            ),
        ):
            times = []
            for item in items:
                start = time.perf_counter()
                call(item)
                times.append(time.perf_counter() - start)
            rows.append((work, state, *(f"{value * 1e6:,.0f}" for value in np.percentile(times, [50, 99]))))
    print_table(
        "One call from Python, on the artists bridge",
        ("Call", "Bridge", "Median µs", "99th percentile µs"),
        rows,
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        processes(Path(folder))
    calls()


if __name__ == "__main__":
    main()
