"""What the bots say besides answers."""

from collections.abc import Sequence
from datetime import UTC, datetime
from urllib.parse import urlsplit

from bot.chat.model import Button, Platform, Response
from bot.core.answering import Status
from bot.maintenance.forgetting import Gone
from bot.replies import Block, Code, Link, Mono, Reply, Span, Text, line, notice
from bot.replies.error_line import error_line
from bot.replies.markdown import read_spans
from bot.replies.model import link, one_line
from bot.replies.wording import age
from bot.settings.assistant import AssistantSettings
from index.results import ScoredFix
from knowledge.errors import FoundError
from knowledge.text.addresses import is_loopback

_MOST_TRIED = 5


def say(*spans: Span | str) -> Response:
    return Response(notice(*spans))


BUSY = say("I am busy with other questions. Please ask again in a minute.")
STOPPING = say("I am restarting. Please ask again in a minute.")
BROKEN = say("I could not do that just now. The cause and its remedy are in my log: please tell whoever runs me.")
NOT_SERVED = say("I am not set up for this community. Whoever runs me can list it in my settings.")
CANNOT_SEE_LOG = say(
    "I am not allowed to read the message that you mean. Open its menu and choose Apps, then ",
    Text("Find the fix", strong=True),
    ".",
)
INTERRUPTED = say("I was restarted before I could answer your command. Please give it again.")
WORKING = say("I am working on it. This can take a minute.")
WELCOME = say("You are welcome.")
SEARCH_HEADING = "The nearest threads:"
MORE_THREADS = "Other threads, nearest first. They may be about other problems:"
MORE_FIXES = "Other things to try. I am less sure of them:"
MAY_ANSWER = "This may answer that:"
WHICH_SYSTEM = line("The fix depends on your system, and I cannot tell which it is. Which are you on?")
WHICH_WORKED = say("Glad it works. Which fix was it?")
GLAD = say("Glad it works. That counts as a vote for this fix.")
GLAD_ANYWAY = say("Glad it works.")
MOVED_ON = say("I have answered that already. See my latest reply.")
HELPER_CALLED = say("I have passed your question on to the helpers, with what you tried.")
ALREADY_CALLED = say("The helpers have been told already.")
ASKER_ONLY = say("Only the person who asked can call a helper.")
ASK_HERE = "Someone here may know: say what you ran and what you have tried."
NO_HELPERS = say("I have no way to reach a helper here. Please ask in the channel.")
TOO_OFTEN = say("You have done that several times in the last hour. Please try again later.")
ANOTHER_WAITS = say("Another message of this thread is already waiting for a moderator.")
POSTED = say("Posted, and counted as a right answer.")
REJECTED = say("Not posted, and counted as a wrong answer.")
NO_THREADS = say("I found no thread for those words.")
NO_MORE = say("I have no other matches.")
EXPIRED = say("That reply is too old for its buttons to work, or its thread is gone. Please ask again.")
THANKS = say("Thank you. Your vote is counted.")
TAKEN_DOWN = say("Sorry about that. Your vote is counted, and I am taking the reply down.")
VOTED_DOWN = say("Your vote is counted. Only the asker or a moderator can take the reply down.")
ALREADY_SHARED = say("That is shared already.")

NOT_LEARNING = say("I do not learn from this channel. Whoever runs me can add it to ", Mono("learn_channels"), ".")
NOT_YOURS_TO_UNMARK = say("Only a moderator, or whoever marked it, can unmark a solution.")
MODERATORS_ONLY = say("Only a moderator can decide that.")
NO_QUESTION = say(
    "I cannot tell which question that answers. Mark a reply to the question, or a message in its thread."
)
NOTHING_TO_QUOTE = say("I can only learn a fix that a person wrote as text.")
MESSAGE_GONE = say("That message is gone, so there is nothing to mark.")
FORGOTTEN = say("That thread or its author was removed from my archive on request, so I did not keep it.")
MARKED = say("Marked as the solution. The next person with this problem will get it.")
MARKED_PRIVATELY = say("Marked as the solution. This channel is private, so I will show it only here.")
AWAITS_MODERATOR = say("Thank you. I will use it as soon as a moderator approves.")
ALREADY_MARKED = say("That is the marked solution already.")
ALREADY_DECIDED = say("That was already decided or withdrawn.")
DISMISSED = say("Dismissed. Nothing was learned.")
NOT_MARKED = say("That message is not marked as a solution.")
UNMARKED = say("Unmarked. I will not offer it again.")

_COMMANDS: dict[Platform, tuple[str, str]] = {
    "discord": ("/seenit error", "/seenit search"),
    "slack": ("/seenit", "/seenit search"),
}


def problem(cause: object) -> Response:
    return say(one_line(str(cause), 600))


def approval_request(url: str | None, *, by_asker: bool) -> Reply:
    message, question = link("this message", url), " Moderators: shall I offer it to others?"
    if by_asker:
        return notice("An asker marked ", message, " as their solution." + question)
    return notice("A member proposes ", message, " as a solution." + question)


def offer_to_save(url: str | None, message_id: str) -> Response:
    reply = notice("If ", link("that message", url), " fixed it, I can offer it to the next person with this error.")
    return Response(reply, (Button("Save this fix", f"save:{message_id}", "primary"),))


