"""The default encoder: a mean-pooling model under ONNX Runtime."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from index.defaults import DEFAULT_MODEL
from index.encoders.base import MAX_TOKENS, Vectors, identity, unit_rows
from index.encoders.download import model_file
from index.processes import usable_cores
from knowledge.problems import SeenitError

_ONNX_BUILDS = {DEFAULT_MODEL: "Xenova/all-MiniLM-L6-v2"}
_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_BATCH = 8  # larger batches fall out of the CPU's cache


def onnx_file_in(folder: Path) -> Path | None:
    return next((folder / name for name in _FILES if (folder / name).is_file()), None)


class OnnxEncoder:
    def __init__(self, model: str) -> None:
        self._model = model
        self._loading = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None

    @cached_property
    def id(self) -> str:
        return f"onnx:{identity(self._model, filter(None, [onnx_file_in(Path(self._model).expanduser())]))}"

    @property
    def workers(self) -> int:
        """One single-threaded run per core is faster than one run over all cores."""
        return usable_cores()

    def preload(self) -> None:
        """ONNX Runtime lets Python go on while it prepares a model, which is a sixth of a cold `ask`."""

        def load() -> None:
            with suppress(SeenitError):  # `encode` meets it again
                self._load()

        self._files()  # a download stays where Ctrl+C reaches it
        _runtime()
        threading.Thread(target=load, name="model").start()

    def encode(self, texts: Sequence[str]) -> Vectors:
        tokenizer, session = self._load()
        tokens = [tokenizer.encode(text).ids for text in texts]
        by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        batches = [by_length[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]
        pooled = np.concatenate([_run(session, [tokens[row] for row in batch]) for batch in batches])
        return unit_rows(pooled[np.argsort(by_length)])

    def encode_meanwhile(self, text: str) -> Callable[[], Vectors]:
        if self._loaded is None:
            self._files()  # a download stays where Ctrl+C reaches it
        # A thread of its own starts at once. One that was waiting in a pool would first have to win the GIL.
        pool = ThreadPoolExecutor(1, "embedding")
        encoding = pool.submit(self.encode, [text])
        pool.shutdown(wait=False)
        return lambda: encoding.result()[0]

    def _files(self) -> tuple[Path, Path]:
        folder = Path(self._model).expanduser()
        if not folder.is_dir():
            repository = _ONNX_BUILDS.get(self._model, self._model)
            return model_file(repository, "tokenizer.json"), model_file(repository, _FILES[0])
        model = onnx_file_in(folder)
        if model is None or not (folder / "tokenizer.json").is_file():
            raise SeenitError(f"{folder} is not an ONNX model. It needs tokenizer.json and one of {', '.join(_FILES)}.")
        return folder / "tokenizer.json", model

    def _load(self) -> tuple[Any, Any]:
        with self._loading:
            if self._loaded is None:
                self._loaded = _open(*self._files())
            return self._loaded


def _runtime() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it keeps a device id and reports to its makers
    import onnxruntime

    return onnxruntime


def _open(tokenizer_file: Path, model: Path) -> tuple[Any, Any]:
    onnxruntime = _runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    try:
        session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        tokenizer = _tokenizer(tokenizer_file)
    except Exception as problem:  # both libraries raise plain exceptions
        raise SeenitError(
            f"Cannot load the model in {tokenizer_file.parent}: {problem}. Delete its files and fetch them again."
        ) from problem
    return tokenizer, session


def _tokenizer(file: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer


def _run(session: Any, tokens: list[list[int]]) -> Vectors:
    ids = np.zeros((len(tokens), len(tokens[-1])), np.int64)
    mask = np.zeros_like(ids)
    for row, text_ids in enumerate(tokens):
        ids[row, : len(text_ids)] = text_ids
        mask[row, : len(text_ids)] = 1
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    hidden = session.run(None, {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()})[0]
    summed: Vectors = np.einsum("btd,bt->bd", hidden, mask.astype(np.float32))
    return summed
