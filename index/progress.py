"""How long jobs report their progress, whoever shows it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Advance = Callable[[int], object]
Progress = Callable[[str, int | None], AbstractContextManager[Advance]]  # takes a label and the total


def no_progress(label: str, total: int | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda _: None)