def offer(fixes: int, token: str) -> Response:
    what = "a possible fix" if fixes == 1 else f"{fixes} possible fixes"
    reply = Reply((line(f"I have {what} for this error, but I am not sure.", style="small"),))
    return Response(reply, (Button("Show me privately", f"show:{token}"),))


def next_fix(where: str | None, *, after_failure: bool) -> str:
    if where:
        return f"For {where}, try this instead:"
    return (
        "Here is another thing to try, though I am less sure of it:" if after_failure else "Then this may suit better:"
    )


def same_fix(where: str) -> Reply:
    return notice(f"The fix above is also the best that I know for {where}.")


def none_left(where: str) -> str:
    return f"I know no other fix for this on {where}."


def call_for_help(url: str | None, error: FoundError | None, system: str, tried: Sequence[ScoredFix]) -> Reply:
    blocks: list[Block] = [
        line(
            "Someone needs a helper with ",
            link("this question", url) if url else "a question that was asked in private",
            ".",
        )
    ]
    blocks += [Code(error_line(error.text, 400))] if error else []
    blocks += [line(f"Their set-up: {system}")] if system else []
    blocks += [line("I offered these:" if tried else "I found no fix for it.")] if tried or error else []
    for fix in tried[-_MOST_TRIED:]:
        rows = (row for row in fix.text[:1000].split("\n") if not row.startswith("```"))
        words = one_line(line(*read_spans(" ".join(rows))).text, 100)
        blocks.append(line(link(one_line(fix.title, 60), fix.url), ": ", words, style="item"))
    return Reply(tuple(blocks))


def shadowed(url: str | None, reply: Reply | None) -> Response:
    """With no `reply` where it would carry a private channel's content out of it."""
    message: Link | Text = link("this message", url)
    if reply is None:
        return say(
            "Shadow mode: I would have answered ", message, " with a fix that was learned in its private channel."
        )
    return Response(Reply((line("Shadow mode: I would have answered ", message, " with:"), *reply.blocks)))


def _what_is_sent(assistant: AssistantSettings) -> str:
    if not assistant.url:
        return "I quote people and make nothing up."
    host = urlsplit(assistant.url).hostname or ""
    private = "are sent too" if assistant.private else "are not sent"
    writes = "only picks quotes" if assistant.writes == "never" else "may write a suggestion, labelled as generated"
    return (
        "Questions put to me or in a channel that I watch, their threads, and matching threads of the archive are sent "
        f"to a language model {'on my own machine' if is_loopback(host) else f'at {host}'}, with the secrets that I "
        f"recognise masked. Private channels and direct messages {private}. The model {writes}."
    )


def help_for(platform: Platform, assistant: AssistantSettings, *, learning: bool) -> Response:
    look_up, search = _COMMANDS[platform]
    ways: tuple[tuple[Span | str, ...], ...] = (
        ("Mention me with a log or a screenshot, or just after one, or send me a direct message.",),
        ('Then tell me "that worked", "still fails" or which system you are on.',),
        (Mono(look_up), " looks up an error. With no text it opens a form for a whole log."),
        (Mono(search), " finds threads by words, and ", Mono("/seenit status"), " shows what I know."),
        (Text("Find the fix", strong=True), ", in a message's menu, looks up that message."),
        (Mono("/seenit forget"), " deletes what I have stored about you."),
    )
    if learning:
        ways += ((Text("Mark as solution", strong=True), ", in the same menu, teaches me a fix."),)
    ways += (("A moderator's ", Text("Correct the answer", strong=True), " takes a wrong one out for good."),)
    return Response(
        Reply(
            (
                line("I find the error in a failed build, and the thread where this community solved it."),
                *(line(*way, style="item") for way in ways),
                line(
                    f"Only you see a command's result until you share it. {_what_is_sent(assistant)}",
                    style="small",
                ),
            )
        )
    )


CONFIRM_DELETION = Response(
    notice(
        "This deletes the questions, votes and messages of yours that I have stored, and whole threads that you "
        "opened. I will not learn from your messages again. It cannot be undone, and it changes nothing in the chat."
    ),
    (Button("Delete my data", "forget:me"),),
)


def deleted(gone: Gone) -> Response:
    return say(
        f"Deleted. Questions: {gone.questions}. Votes: {gone.votes}. Threads that held your messages: {gone.threads}. "
        "If you ask me something later, I keep its error for a while, as for anyone."
    )


def status_of(status: Status, *, watching: bool, learning: bool) -> Response:
    facts = (
        f"{status.with_error:,} hold an error",
        f"{status.accepted_fixes:,} have an accepted fix, {status.inferred_fixes:,} an inferred one",
        f"The index last changed {age(status.indexed_at, datetime.now(UTC))}",
        "Here I answer errors that I am sure of unprompted" if watching else "Here I wait to be asked",
        *(["Here I learn from marked solutions"] if learning else []),
    )
    heading = line(f"I know {status.threads:,} threads and {status.builtin_notes:,} built-in notes.")
    return Response(Reply((heading, *(line(fact, style="item") for fact in facts))))
