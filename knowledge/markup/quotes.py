"""Dropping what a reply repeats from earlier posts. Any other block quote is a paste, and stays without its marks."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec.structs import replace

from knowledge.markup.drafts import fenced, squeeze
from knowledge.markup.fences import split_fences
from knowledge.markup.mail_tails import has_site_footer, without_mail_tail
from knowledge.threads import Post

# These bound the search, so that its time grows with the thread's length and not with its square.
_POSTS_SEARCHED = 40
_LINES_TRIED = 10
_QUOTES_TRIED = 60

_QUOTE_LINE = re.compile(r"^ {0,3}>", re.MULTILINE)
_MARKS = re.compile(r" {0,3}(?:> ?)+")
_ONE_MARK = re.compile(r" {0,3}> ?")
_WROTE = re.compile(
    r"(?:\b(?:wrote|writes|schrieb\b.{0,150}|a écrit|escribió|escreveu|ha scritto"
    r"|schreef\b.{0,150}|napisał\S*|skrev\b.{0,150}|пишет|написал\S*)"
    r"|写道|작성|\d:\d\d.{0,100}(?:@.{0,60}>|\[address\])(?: \S{1,20}){0,2}) ?[:：]$"
)
_WROTE_START = re.compile(r"(?:On|Am|Le|El|Em|Il|Op|Den) .*\d")
_NOT_COMPARED = re.compile(rb"https?://[^\s)>]+|\xe2\x80.|\[image\]")
_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())


def drop_quotes(posts: Iterable[Post], *, mailed: bool = False, starts_midway: bool = False) -> tuple[Post, ...]:
    """The posts of one thread, in order, with drafts for bodies. A dropped quote sets a missing `reply_to`.

    In a mailed reply, ">" means a quote even if its source is not at hand, unless the text introduces it as a paste.
    """
    earlier = _Earlier()
    for post in posts:
        body, source = _settle(post.body, earlier if earlier.posts or starts_midway else None, mailed)
        if body != post.body:
            post = replace(post, body=body, reply_to=post.reply_to or source)
        earlier.posts.append(post)
    return tuple(earlier.posts)


def without_quotes(draft: str) -> str:
    """For a post with nothing before it: its block quotes are pastes."""
    return _settle(draft, None)[0]


def letters(text: str) -> bytes:
    """What two copies of a text share, however they were wrapped, typeset or linked."""
    return _NOT_COMPARED.sub(b"", text.lower().encode(errors="replace")).translate(None, _PUNCTUATION)


class _Earlier:
    def __init__(self) -> None:
        self.posts: list[Post] = []
        self._letters: dict[int, bytes] = {}

    def source_of(self, lines: list[str]) -> int | None:
        """The post that holds nearly all these lines. A paste that differs in one line of a few is a new error."""
        lines = [line for line in lines if line.strip(" >") and "```" not in line and not _WROTE.search(line[-200:])]
        sample = lines[:: len(lines) // _LINES_TRIED + 1]
        wanted = [found for line in sample if (found := letters(line[:1000]))]
        if not wanted:
            return None
        last = len(self.posts) - 1
        for position in [*range(last, max(last - _POSTS_SEARCHED, 0), -1), 0] if self.posts else []:
            if position not in self._letters:
                self._letters[position] = letters(self.posts[position].body)
            if sum(line in self._letters[position] for line in wanted) >= 0.85 * len(wanted):
                return self.posts[position].number
        return None


def _settle(draft: str, earlier: _Earlier | None, mailed: bool = False) -> tuple[str, int | None]:
    if earlier is not None:
        draft = without_mail_tail(draft)
    if ">" not in draft or not _QUOTE_LINE.search(draft):
        return draft, None
    kept: list[str] = []
    source, tried = None, 0
    for is_quote, lines in _blocks(draft):
        if not is_quote or _is_python_prompt(lines):
            kept += lines
            continue
        tried += 1
        if earlier is not None:
            found = earlier.source_of(lines) if tried <= _QUOTES_TRIED else None
            # An answer between the lines has one "Ada wrote:" for all its quotes.
            attributed = _pop_attribution(kept) or _pop_attribution([_unmarked(line) for line in lines[:1]])
            mailed = mailed or attributed
            if attributed or found is not None or has_site_footer(lines) or (mailed and not _is_introduced(kept)):
                if mailed and _ends_in_quoted_line(kept, earlier):
                    kept.pop()
                source = source or found
                kept.append("")
                continue
        # In the middle of a paste, ">" is the tool's own: npm, Gradle and diff all print it.
        in_paste = bool(kept and kept[-1].strip()) and not kept[-1].rstrip().endswith((":", ".", "?"))
        kept += lines if in_paste and len(lines) < 3 else [_unmarked(line) for line in lines]
    return squeeze("\n".join(kept)), source


def _blocks(draft: str) -> Iterator[tuple[bool, list[str]]]:
    for piece in split_fences(draft):
        if piece.language is not None:
            yield False, [fenced(piece.text, piece.language)]
        else:
            for is_quote, lines in groupby(piece.text.split("\n"), lambda line: _QUOTE_LINE.match(line) is not None):
                yield is_quote, list(lines)


def _is_python_prompt(lines: list[str]) -> bool:
    """Rather than a quote three levels deep."""
    return all(line.startswith(">>>") for line in lines) and not any(line.startswith(">>>>") for line in lines)


def _ends_in_quoted_line(kept: list[str], earlier: _Earlier) -> bool:
    """Gmail leaves the mark off the first line of a quote that was split for an answer."""
    stands_alone = bool(kept) and len(kept[-1]) > 40 and not "".join(kept[-2:-1]).strip()
    return stands_alone and earlier.source_of(kept[-1:]) is not None


def _is_introduced(kept: list[str]) -> bool:
    """As by "Now I get this:"."""
    return next((line.rstrip().endswith(":") for line in reversed(kept[-2:]) if line.strip()), False)


def _unmarked(line: str) -> str:
    marks = (_ONE_MARK if ">>> " in line[:8] else _MARKS).match(line)
    return line[marks.end() :] if marks else line


def _pop_attribution(kept: list[str]) -> bool:
    """Takes "On Monday, Ada wrote:" off the end, also where it is wrapped over two lines."""
    end = len(kept)
    while end and len(kept) - end < 3 and not kept[end - 1].strip():
        end -= 1
    if not end or len(line := kept[end - 1].strip()) > 250:
        return False
    if end > 1 and not _WROTE_START.match(line) and _WROTE_START.match(kept[end - 2]):
        line, end = f"{kept[end - 2]} {line}", end - 1
    # "The compiler wrote:" and "I wrote:" introduce a paste. A mail program adds a date, an address or only a name.
    names_author = re.search(r"\d|@|\[address\]", line) or re.fullmatch(
        r"(?!(?:I|It|We)\b)\S+(?: [A-Z]\S*){0,3} wrote:", line
    )
    if not (names_author and _WROTE.search(line[-250:])):
        return False
    del kept[end - 1 :]
    return True
