"""The reader of threads as one object: its weights, and a checksum of all that decides what it reads."""

from functools import cached_property
from pathlib import Path

from index.checksums import checksum
from index.extract.analysis import Analysis, analyse
from knowledge.fixes.conversation.weighing import SHIPPED_WEIGHTS, ConversationModel, load_fix_model
from knowledge.threads import Thread

_ROOT = Path(__file__).parents[2]
# All that `analysis` imports, which a test checks. Questions must be read by the same code as the threads were.
_PACKAGES = ("index/extract", "knowledge/errors", "knowledge/fixes", "knowledge/questions", "knowledge/text")
_MODULES = ("problems", "threads")


def analysis_files() -> list[Path]:
    packaged = [file for package in _PACKAGES for file in sorted((_ROOT / package).rglob("*.py"))]
    packaged.append(_ROOT / "knowledge/errors/translations.json")
    return [*packaged, *(_ROOT / "knowledge" / f"{module}.py" for module in _MODULES)]


class Analyser:
    def __init__(self, fix_weights: Path = SHIPPED_WEIGHTS) -> None:
        self.fix_weights = fix_weights

    @cached_property
    def fix_model(self) -> ConversationModel:
        return load_fix_model(self.fix_weights)

    @cached_property
    def checksum(self) -> int:
        return checksum(*analysis_files(), self.fix_weights)

    def analyse(self, thread: Thread) -> Analysis:
        return analyse(thread, self.fix_model)
