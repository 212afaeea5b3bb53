"""What a person's own words say, in English: "that worked", "still fails", their system, advice, or small talk."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from bot.chat.talking.phrase_patterns import pattern
from knowledge.errors import FoundError
from knowledge.questions.asker import AskersSetup
from knowledge.text.ends import both_ends
from knowledge.text.terms import terms_of

Outcome = Literal["worked", "failed", "setup", "thanks", "person"]

_LONGEST_SMALL_TALK, _LONGEST_FOLLOW_UP, _LONGEST_PROSE = 60, 400, 4000

_A_SENTENCE = 4  # words
_OPENING = 200  # characters
_CODE = re.compile(r"```.*?(?:```|\Z)|^>[^\n]*", re.DOTALL | re.MULTILINE)
_FILLER = frozenset(
    "a about above an and any anybody anyone are at be bot build can cause check clue could did do does error errors "
    "fail failing fails file fix for going got guys happening has have hello help here hey hi how i idea ideas in is "
    "it know last link log look me mean means message my now of on one please pls problem s screenshot see seen "
    "something suggestions t take thanks that the this thoughts to u up what whats why with wrong you".split()
)
# A statement is plain when it has no other words than these. Any other may turn it round: wish, friend, yesterday.
_PLEASANT = frozenset(
    "a ah amazing awesome bot brilliant cheers confirmed cool excellent got great haha indeed legend lol lot many much "
    "nice oh ok okay perfect so thanks thx ty tyvm very wow yay yeah yep yes yup".split()
)
_OF_SUCCESS = _PLEASANT | frozenset(
    "1 2 3 again all and builds command compiles error everything fine first fix fixed for helped is issue it it's its "
    "me my now one option passes perfectly problem resolved second solved sorted success that that's the third this "
    "too worked working works your".split()
)
_OF_FAILURE = frozenset(
    "also broken building but change changed compile compiling crashes crashing did didn't difference doesn't error "
    "fail failing fails fix get getting help helped i i'm is it it's joy luck made neither no none nope not nothing of "
    "persists problem same sorry still thanks that the them this tried work worked working".split()
)


class Feedback(NamedTuple):
    outcome: Outcome
    setup: AskersSetup = AskersSetup()
    number: int | None = None  # of the fix that it names
    is_plain: bool = False  # it says that and nothing else, so it may count as a vote


def _has(name: str, text: str) -> bool:
    return pattern(name).search(text) is not None


def _plain(text: str) -> str:
    text = re.sub(r"https?://\S+|@[\w-]+|(?<!\w):[\w+-]+:", " ", text[:_LONGEST_PROSE].casefold().replace("’", "'"))
    text = re.sub(r"\b(did|does|do|is|has|ca|wo)nt\b", r"\1n't", re.sub(r"`[^`\n]*`", "code", text))
    return re.sub(r"[^\S\n]+", " ", text).strip()


def _words(text: str) -> str:
    return " ".join(re.findall(r"[\w']+", text))


def prose_of(text: str, errors: Sequence[FoundError] = ()) -> str:
    """Without code blocks, quotations and the lines of these errors. The words round an error on its line stay."""
    text = _CODE.sub("\n", both_ends(text, _LONGEST_PROSE))
    for row in (row.strip() for error in errors for row in error.message.split("\n")):
        if len(row) > 20 and row != text.strip():
            text = text.replace(row, "\n")
    return text.strip()


def is_greeting(text: str) -> bool:
    """No words at all count too."""
    return len(text) <= _LONGEST_SMALL_TALK and pattern("greeting").fullmatch(_words(text.casefold())) is not None


def is_thanks(text: str) -> bool:
    """Thanks, or word that it worked, and nothing else."""
    said = read_follow_up(text) if len(text) <= _LONGEST_SMALL_TALK else None
    is_only_thanks = pattern("only thanks").fullmatch(_words(text[: _LONGEST_SMALL_TALK + 1].casefold()))
    return bool(said and (said.outcome == "worked" or is_only_thanks))


def is_vague(text: str) -> bool:
    """As "any idea?" is: it must be about something else."""
    return len(set(re.findall(r"\w+", _plain(text))) - _FILLER) < 2


def topic_of(text: str) -> set[str]:
    """The search terms that say what it is about."""
    return set(terms_of(" ".join(word for word in re.findall(r"[\w']+", _plain(text)) if word not in _FILLER)))


def is_question(text: str) -> bool:
    plain = _plain(text)
    return "?" in plain or _has("question", _words(plain)) or _has("asking", plain)


def wants_help(text: str) -> bool:
    """A question, or word of some trouble, such as "nginx gives 502"."""
    return is_question(text) or _has("in need", _plain(text))


def is_new_topic(text: str) -> bool:
    """It can be understood without what was said before."""
    words = _words(_plain(text))
    return len(topic_of(text)) >= (1 if is_question(text) else 3) and not _has("refers back", words)


def is_plan(text: str) -> bool:
    return _has("plan", _plain(text)) and not is_question(text)


def is_me_too(text: str) -> bool:
    """It joins the asker, or says how it went for its writer, and helps nobody."""
    said = read_follow_up(text) if len(text) <= _LONGEST_SMALL_TALK else None
    return bool(pattern("me too").match(_plain(text)) or (said and said.outcome != "setup")) and not is_advice(text)


def is_advice(prose: str, *, in_reply: bool = False) -> bool:
    """`in_reply` to someone else, any sentence that does not ask for help counts."""
    text = _plain(prose)
    if in_reply:
        is_asking = _has("asking", text) or pattern("me too").match(text)
        return _has("advice", text) or (len(text.split()) >= _A_SENTENCE and not is_asking)
    # Further down it may be a tool's own advice, in a log with no fence round it.
    opening = "\n".join(list(filter(str.strip, text.split("\n")))[:2])[:_OPENING]
    return _has("advice", opening) and not _has("asking", text)


def read_follow_up(prose: str) -> Feedback | None:
    """None for anything else, and for what is in doubt."""
    text = re.sub(r"\bthank (?:you|u)\b", "thanks", pattern("idiom").sub("works", _plain(prose)))
    if len(text) > _LONGEST_FOLLOW_UP:
        return None
    if _has("person", _words(text)) and not re.match(r"(?:how|what|why)\b", text):
        return Feedback("person")
    sentences = re.findall(r"(?:[^.!?\n]|\.(?=\w))+[.!?]*", text)
    statements = [sentence for sentence in sentences if "?" not in sentence]
    real = [sentence for sentence in statements if not _has("unreal", re.split(r"[,;]| but ", sentence)[0])]
    clauses = [_words(clause) for sentence in real for clause in re.split(r"[,;:()]| [-–—] | and ", sentence)]
    clauses = [clause for clause in clauses if not _has("unreal", clause)]
    worked = any(map(_says_it_worked, clauses))
    # Before more words, a "no" mostly answers somebody's question.
    failed = any(_has("failed", clause) for clause in clauses if clause != "no" or _words(text) == "no")
    is_statement = len(statements) == len(sentences)
    setup = _own_setup(text, failed=failed)
    if worked:
        named = pattern("number").search(text)
        number = named and int(named[1] or ("first", "second", "third").index(named[2]) + 1)
        is_plain = is_statement and _only(_OF_SUCCESS, _words(text))
        return None if failed or _has("catch", text) else Feedback("worked", number=number, is_plain=is_plain)
    if failed:
        return Feedback("failed", setup, is_plain=is_statement and " " in text and _only(_OF_FAILURE, _words(text)))
    if setup != AskersSetup():
        return Feedback("setup", setup)
    is_final = is_statement and not (_has("catch", text) or _has("plan", text))
    return Feedback("thanks") if is_final and _has("thanks", text) else None


def _only(vocabulary: frozenset[str], words: str) -> bool:
    return vocabulary.issuperset(words.split())


def _says_it_worked(clause: str) -> bool:
    return _has("worked", clause) and _only(_OF_SUCCESS, clause) and not _has("question", clause)


def _own_setup(text: str, *, failed: bool) -> AskersSetup:
    """From "I'm on Windows", "still fails on macOS", "what about Fedora?" or a bare "Ubuntu 22.04"."""
    words = _words(text)
    is_short = len(words.split()) <= 4 + len(re.findall(r"\d\.\d", text))
    is_bare = is_short and ":" not in text and not (_has("thanks", words) or _has("plan", words))
    if own := pattern("own setup").search(text):
        return AskersSetup.said_in(re.split(r"[.!?](?:\s|$)|\n", text[own.start() :])[0][:80])
    return AskersSetup.said_in(text) if is_bare or (failed and _has("elsewhere", words)) else AskersSetup()
