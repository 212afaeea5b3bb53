"""Terms in the forms that the index keeps."""

import hashlib
import zlib
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

State = Literal["any", "solved", "marked", "noted"]


def term_ids(terms: Sequence[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(zlib.crc32, map(str.encode, terms)), np.uint32, len(terms))


def signature_term(signature: str, state: State = "any") -> str:
    """`state` narrows it to the threads that have a fix, or one that a person marked, or to notes."""
    return hashlib.blake2b(signature.encode(), digest_size=8).hexdigest() + ("" if state == "any" else state)
