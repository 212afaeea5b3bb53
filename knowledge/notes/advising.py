"""All that seenit itself knows about a paste."""

from collections.abc import Sequence

from msgspec.structs import replace

from knowledge.errors import FoundError
from knowledge.fixes import Fix, Reach
from knowledge.notes import builtin, packages
from knowledge.notes.hints import hints_in, repeats, stated_command
from knowledge.questions.account import Account
from knowledge.questions.setups import Setup

_MOST_PACKAGES = 4


def builtin_fixes(errors: Sequence[FoundError], text: str, setup: Setup) -> list[Fix]:
    """Each is worded with the error's own names, for the asker's system, and reaches only as far as it is news."""
    fixes = [*packages.advise(errors, text, setup)[:_MOST_PACKAGES], *builtin.advise(errors, text, setup)]
    if not any(fix.error_place == 0 and fix.reach == "cure" for fix in fixes) and (stated := stated_command(errors)):
        fixes.insert(0, stated)
    if not fixes:
        return []
    account, hints = Account(text), hints_in(text)

    def reach_of(fix: Fix) -> Reach:
        if fix.reach == "general":
            return "general"
        error = errors[fix.error_place] if errors else None
        return "familiar" if account.is_past_the_basics or repeats(fix, hints, error) else fix.reach

    return [] if account.is_over else [replace(fix, reach=reach_of(fix)) for fix in fixes]


def builtin_name(fix: Fix) -> str:
    """What the setting `notes_off` calls it."""
    return fix.key.removeprefix("id:").removeprefix("builtin/")
