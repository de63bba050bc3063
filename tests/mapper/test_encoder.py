import json
import shutil
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from genrebridge import Bridge
from genrebridge.errors import InputError

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
CROWDED = "intfloat/e5-small-v2"  # nearly all its cosines are above 0.7
TEXTS = ["Deep House", "drum'n'bass", "Forró", "演歌", "", "\udce9", "rock " * 2000]

needs_library = pytest.mark.skipif(
    not find_spec("sentence_transformers"), reason="needs the embeddings extra"
)


def encoder(model):
    from genrebridge.mapper.encoder import Encoder

    return Encoder(model)


def downloaded(repository):
    hub = pytest.importorskip("huggingface_hub")
    try:
        patterns = ["*config*.json", "modules.json", "tokenizer.json", "model.safetensors"]
        return hub.snapshot_download(repository, allow_patterns=patterns)
    except (hub.errors.HTTPError, OSError) as error:
        pytest.skip(f"{repository} cannot be downloaded: {error}")


@needs_library
def test_a_model_loads_by_its_lasting_name_and_as_a_folder(capfd):
    folder = downloaded(MODEL)
    first = encoder("all-MiniLM-L6-v2")
    vectors = first.encode(TEXTS)
    assert first.name == f"{MODEL}@{folder[-40:]}"
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    for name in (first.name, folder):
        assert np.array_equal(encoder(name).encode(TEXTS), vectors)
    assert "Loading" not in capfd.readouterr().err


@needs_library
def test_a_models_own_settings_count_and_a_damaged_one_is_refused(tmp_path):
    shutil.copytree(downloaded(MODEL), tmp_path, dirs_exist_ok=True)
    prompts = {"prompts": {"tag": "genre: "}, "default_prompt_name": "tag"}
    (tmp_path / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    assert np.array_equal(encoder(tmp_path).encode(["rock"]), encoder(MODEL).encode(["genre: rock"]))
    (tmp_path / "model.safetensors").write_text("cut short")
    with pytest.raises(InputError, match="cannot use the encoder"):
        encoder(tmp_path)


@needs_library
@pytest.mark.parametrize("name", ["./no/such/folder", "not a model/at/all", "some/model"])
def test_a_wrong_name_is_refused(name, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="is not a folder"):
        encoder(name)


def test_a_missing_extra_is_named():
    code = "import sys; sys.modules['sentence_transformers'] = None; import genrebridge.mapper.encoder"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "needs the 'embeddings' extra" in done.stderr


@needs_library
@pytest.mark.parametrize("model", [MODEL, CROWDED])
def test_a_bridge_with_an_encoder_reads_tags_that_the_pivot_lacks(model, small_pivot, tmp_path, monkeypatch):
    downloaded(model)
    sources, target = (
        {"mine": ["movie soundtracks", "seen live", "acid house"]},
        ["Film soundtrack", "House", "Metal"],
    )
    assert Bridge.build(sources, target, pivot=small_pivot).translate("movie soundtracks") == []
    bridge = Bridge.build(sources, target, pivot=small_pivot, encoder=model)
    assert bridge.translate("movie soundtracks")[0].tag == "Film soundtrack"
    junk = ["seen live", "banana", "tuesday", "invoice", "bicycle"]
    assert bridge.unmatched(junk) == junk
    bridge.save(tmp_path / "x.bridge")
    assert Bridge.load(tmp_path / "x.bridge").translate("film scores") == bridge.translate("film scores")
    monkeypatch.delattr("genrebridge.mapper.encoder.Encoder")  # listed tags need no model
    assert Bridge.load(tmp_path / "x.bridge").translate(sources["mine"]) == bridge.translate(sources["mine"])
