"""Numbers and times in words, the same in the terminal and on the pages."""

from datetime import date

from bot.replay.progress import ReplayProgress
from bot.replay.review import Case, Summary

RESPONSES = {"answers": "The bot answers", "suggests": "The bot only suggests", "nothing": "The bot has nothing"}
CAUTION_IN_WORDS = (
    "Caution is how sure the bot must be before it answers unasked: higher means fewer, safer answers. "
    "A running bot takes up a new one when you reload or restart it."
)

_UNITS = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600))


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def day(moment: date | None) -> str:
    return f"{moment.day} {moment:%b} {moment.year}" if moment else ""


def duration(seconds: float) -> str:
    for unit, size in _UNITS:
        if seconds >= 2 * size:
            return counted(round(seconds / size), unit)
    return counted(max(1, round(seconds / 60)), "minute")


def percent(share: float) -> str:
    """Never rounds to all or nothing."""
    return "<1%" if 0 < share < 0.01 else "99%" if 0.99 < share < 1 else f"{share:.0%}"


def progress_in_words(progress: ReplayProgress | None) -> str:
    if progress is None:
        return "It is finding the questions."
    asked = f"It has asked {progress.done:,} of {counted(progress.total, 'question')}"
    if (left := progress.seconds_left) is None:
        return f"{asked}."
    return f"{asked}: about {counted(5 * round(left / 5) or 5, 'second') if left < 90 else duration(left)} left."


def notes_in_words(summary: Summary) -> str | None:
    answered = summary.answered_with_notes
    if answered <= summary.current.answered:
        return None
    share = percent(answered / summary.questions)
    return f"Had today's notes been there from the start, the bot would have answered {answered:,} ({share})."


def chat_judgements_in_words(summary: Summary) -> str | None:
    right, wrong = summary.judged_right_in_chat, summary.judged_wrong_in_chat
    if not right + wrong:
        return None
    return (
        f"Of {counted(right + wrong, 'answer')} to chat questions that moderators judged, they found {right:,} right."
    )


def standing_in_words(case: Case) -> str:
    if case.judged:
        return f"Judged {case.standing} by a maintainer"
    if case.evidence is None:
        return "Unknown: the archive does not show whether this was right"
    if case.evidence.kind == "same_fix":
        return f"Right: post {case.evidence.post_number} named the same fix"
    if case.evidence.post_number is None:
        return "Right: it was closed as a duplicate of that thread"
    return f"Right: a person linked that thread in post {case.evidence.post_number}"
