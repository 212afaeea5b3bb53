"""The one small file that says which files are the index. Replacing it swaps the index."""

import os
from datetime import datetime
from pathlib import Path

import msgspec

FORMAT = 2  # of the index's files
MANIFEST_FILE = "index.json"


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int
    model: str
    analysis: int = 0  # the checksum of the code and weights that read the threads
    origin: str  # the id of the store that it was built from
    revision: int  # of that store
    generation: str  # the folder that holds the files
    vectors: str  # the FAISS file
    checksums: dict[str, int]  # by path inside the generation, for the files that never change once written
    written_at: datetime


def write_whole(file: Path, content: bytes) -> None:
    """Leaves the old content or the new, whenever the process or the machine stops."""
    draft = file.with_suffix(".draft")
    with draft.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)
