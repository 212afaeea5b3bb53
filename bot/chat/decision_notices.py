"""What the bots say when a fix is corrected, disputed or rewritten."""

from bot.chat.model import Response
from bot.chat.notices import say
from bot.replies import Reply, notice
from bot.replies.model import link, one_line
from index.results import ScoredFix
from knowledge.viewer import is_private

_OUT = "I will not offer that answer for this error again."
_UNDO = "A maintainer can undo this on my queue page."

TAKEN_OUT = say(f"Taken out. {_OUT} {_UNDO}")
TAKEN_OUT_NOT_LEARNING = say(f"Taken out. {_OUT} I cannot keep the message, since I do not learn from this channel.")
REPLACED = say(f"Replaced. {_OUT} The next person will get this message. {_UNDO}")
REPLACED_PRIVATELY = say(f"Replaced. {_OUT} This channel is private, so I will show this message only here.")
NO_ANSWER_HERE = say(
    "I find no answer of mine there. Use this on my reply, or on a message that replies to the same question."
)
CHANGED_SINCE_PROPOSED = say("That message has been rewritten since it was proposed. Read it, and mark it yourself.")


def lapsed(url: str | None) -> Reply:
    again = " was rewritten after it was marked, so I have stopped offering it. Moderators: shall I offer it again?"
    return notice(link("This message", url), again)


def disputed(fix: ScoredFix, askers: int, bystanders: int) -> Response:
    """A private thread's title stays in its channel."""
    title = "a fix of a private channel" if is_private(fix.audience) else one_line(fix.title, 100)
    counts = f" did not work. Of those who say so, {askers} asked and {bystanders} looked on."
    return say("People say that ", link(title, fix.url), f"{counts} My queue page shows it, and can clear the votes.")
