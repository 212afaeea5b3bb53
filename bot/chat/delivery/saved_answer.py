"""What is kept of a reply for its buttons and follow-ups: the masked error and ids, never a message or a quote."""

from collections.abc import Iterable
from typing import Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.chat.model import Address, Button
from bot.chat.questions.systems import SYSTEM_NAMES, systems_to_ask
from bot.core.answering import Answerer
from index.deciding.verdict import WORTH_ANOTHER_TRY
from index.results import Answer, Match, ScoredFix, Verdict
from knowledge.errors import FoundError
from knowledge.questions.asker import AskersSetup
from knowledge.questions.log_facts import VersionGap
from knowledge.viewer import Viewer

_KEPT_ERROR_LENGTH = 1000
_SURE_TO_FIT, _LINES_SURE_TO_FIT = 600, 20


class Pointer(Struct, frozen=True, array_like=True):
    key: str
    same_problem: float
    version_gap: VersionGap | None

    @classmethod
    def to(cls, match: Match) -> Self:
        return cls(match.key, round(match.same_problem, 3), match.version_gap)

    def follow(self, answerer: Answerer, viewer: Viewer) -> Match | None:
        match = answerer.lookup(self.key, viewer)
        return match and replace(match, same_problem=self.same_problem, version_gap=self.version_gap)


class FixPointer(Struct, frozen=True, array_like=True):
    id: str
    key: str

    @classmethod
    def to(cls, fix: ScoredFix) -> Self:
        return cls(fix.id, fix.key)


class SavedAnswer(Struct, frozen=True, kw_only=True, omit_defaults=True):
    verdict: Verdict | None = None  # None for a search by words, and for a notice
    error: FoundError | None = None
    fixes: tuple[FixPointer, ...] = ()
    alternatives: tuple[FixPointer, ...] = ()
    shown: tuple[Pointer, ...] = ()  # threads that it links to
    others: tuple[Pointer, ...] = ()
    tried: tuple[str, ...] = ()  # the ids of fixes that failed
    earlier: tuple[str, ...] = ()  # the ids of those that the conversation has moved on from
    turns: int = 0  # how often the language model has responded since the first reply
    setup: AskersSetup = AskersSetup()
    systems: tuple[str, ...] = ()  # those that the reply asks the asker to choose from
    remarks: tuple[str, ...] = ()  # the lines said so far in place of a fix
    is_remark: bool = False  # the reply is such a line, and its fixes are those shown before
    long_note: str = ""  # the id of a note that the reply may have cut, and that has no page to link to
    misread: bool = False
    private: bool = False  # only one person sees the reply
    withheld: Address | None = None  # the message that it would answer, while the fixes are behind a button

    @classmethod
    def read(cls, stored: bytes) -> Self:
        return msgspec.json.decode(stored, type=cls)

    @classmethod
    def of(cls, answer: Answer) -> Self:
        error = answer.errors[0] if answer.errors else None
        shown = [] if answer.fixes else answer.suggestions
        seen = {fix.key for fix in answer.fixes} | {match.key for match in shown}
        return cls(
            verdict=answer.verdict,
            error=error and replace(error, text=error.text[:_KEPT_ERROR_LENGTH]),
            fixes=tuple(map(FixPointer.to, answer.fixes)),
            alternatives=tuple(map(FixPointer.to, worth_offering(answer.alternatives))),
            shown=tuple(map(Pointer.to, shown)),
            others=tuple(Pointer.to(match) for match in answer.matches if match.key not in seen),
            setup=AskersSetup(answer.setup),
            systems=systems_to_ask(answer),
            long_note=next((fix.id for fix in answer.fixes if fix.kind == "note" and _may_be_cut(fix)), ""),
        )

    @property
    def quoted_keys(self) -> tuple[str, ...]:
        return tuple(pointer.key for pointer in self.fixes)

    @property
    def offered_keys(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.quoted_keys, *(pointer.key for pointer in self.shown))))

    @property
    def seen(self) -> tuple[str, ...]:
        """The ids of all the fixes that this question has been given."""
        return tuple(dict.fromkeys((*self.tried, *self.earlier, *(fix.id for fix in self.fixes))))

    def going_on_with(self, fix: ScoredFix) -> Self:
        fixes = (FixPointer.to(fix),)
        return replace(self, verdict="maybe", fixes=fixes, earlier=self.seen, shown=(), systems=(), is_remark=False)

    def repeats(self, earlier: "SavedAnswer") -> bool:
        if self.fixes:
            return self.fixes[0].id in earlier.seen
        return set(self.offered_keys) <= set(earlier.offered_keys) and bool(self.shown or not earlier.error)

    def quoted_fixes(self, answerer: Answerer, viewer: Viewer) -> list[ScoredFix]:
        return self.recall([fix.id for fix in self.fixes], answerer, viewer)

    def recall(self, ids: list[str], answerer: Answerer, viewer: Viewer) -> list[ScoredFix]:
        """The fixes as they stand now, less those that are gone or may not be shown to this viewer."""
        return answerer.fixes(ids, viewer, error=self.error, setup=self.setup.machine) if ids else []

    def worked_buttons(self, token: str) -> list[Button]:
        if len(self.quoted_keys) == 1:
            return [Button("This fixed it", f"fixed:{token}", "primary")]
        return [Button(f"Fix {n} worked", f"fixed:{token}:{n}") for n in range(1, len(self.quoted_keys) + 1)]

    def buttons(self, token: str, *, helper: bool = False) -> tuple[Button, ...]:
        has_more = (
            (self.alternatives or self.others)
            and len(self.fixes) < 2
            and not (self.tried or self.earlier or self.is_remark)
        )
        shows_long_note = any(fix.id == self.long_note for fix in self.fixes) and not self.is_remark
        wanted = (
            (shows_long_note, Button("Read all of it", f"rest:{token}")),
            (self.quoted_keys, Button("Still fails", f"still:{token}")),
            (self.verdict and self.offered_keys and not self.is_remark, Button("Not my problem", f"wrong:{token}")),
            (has_more, Button("More fixes" if self.alternatives else "More matches", f"more:{token}")),
            (helper, Button("Ask a helper", f"helper:{token}", "primary")),
            (
                self.private and (self.offered_keys or (self.error and not self.tried)),
                Button("Share", f"share:{token}"),
            ),
        )
        systems = (Button(SYSTEM_NAMES[system], f"system:{token}:{system}") for system in self.systems)
        return (*systems, *self.worked_buttons(token), *(button for applies, button in wanted if applies))


def _may_be_cut(fix: ScoredFix) -> bool:
    return fix.shortened or len(fix.text) > _SURE_TO_FIT or fix.text.count("\n") > _LINES_SURE_TO_FIT


def worth_offering(fixes: Iterable[ScoredFix]) -> list[ScoredFix]:
    """A further fix is shown alone, so it has to be likelier than a reply's last."""
    return [fix for fix in fixes if fix.confidence >= WORTH_ANOTHER_TRY]


def follow_all(pointers: tuple[Pointer, ...], answerer: Answerer, viewer: Viewer) -> list[Match]:
    """The threads as they stand now, less those that are gone or may not be shown to this viewer."""
    return [match for pointer in pointers if (match := pointer.follow(answerer, viewer))]
