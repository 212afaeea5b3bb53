"""Text to vectors, behind one interface."""

from pathlib import Path

from index.defaults import DEFAULT_MODEL
from index.encoders.base import Encoder, Vectors

__all__ = ["Encoder", "Vectors", "load_encoder"]


def load_encoder(model: str = DEFAULT_MODEL, backend: str = "auto") -> Encoder:
    """`model` is a Hugging Face name or a folder. Nothing is read or downloaded until the first text is encoded."""
    from index.encoders.onnx import OnnxEncoder, onnx_file_in
    from index.encoders.transformers import TransformersEncoder

    if backend == "auto":
        backend = (
            "onnx" if model == DEFAULT_MODEL or onnx_file_in(Path(model).expanduser()) else "sentence-transformers"
        )
    return OnnxEncoder(model) if backend == "onnx" else TransformersEncoder(model)
