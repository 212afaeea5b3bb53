"""The one line for someone who talks to the bot, when it has no fix to give."""

from typing import Literal

from bot.chat.delivery.saved_answer import SavedAnswer

Remark = Literal["unclear", "unanswered", "spent", "thanks", "plan", "stuck"]

_LINES = {
    "unclear": "I cannot tell what that means for your problem.",
    "unanswered": "I found nothing more that answers that.",
    "spent": "I have no other fix for this.",
    "thanks": "You are welcome.",
    "plan": "All right. Tell me how it goes.",
    "aside": "I am here if you need me.",
    "stuck": "I am not getting you any further, and a person would do better.",
    "last": "I have said all that I know about this, but I can look up another error.",
}


def worded(remark: Remark, saved: SavedAnswer) -> tuple[str, str]:
    """Its name and its line. One that was made already gives way to another."""
    names = (remark, "aside" if remark in ("thanks", "plan") else "stuck")
    name = next((name for name in names if name not in saved.remarks), "last")
    return name, _LINES[name] + " Did the fix work?" * (name in ("unclear", "thanks") and bool(saved.fixes))


def has_given_up(saved: SavedAnswer) -> bool:
    return "stuck" in saved.remarks
