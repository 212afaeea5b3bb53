"""What the index knows of one thread: all that ranking and a reply need, so that no post is read again."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, Self

from msgspec import Struct, msgpack
from msgspec.structs import replace

from index.extract.sections import SectionRecord
from index.extract.standing import Credit, Mention
from knowledge.errors.model import Role
from knowledge.fixes import Fix
from knowledge.threads import ThreadKind


class RecordedError(Struct, frozen=True, kw_only=True, array_like=True):
    post_number: int  # 0 for the title
    place: int  # its rank among the errors of its post, from 0
    by_asker: bool
    signature: str
    text: str
    tool: str
    role: Role
    names: tuple[str, ...]
    terms: str  # of the signature, separated by spaces


class ThreadRecord(Struct, frozen=True, kw_only=True, array_like=True):
    key: str
    title: str
    url: str | None
    kind: ThreadKind
    created_at: datetime | None
    audience: str | None
    reply_count: int
    first_post_number: int
    closed_as_duplicate: bool
    fix: Fix | None
    solved: float  # the probability that some post holds a fix
    errors: tuple[RecordedError, ...]  # the first post's come first
    links: tuple[str, ...]  # the keys of the pages on its own site that it links to
    platforms: tuple[str, ...]
    versions: dict[str, list[str]]
    title_terms: str
    term_ids: bytes  # 32-bit hashes of the thread's terms, in order
    fix_term_ids: bytes  # of the distinct terms of the fix
    credits: tuple[Credit, ...] = ()
    mentions: tuple[Mention, ...] = ()
    section: SectionRecord | None = None
    cited: tuple[str, ...] = ()  # the sections of docs that its first replies link
    vector: bytes = b""  # 16-bit floats
    vector_digest: bytes = b""
    packed_passages: bytes = b""  # unpacked only for the few threads that match best

    @property
    def vector_digests(self) -> tuple[bytes, ...]:
        return self.vector_digest, *(self.section.vector_digests if self.section else ())

    def passages(self) -> list[Fix]:
        return msgpack.decode(self.packed_passages, type=list[Fix]) if self.packed_passages else []

    def with_passages(self, passages: Sequence[Fix]) -> Self:
        return replace(self, packed_passages=msgpack.encode(passages) if passages else b"")


class KeywordFields(NamedTuple):
    """Each holds ready terms, separated by spaces."""

    title: str
    text: str
    errors: str
    signatures: str
    links: str
