"""The one small file that says which files are the index. Replacing it swaps the index."""

import os
import zlib
from datetime import datetime
from functools import cache
from pathlib import Path

import msgspec

FORMAT = 1  # of the index's files
MANIFEST_FILE = "index.json"
# What a card is made by. Questions must be read by the same code as the threads were.
_ANALYSIS = (
    *("knowledge/errors/**/*.py", "knowledge/fixes/*.*", "knowledge/addresses.py"),
    *(f"index/{name}.py" for name in ("analysis", "cards", "environment", "gist", "particulars", "terms")),
)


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


def checksum(*files: Path) -> int:
    total = 0
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                total = zlib.crc32(block, total)
    return total


@cache
def analysis_checksum() -> int:
    root = Path(__file__).parent.parent
    return checksum(*(file for pattern in _ANALYSIS for file in sorted(root.glob(pattern))))


def write_whole(file: Path, content: bytes) -> None:
    """Leaves the old content or the new, whenever the process or the machine stops."""
    draft = file.with_suffix(".draft")
    with draft.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)
