"""What front ends hand in, and what they get back."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from knowledge.errors import FoundError
from knowledge.problems import SeenitError


class UnreadError(SeenitError):
    """Its text completes "I did not read build.log: ", with the cause and the remedy."""


class OversizeError(UnreadError):
    """Whoever raises it knows only the room that was left, so the one who set the limit words it."""

    @staticmethod
    def past(max_mb: float) -> str:
        return f"I take up to {max_mb:g} MB. Send the part round the first error."


class Attachment(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def size(self) -> int: ...

    @property
    def content_type(self) -> str | None: ...

    async def read(self, most_bytes: int, /) -> bytes:
        """Raises SeenitError."""


@dataclass(frozen=True)
class Upload:
    """A file whose bytes are already here."""

    name: str
    data: bytes
    content_type: str | None = None

    @property
    def size(self) -> int:
        return len(self.data)

    async def read(self, _most_bytes: int, /) -> bytes:
        return self.data


class Logs(NamedTuple):
    texts: list[str]
    remarks: list[str]


class ReadPart(NamedTuple):
    name: str  # of a file, and empty for the message itself
    text: str


class Reading(NamedTuple):
    text: str  # the message and all that was read
    errors: list[FoundError]  # of `text`
    remarks: tuple[str, ...] = ()  # plain sentences for the asker, such as why a file was not read
    misread: bool = False  # the error comes from a screenshot, so a character may be wrong
    parts: tuple[ReadPart, ...] = ()  # `text` is these, with a line break between them
    passed_over: tuple[str, ...] = ()  # the names of pictures that were not read

    def locate(self, line: int) -> tuple[ReadPart, int]:
        """The part that holds a line of `text`, and the number of lines before that part."""
        before = 0
        for part in self.parts:
            if line <= (end := before + part.text.count("\n") + 1):
                return part, before
            before = end
        return ReadPart("", self.text), 0
