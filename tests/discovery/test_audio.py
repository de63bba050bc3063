import numpy as np
import polars as pl
import pytest
from scipy import signal

from genrebridge.discovery.building import build_index
from genrebridge.discovery.evidence import Evidence
from genrebridge.discovery.inputs.mfcc import file_frames, mfcc_frames
from genrebridge.errors import InputError
from genrebridge.files import plan_output

soundfile = pytest.importorskip("soundfile")


def noise(seed, tilt=0.0, size=22_050):
    return signal.lfilter([0.02], [1, -tilt], np.random.default_rng(seed).normal(size=size)).astype(
        np.float32
    )


def test_mfccs_follow_the_textbook_formula():
    sound = noise(0, 0.9)
    frames = mfcc_frames(sound, 22_050)
    assert frames.shape == (85, 39)
    power = np.abs(np.fft.rfft(sound[2560:3072] * signal.get_window("hann", 512) / 512)) ** 2
    edges = 700 * (10 ** (np.linspace(0, 2595 * np.log10(1 + 11_025 / 700), 42) / 2595) - 1)
    hertz = np.arange(257) * 22_050 / 512
    bands = [
        power @ np.minimum((hertz - low) / (peak - low), (high - hertz) / (high - peak)).clip(0)
        for low, peak, high in zip(edges, edges[1:], edges[2:], strict=False)
    ]
    cosines = np.cos(np.pi * np.outer(np.arange(1, 13), np.arange(40) + 0.5) / 40) * np.sqrt(2 / 40)
    assert frames[10, 1:13] == pytest.approx(cosines @ np.log(bands), abs=1e-3)
    assert frames[10, 13:] == pytest.approx((frames[11, :26] - frames[9, :26]) / 2, abs=1e-4)


def test_the_sample_rate_and_the_channels_do_not_matter(tmp_path):
    sound = noise(0, 0.8)
    soundfile.write(tmp_path / "a.wav", sound, 22_050)
    soundfile.write(tmp_path / "b.flac", np.tile(signal.resample(sound, 48_000)[:, None], 2), 48_000)
    first, second = (file_frames(tmp_path / name).mean(axis=0) for name in ("a.wav", "b.flac"))
    assert first == pytest.approx(second, abs=0.15)


def test_from_audio_files_to_a_search_result(tmp_path, pivot):
    for song in range(12):
        soundfile.write(tmp_path / f"{song}.wav", noise(song, 0.6 if song % 2 else 0.3), 22_050)
    (tmp_path / "12.wav").write_text("no sound")
    soundfile.write(tmp_path / "13.wav", np.zeros(9_000), 22_050)
    (tmp_path / "items.csv").write_text(
        "item,audio\n" + "".join(f"{n},{n}.wav\n" for n in range(15)) + "15,\n"
    )
    labels = pl.DataFrame({"item": list(range(8)), "tag": ["bright", "dark"] * 4})
    evidence = Evidence.read(tmp_path / "items.csv", labels, pivot=pivot)
    assert evidence.coverage == {"CB": 12}
    with pytest.raises(InputError, match="one of the inputs"):
        plan_output(tmp_path / "0.wav")
    for note, cause in zip(evidence.notes, ["cannot be decoded", "silent", "not there"], strict=False):
        assert cause in note
    hits = build_index(evidence).search("dark", top=6)
    assert {hit.item for hit in hits[4:]} == {"9", "11"}
    assert hits[5].matches[0].sources[0][0] == "CB"


def test_an_audio_column_with_no_usable_file_is_refused_or_skipped(pivot):
    items = pl.DataFrame({"item": [1], "audio": ["absent.mp3"], "popularity": [3]})
    with pytest.raises(InputError, match=r"absent\.mp3 is not there"):
        Evidence.read(items, pl.DataFrame({"item": [1], "tag": ["a"]}), pivot=pivot)
    assert Evidence.read(
        items, pl.DataFrame({"item": [1], "tag": ["a"]}), pivot=pivot, skip=["CB"]
    ).coverage == {"popularity": 1}
