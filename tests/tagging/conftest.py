"""Real audio files, made and read back by FFmpeg (through PyAV), which shares no code with mutagen."""

import hashlib
import shutil
import struct
from dataclasses import dataclass

import av
import numpy as np
import pytest
from mutagen.id3 import ID3

# The file name of each kind, its codec, and the options of its container.
KINDS = {
    "v23.mp3": ("libmp3lame", {"id3v2_version": "3"}),
    "v24.mp3": ("libmp3lame", {"id3v2_version": "4"}),
    "both.mp3": ("libmp3lame", {"id3v2_version": "3", "write_id3v1": "1"}),
    "track.flac": ("flac", {}),
    "vorbis.ogg": ("vorbis", {}),
    "track.opus": ("libopus", {}),
    "flac.oga": ("flac", {}),
    "aac.m4a": ("aac", {}),
    "faststart.m4a": ("alac", {"movflags": "faststart"}),  # tags before the audio, whose offsets must move
    "book.m4b": ("aac", {}),
    "adts.aac": ("aac", {"write_id3v2": "1"}),
    "info.wav": ("pcm_s16le", {}),
    "track.aiff": ("pcm_s16be", {"write_id3v2": "1"}),
    "track.wv": ("wavpack", {}),
    "track.tta": ("tta", {}),
    "track.wma": ("wmav2", {}),
    "track.dsf": (None, {}),
}
OTHER_TAGS = {"title": "Águas de Março", "artist": "Some/Band", "album": "演歌", "date": "1972", "track": "3"}


@dataclass
class Probe:
    genre: str | None
    other_tags: dict
    audio: str


class Studio:
    def __init__(self, folder):
        self._folder = folder
        self._made = {}

    def record(self, path, kind, genre):
        if (kind, genre) not in self._made:
            self._made[kind, genre] = self._encode(self._folder / f"{len(self._made)}{kind}", kind, genre)
        path.parent.mkdir(parents=True, exist_ok=True)
        return shutil.copyfile(self._made[kind, genre], path)

    def _encode(self, path, kind, genre):
        codec, options = KINDS.get(kind, ("libmp3lame", {"id3v2_version": "0"}))
        if codec is None:
            return self._dsf(path, genre)
        noise = np.random.default_rng(0).uniform(-0.3, 0.3, (2, 12000)).astype("f")
        with av.open(str(path), "w", options=options) as file:
            file.metadata.update(OTHER_TAGS | ({"genre": genre} if genre else {}))
            stream = file.add_stream(codec, rate=48000, options={"strict": "experimental"})
            stream.bit_rate = 128_000
            frame = av.AudioFrame.from_ndarray(noise, format="fltp", layout="stereo")
            frame.sample_rate, frame.pts = 48000, 0
            file.mux([*stream.encode(frame), *stream.encode(None)])
        return path

    def _dsf(self, path, genre):
        """FFmpeg reads DSF but does not write it, so its ID3 tag for an MP3 file is put after bare samples."""
        mp3 = self._encode(path.with_suffix(".mp3"), "v24.mp3", genre)
        tag, samples = mp3.read_bytes()[: ID3(mp3).size], np.random.default_rng(0).bytes(8192)
        body = struct.pack("<4sQ6IQ2I", b"fmt ", 52, 1, 0, 2, 2, 2822400, 1, 32768, 4096, 0)
        body += struct.pack("<4sQ", b"data", 12 + len(samples)) + samples
        start = 28 + len(body)
        path.write_bytes(struct.pack("<4s3Q", b"DSD ", 28, start + len(tag), start) + body + tag)
        return path

    @staticmethod
    def probe(path):
        with av.open(str(path)) as file:
            stream = file.streams.audio[0]
            tags = {key.lower(): value for key, value in (file.metadata | stream.metadata).items()}
            sound = b"".join(frame.to_ndarray().tobytes() for frame in file.decode(stream))
        assert sound
        return Probe(tags.pop("genre", None), tags, hashlib.sha256(sound).hexdigest())


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    return Studio(tmp_path_factory.mktemp("recordings"))


@pytest.fixture(params=KINDS)
def kind(request):
    return request.param


@pytest.fixture
def library(studio, tmp_path):
    """A folder with nine kinds of file, all tagged `hiphop`."""
    for kind in list(KINDS)[:9]:
        studio.record(tmp_path / "music" / "...And More" / kind, kind, "hiphop")
    return tmp_path / "music"


@pytest.fixture
def contents():
    """Every file below a folder, with its bytes."""
    return lambda folder: {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
