import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from index.defaults import DEFAULT_MODEL
from index.encoders import load_encoder
from index.encoders.download import model_file
from knowledge.problems import SeenitError

TEXTS = [
    "undefined reference to dlopen",
    "How do I change the icon of the window?",
    "the linker cannot find dlopen",
]


@pytest.fixture(scope="module")
def vectors():
    return load_encoder().encode(TEXTS)


def test_vectors_keep_their_order_and_have_length_one(vectors):
    alone = np.concatenate([load_encoder().encode([text]) for text in TEXTS])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert (vectors * alone).sum(axis=1).min() > 0.97
    assert vectors[0] @ vectors[2] > vectors[0] @ vectors[1] + 0.3


def test_a_model_in_a_folder_is_run_by_onnx(tmp_path, vectors):
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        shutil.copy(model_file("Xenova/all-MiniLM-L6-v2", name), tmp_path)
    assert np.allclose(load_encoder(str(tmp_path)).encode(TEXTS), vectors)


@pytest.mark.parametrize("weights", ["model.onnx", "model.safetensors"])
def test_a_folder_whose_weights_are_replaced_is_another_model(tmp_path, weights):
    def id_with(content):
        (tmp_path / weights).write_bytes(content)
        return load_encoder(str(tmp_path)).id

    assert id_with(b"first") == id_with(b"first") != id_with(b"other")


def test_a_folder_without_a_model_says_what_it_needs(tmp_path):
    with pytest.raises(SeenitError, match=r"needs tokenizer\.json"):
        load_encoder(str(tmp_path), "onnx").encode(TEXTS)


def test_offline_the_message_says_how_to_point_at_a_folder(tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    command = [sys.executable, "-c", "from bot.cli.main import main; main()", "ask", "error: no such file"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert 'name = "/path/to/folder"' in done.stderr
    assert "Traceback" not in done.stderr


def test_without_the_extra_another_model_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(SeenitError, match=r"\[models\]"):
        load_encoder("sentence-transformers/all-MiniLM-L12-v2").encode(TEXTS)


def test_both_encoders_agree_on_the_default_model(vectors):
    pytest.importorskip("sentence_transformers")
    reference = load_encoder(DEFAULT_MODEL, "sentence-transformers").encode(TEXTS)
    assert (vectors * reference).sum(axis=1).min() > 0.97


def test_a_text_that_is_encoded_meanwhile_gets_the_same_vector():
    encoder = load_encoder()
    encoder.preload()
    waiting = [encoder.encode_meanwhile(text) for text in ("cannot find -lz", "no module named yaml")]
    assert np.array_equal(waiting[1](), encoder.encode(["no module named yaml"])[0])
    assert np.array_equal(waiting[0](), encoder.encode(["cannot find -lz"])[0])


def test_a_model_that_fails_to_preload_is_reported_when_it_is_needed(tmp_path):
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("cut short")
    encoder = load_encoder(str(tmp_path))
    encoder.preload()
    with pytest.raises(SeenitError, match="Cannot load the model"):
        encoder.encode_meanwhile("cannot find -lz")()
