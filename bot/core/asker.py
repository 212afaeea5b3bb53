"""What a front end brings to a question: its workers, and whom the language model would work for."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import NamedTuple, Protocol, TypeVar

from index.results import Turn

Done = TypeVar("Done")


class Compute(Protocol):
    """Runs CPU work off the event loop."""

    def __call__(self, work: Callable[[], Done], /) -> Awaitable[Done]: ...


class Asker(NamedTuple):
    person: str | None = None  # a digest, for the cap on each person; None for the operator
    private: bool = False  # they ask in a private channel or a direct message
    conversation: Sequence[Turn] = ()  # since the first question, ending with what is to be answered
    waiting: Callable[[], AbstractAsyncContextManager[object]] = nullcontext  # entered while the model works


OPERATOR = Asker()
