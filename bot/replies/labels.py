"""What a fix is called, what an answer is headed and what to do next: the same in chat, terminal and web."""

from collections.abc import Sequence

from index.results import Answer, Match, ScoredFix
from knowledge.fixes import Backing, Fix

NO_SCREENSHOTS = "I could not read an error in that picture. Paste the output as text."
INDEXING = "I am still indexing the archive, so I could not search its threads. Ask again in a few minutes."
NEAREST = "Nearest in the archive"

_SAME_PROBLEM = 0.5
_CHANGE_LABEL = "Merged pull request"
_WRITTEN_LABELS = {
    "builtin": "Built-in note",
    "package": "Built-in package list",
    "note": "Maintainers' note",
    "page": "Project's docs",
}
_BACKINGS: dict[Backing | None, str] = {
    "moderator": "approved by a moderator",
    "staff": "written by the project's staff",
    "marked": "marked as the solution",
    "merged": "the change was merged",
    "asker": "the asker confirmed it",
    "record": "its author has a record of confirmed fixes",
    "threads": "given independently in another thread",
    None: "nobody confirmed it",
}
_HEADINGS = {
    "builtin": "From seenit's built-in notes",
    "package": "From seenit's package list",
    "note": "From the maintainers' notes",
    "page": "From the project's docs",
}


def is_accepted(fix: Fix) -> bool:
    """Where a post only points elsewhere, the pointer has to be as sure as the fix."""
    return fix.accepted and (fix.leads_to or fix).accepted


def _label(kind: str, *, accepted: bool) -> str:
    return _WRITTEN_LABELS.get(kind) or ("Accepted fix" if accepted else "Inferred fix")


def fix_label(kind: str, fix: Fix | None) -> str:
    """For a thread. `fix` is its own, and not the one that it leads to."""
    if kind == "title":
        return "Only the title is known"
    if kind == "change":
        return _CHANGE_LABEL
    return _label(kind, accepted=is_accepted(fix)) if fix else "No fix yet"


def offered_label(fix: ScoredFix) -> str:
    if fix.is_change:
        return _CHANGE_LABEL
    return "Confirmed by a maintainer" if fix.kind == "note" and fix.url else _label(fix.kind, accepted=fix.accepted)


def support(fix: ScoredFix) -> str | None:
    """Who stands behind a quote, beside its label."""
    is_in_label = fix.kind != "thread" or fix.is_change or (fix.accepted and fix.backing in ("marked", None))
    said = [] if is_in_label else [_BACKINGS[fix.backing]]
    if fix.threads > 1 and fix.backing != "threads":
        said.append(f"{fix.threads} threads say the same")
    return ", and ".join(said) or None


def state_in_list(kind: str, fix: Fix | None) -> str:
    """The label as it follows a thread's title, where the fix itself is not shown."""
    if kind == "thread" and fix:
        return "solved" if is_accepted(fix) else "probably solved"
    return fix_label(kind, fix).lower()


def fix_heading(kind: str) -> str:
    return _HEADINGS.get(kind, "Solved before")


def suggestions_heading(matches: Sequence[Match]) -> str:
    if matches[0].same_problem < _SAME_PROBLEM:
        return f"I have no fix, but {'this' if len(matches) == 1 else 'these'} may be worth a look"
    if any(match.fix and match.same_problem >= _SAME_PROBLEM for match in matches):
        return "This was reported before, but I found no clear fix to quote"
    if any(match.kind == "title" for match in matches):
        return "This was asked before, but I know only the title, so look there for a fix"
    return "This was reported before, with no fix yet"


def nothing_found(answer: Answer) -> str:
    if answer.errors:
        return "I found no fix for this error"
    return "I found no error in that, and no thread that fits it"


def heading(answer: Answer) -> str:
    if answer.verdict == "answer":
        return fix_heading(answer.fixes[0].kind)
    if answer.fixes:
        return f"I am not sure, but here {'is a thing' if len(answer.fixes) == 1 else 'are things'} to try"
    return suggestions_heading(answer.suggestions) if answer.suggestions else nothing_found(answer)


def next_step(answer: Answer, *, screenshot: bool = False) -> str | None:
    """`screenshot` says that the question came with an image."""
    if answer.fixes or answer.indexing:
        return None
    if answer.errors and answer.errors[0].role == "wrapper":
        return "That line only says that an earlier step failed. Paste the lines above it too: the cause is there."
    if answer.errors:
        return "To ask the community, post this error with the command that you ran, your system and your version."
    if screenshot:
        return NO_SCREENSHOTS
    return None if answer.suggestions else "If something failed, paste its output as text, from the first error on."
