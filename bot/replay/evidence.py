"""Where the archive itself shows that a replayed answer was right."""

import re
from typing import Literal

from msgspec import Struct

from index.results import ScoredFix
from knowledge.fixes import Fix
from knowledge.text.addresses import address_key
from knowledge.threads import Thread

_ADDRESS = re.compile(r"""https?://[^\s<>"'`\])]*[^\s<>"'`.,;:!?)\]]""", re.IGNORECASE)
_ISSUE_NUMBER = re.compile(r"(?<![\w/&#])#(\d{1,7})\b(?! +(?:0x|\S+ \(|<))")  # but not a backtrace's frame
_FENCED = re.compile(r"^ {0,3}(```+|~~~+)[^\n]*\n(.*?)(?:^ {0,3}\1|\Z)", re.MULTILINE | re.DOTALL)
_INLINE = re.compile(r"`([^`\n]+)`")
_QUOTED = re.compile(r"^ {0,3}>.*", re.MULTILINE)
_SENTENCE_END = re.compile(r"(\n|(?<=[.!?]) )")
_DENIAL = re.compile(r"(?i)(?<![\w/-])(?:not|\w{2,6}n['’]t|unrelated|unlike|different|tried|still)(?![\w/-])")
_CHANGE = re.compile(r"/(?:issues|merge_requests)/\d+$|/commit/[0-9a-f]{7,40}$")
_OPTION = re.compile(r"(?<![\w-])(?:-D ?\w+=[\w.-]+|--[a-z]+(?:-[a-z0-9]+)+(?:=[\w.-]+)?|-l[a-z][\w+-]+)(?![\w/=])")
# What many unrelated fixes say.
_ROUTINE = re.compile(
    r"(?:git (?:pull|clone|checkout|fetch|status|clean)|make|cmake \.|cd|mkdir|rm -rf? build|apt(?:-get)? up\w+)\b.*"
)
_SHORTEST_COMMAND = 12


class Evidence(Struct, frozen=True):
    kind: Literal["linked", "same_fix"]
    post_number: int | None  # the post of the question's thread that shows it; None where it was closed as a duplicate


def find_evidence(question: Thread, actual: Fix | None, shown: ScoredFix, source: Thread | None) -> Evidence | None:
    """`actual` is what solved the question's own thread. `source` is the shown fix's, where it has one."""
    parts = [shown, *filter(None, [shown.leads_to])]
    targets = {part.key for part in parts} | {address_key(part.url) for part in parts if part.url}
    if question.duplicate_of and address_key(question.duplicate_of) in targets:
        return Evidence("linked", None)
    # What the asker names in the question has been tried, or is only context.
    asked = question.posts[0].body
    targets -= _references(asked, question)
    for post in question.posts[1:]:
        if not post.bot and targets & _references(_without_denials(post.body), question):
            return Evidence("linked", post.number)
    if actual:
        shared = _remedies(actual.text, question) & _remedies("\n".join(part.text for part in parts), source)
        if any(remedy not in asked for remedy in shared - _remedies(asked, question)):
            return Evidence("same_fix", actual.post_number)
    return None


def _without_denials(body: str) -> str:
    """ "Not the same as #12" and "I tried #12" link to a thread too."""
    return "".join(part for part in _SENTENCE_END.split(_FENCED.sub("", body)) if not _DENIAL.search(part))


def _references(body: str, thread: Thread | None) -> set[str]:
    """The keys of what a post links to, outside code and quotes."""
    prose = _QUOTED.sub("", _INLINE.sub("", _FENCED.sub("", body)))
    keys = {address_key(url) for url in _ADDRESS.findall(prose)}
    repository, is_issue, _ = (thread.key if thread else "").rpartition("/issues/")
    if is_issue:
        keys |= {f"{repository}/issues/{number}" for number in _ISSUE_NUMBER.findall(prose)}
    return keys


def _remedies(text: str, thread: Thread | None) -> set[str]:
    """The pull requests, commits, commands and options that a text names."""
    code = [line for _, block in _FENCED.findall(text) for line in block.splitlines()]
    code += _INLINE.findall(_FENCED.sub("", text))
    commands = {" ".join(line.split()).removeprefix("$ ").removeprefix("sudo ") for line in code}
    return (
        {key for key in _references(text, thread) if _CHANGE.search(key)}
        | {line for line in commands if len(line) >= _SHORTEST_COMMAND and " " in line and not _ROUTINE.fullmatch(line)}
        | set(_OPTION.findall(text))
    )
