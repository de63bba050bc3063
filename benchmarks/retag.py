"""`retag` on a music folder, beside a mediafile script that is handed the finished translation.

Of every ten albums, five are MP3, three FLAC, one M4A and one Opus. A track has a second of sound, a dozen tags
and a 30 kB cover, and an album one to three of the Last.fm tags of `artists`. Our time includes building the bridge.
Run with a number to change the size from 10,000 files.
"""

import json
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

import av
import numpy as np
from mediafile import Image, MediaFile

from benchmarks import retag_peer
from benchmarks.harness import DATA, GENREBRIDGE, print_table, run_process
from genrebridge import Bridge

CODECS = {".mp3": "libmp3lame", ".flac": "flac", ".m4a": "aac", ".opus": "libopus"}
ALBUM_FORMATS = [".mp3"] * 5 + [".flac"] * 3 + [".m4a", ".opus"]
TRACKS = 10
TARGET = "id3v1"


def record(path: Path) -> None:
    sound = np.sin(np.arange(48000, dtype="f") / 20) * np.full((2, 1), 0.3, "f")
    with av.open(str(path), "w") as file:
        stream = file.add_stream(CODECS[path.suffix], rate=48000)
        frame = av.AudioFrame.from_ndarray(sound, format="fltp", layout="stereo")
        frame.sample_rate, frame.pts = 48000, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])


def make_library(folder: Path, size: int) -> set[str]:
    """Returns the genres in it."""
    rng = random.Random(0)
    tags = (DATA / "artists" / "lastfm.txt").read_text("utf-8").splitlines()
    cover = Image(b"\xff\xd8\xff\xe0\0\x10JFIF" + rng.randbytes(30_000))
    for suffix in CODECS:
        record(folder.with_suffix(suffix))
    used = set()
    for number in range(size // TRACKS):
        suffix, genres = ALBUM_FORMATS[number % len(ALBUM_FORMATS)], rng.sample(tags, rng.randint(1, 3))
        used.update(genres)
        artist, album = f"Artist {number // 3}", f"Album {number}"
        (home := folder / artist / album).mkdir(parents=True)
        media = MediaFile(first := shutil.copy(folder.with_suffix(suffix), home / f"01{suffix}"))
        media.update(
            {"artist": artist, "albumartist": artist, "album": album, "title": "Title", "year": 1999}
        )
        media.update({"track": 1, "tracktotal": TRACKS, "disc": 1, "composer": artist, "label": "Label"})
        media.update({"comments": "A comment", "genres": genres, "images": [cover]})
        media.save()
        for track in range(2, TRACKS + 1):
            shutil.copy(first, home / f"{track:02}{suffix}")
    return used


def main() -> None:
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    with tempfile.TemporaryDirectory() as name:
        ours, theirs, table = (Path(name, each) for each in ("ours", "theirs", "table.json"))
        genres, bridge = make_library(ours, size), Bridge.build(None, TARGET)
        table.write_text(
            json.dumps({genre: [one.label for one in bridge.assign([genre])] for genre in genres})
        )
        shutil.copytree(ours, theirs)
        os.sync()
        rows = []
        for run, options, repeats in (("Dry run", [], 3), ("`--write`", ["--write"], 1)):
            own = run_process(GENREBRIDGE, "retag", ours, "--to", TARGET, *options, repeats=repeats).seconds
            peer = run_process(
                sys.executable, retag_peer.__file__, theirs, table, *options, repeats=repeats
            ).seconds
            rows.append((run, f"{own:.1f}", f"{peer:.1f}", f"{peer / own:.1f}"))
    print_table(
        f"Retagging {size:,} files, whole process, warm disk cache",
        ["Run", "genrebridge, s", "mediafile script, s", "Speed-up"],
        rows,
    )


if __name__ == "__main__":
    main()
