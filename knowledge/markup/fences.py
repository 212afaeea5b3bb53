"""Where the fenced code is, as people type it rather than as CommonMark would have it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from knowledge.markup.drafts import fenced

_LANGUAGE = re.compile(r"[A-Za-z][\w+#-]{0,15}")


class Segment(NamedTuple):
    text: str
    language: str | None  # None for prose


def split_fences(text: str) -> Iterator[Segment]:
    """Code may start on the opening fence's line and end on the closing one's. An open fence runs to the end."""
    if "```" not in text and "~~~" not in text:
        yield Segment(text, None)
        return
    lines: list[str] = []
    fence = language = indent = ""
    balanced = len(re.findall("`{3,}", text)) % 2 == 0
    for line in text.split("\n"):
        if fence:
            content = line.rstrip()
            if content.endswith(fence) and (fence[0] == "`" or not content.strip(" ~")):
                last = content.rstrip(fence[0])
                yield Segment("\n".join([*lines, last] if last.strip() else lines), language)
                lines, fence = [], ""
            else:
                lines.append(line.removeprefix(indent))
        elif (opening := _opening(line, balanced)) is not None:
            before, indent, fence, rest = opening
            if lines or before:
                yield Segment("\n".join([*lines, before] if before else lines), None)
            language = rest if _LANGUAGE.fullmatch(rest) else ""
            lines = [rest] if rest and not language else []
        else:
            lines.append(line)
    if lines:
        yield Segment("\n".join(lines), language if fence else None)


def _opening(line: str, balanced: bool) -> tuple[str, str, str, str] | None:
    """The prose before the fence, its indent, the fence, and what follows it."""
    stripped = line.lstrip(" ")
    if stripped.startswith("~~~"):
        # Compilers underline with tildes, so only an unindented, short run opens a block.
        found = re.fullmatch(r"(~{3,4})(\w*)\s*", line)
        return ("", "", found[1], found[2]) if found else None
    before, fence, rest = line.partition("```")
    if not fence or stripped.startswith(">"):
        return None
    after = rest.lstrip("`")
    if "```" in after or (before.strip() and not before.rstrip().endswith(":") and (not balanced or "`" in before)):
        return None
    return before.rstrip(), "" if before.strip() else before, fence + rest[: len(rest) - len(after)], after.strip()


def chat_to_draft(text: str, *, languages: bool = False) -> str:
    """In a chat, three backticks open and close code anywhere in a line. Discord's may name a language; Slack's not."""
    parts = []
    for position, part in enumerate(text.split("```")):
        if position % 2 == 0:
            parts.append(part.strip())
            continue
        first, _, rest = part.partition("\n")
        parts.append(fenced(rest, first) if languages and rest.strip() and _LANGUAGE.fullmatch(first) else fenced(part))
    return "\n\n".join(filter(None, parts))
