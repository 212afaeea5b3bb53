"""Markdown to a draft body.

It is not parsed and written again: logs are often pasted unfenced, and a parser would take `vector<int>` for a tag
and `__cxa_throw` for emphasis. Only what is surely markup is changed.
"""

import html
import re

from knowledge.markup.bbcode import convert_bbcode, has_bbcode
from knowledge.markup.drafts import IMAGE, DraftPost, absolute, fenced, link_text, squeeze
from knowledge.markup.fences import split_fences

_INLINE = re.compile(
    r"(?=[`!<&\\\[])(?:"
    r"(?P<triple>```[^`\n]+```)"
    r"|(?P<code>`[^`\n]+`)"
    r"|(?P<image>!\[[^\[\]\n]*\]\([^()\n]*\)|<img\s[^<>]*>)"
    r"|<(?P<autolink>https?://[^\s<>]+)>"
    r"|<a\s[^<>]{0,200}?href=\"(?P<href>[^\"<>]*)\"[^<>]{0,200}>(?P<anchor>[^<>]*)</a>"
    r"|\[(?P<label>[^\[\]\n]*)\]\((?P<local>(?:/|upload://)[^()\s]*)\)"
    r"|(?P<newline><br ?/?>\n?)"
    r"|<(?P<tag>code|kbd|tt|b|i|em|strong|sub|sup|summary)>(?P<inner>[^<>\n]*)</(?P=tag)>"
    r"|(?P<layout></?(?:details|summary|p|blockquote)(?: open)?>)"
    r"|(?P<entity>&(?:lt|gt|amp|quot|apos|nbsp|\#\d{2,5}|\#x[0-9a-fA-F]{2,5});)"
    r"|(?P<escape>\\[_*#<>\[\]`~|-])"
    r")"
)
_PRE = re.compile(r"<pre>(?:<code[^<>]*>)?|(?:</code>)?</pre>|^</?code>$", re.MULTILINE)
_WINDOWS_PATH = re.compile(r"\\[A-Za-z0-9.]")


def markdown_to_draft(text: str, url: str | None = None) -> DraftPost:
    quoted_post = None
    if has_bbcode(text):
        text, quoted_post = convert_bbcode(text, url)
    pieces = []
    for piece in split_fences(text):
        if piece.language is not None:
            pieces.append(fenced(piece.text, piece.language))
            continue
        parts = _PRE.split(piece.text) if "</pre>" in piece.text or "\n</code>" in piece.text else [piece.text]
        for position, part in enumerate(parts if len(parts) % 2 else [piece.text]):
            pieces.append(fenced(html.unescape(part)) if position % 2 else squeeze(_prose(part, url)))
    return DraftPost("\n\n".join(filter(None, pieces)), quoted_post)


def _prose(text: str, url: str | None) -> str:
    text = _without_comments(text)

    def convert(line: str) -> str:
        if line.startswith(("    ", "\t")):  # Indented code.
            return line
        keep_escapes = "\\" in line and _WINDOWS_PATH.search(line) is not None
        return _INLINE.sub(lambda found: _plain(found, url, keep_escapes), line).rstrip()

    return "\n".join(map(convert, text.split("\n"))) if _INLINE.search(text) else text


def _without_comments(text: str) -> str:
    """Issue templates leave their instructions in HTML comments."""
    first, *rest = text.split("<!--")
    return first + "".join(part.partition("-->")[2] if "-->" in part else f"<!--{part}" for part in rest)


def _plain(found: re.Match[str], url: str | None, keep_escapes: bool) -> str:
    match found.lastgroup:
        case "triple":
            return found[0][2:-2]
        case "image":
            return IMAGE
        case "autolink":
            return found["autolink"]
        case "anchor":
            return link_text(found["anchor"], absolute(html.unescape(found["href"]), url))
        case "local":
            label = found["label"].removesuffix("|attachment")
            site = (url or "").partition("/t/")[0]
            target = found["local"].replace("upload://", f"{site}/uploads/short-url/")
            return link_text(label, absolute(target, url)) if url else label
        case "newline":
            return "\n"
        case "inner":
            inner = html.unescape(found["inner"])
            return f"`{inner}`" if found["tag"] in ("code", "kbd", "tt") else inner
        case "layout":
            return ""
        case "entity":
            return html.unescape(found[0]).replace("\xa0", " ")
        case "escape" if not keep_escapes:
            return found[0][1]
    return found[0]
