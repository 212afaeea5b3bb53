"""BBCode: Discourse's quotes in raw posts, and the tags left over when a forum moved from older software."""

import re

from knowledge.markup.drafts import IMAGE, DraftPost, fenced, quoted, squeeze
from knowledge.markup.fences import split_fences

_CODE_TAG = re.compile(r"\[(/?)code(?:=[^\[\]\n]{0,30})?\]", re.I)
_QUOTE_TAG = re.compile(r"\[(/?)quote(?:=([^\[\]\n]{0,200}))?\]", re.I)
_STYLE_TAG = re.compile(
    r"\[/?(?:ul|ol|li|list|color|size|spoiler|details|video|pastebin|gist|center)(?:=[^\[\]\n]{0,200})?\]", re.I
)
_LINK = re.compile(r"\[url(?:=\"?([^\[\]\s\"]+)\"?)?\]([^\[\]\n]+)\[/url\]", re.I)
_IMAGE = re.compile(r"\[img\][^\[\]\n]+\[/img\]", re.I)
_TOPIC_URL = re.compile(r"(.*?)/t/(?:\d*[^/\d][^/]*/)?(\d+)")
_HELD = re.compile("\x05(\\d+)\x06")
_MAX_QUOTE_DEPTH = 20


def has_bbcode(text: str) -> bool:
    return "[" in text and ("[/" in text or "[quote=" in text or "\n[code]" in text or text.startswith("[code]"))


def convert_bbcode(text: str, url: str | None) -> DraftPost:
    """Tags inside fenced code are somebody's code, and stay."""
    held: list[str] = []

    def hold(code: str) -> str:
        held.append(code)
        return f"\x05{len(held) - 1}\x06"

    def release(text: str) -> str:
        return _HELD.sub(lambda found: held[int(found[1])], text)

    text = "\n".join(
        piece.text if piece.language is None else hold(fenced(piece.text, piece.language))
        for piece in split_fences(text)
    )
    if text.rfind("\n[code]") > text.lower().rfind("[/code]") or (text.startswith("[code]") and "[/" not in text):
        text += "[/code]"  # The old forum's import lost many closing tags.
    parts, position, opened = [], 0, None
    for tag in _CODE_TAG.finditer(text):
        if not tag[1]:
            opened = opened or tag
        elif opened:
            code = "\n".join(piece.text for piece in split_fences(release(text[opened.end() : tag.start()])))
            parts += [text[position : opened.start()].rstrip(), "\n\n", hold(fenced(code)), "\n\n"]
            position, opened = tag.end(), None
    text = "".join(parts) + text[position:]
    text = _LINK.sub(lambda link: f"[{link[2]}]({link[1]})" if link[1] else link[2], _IMAGE.sub(IMAGE, text))
    text = _STYLE_TAG.sub(lambda tag: "- " if tag[0].lower() == "[li]" else "", text) if _has_style(text) else text

    quoted_post = None
    stack: list[tuple[str, list[str]]] = [("", [])]
    position = 0
    for tag in _QUOTE_TAG.finditer(text):
        stack[-1][1].append(text[position : tag.start()])
        position = tag.end()
        if not tag[1] and len(stack) < _MAX_QUOTE_DEPTH:
            stack.append((tag[2] or "", []))
        elif tag[1] and len(stack) > 1:
            source, content = stack.pop()
            quote = _quote(source, release("".join(content).strip()), url)
            if len(stack) == 1:
                quoted_post = quoted_post or quote.quoted_post
            stack[-1][1].append(f"\n\n{quote.text}\n\n")
    text = "".join(part for _, content in stack for part in content) + text[position:]
    return DraftPost(release(squeeze(text)), quoted_post)


def _has_style(text: str) -> bool:
    """Only a closing tag shows that `[size]` is markup and not an array index."""
    return any(tag[0][1] == "/" for tag in _STYLE_TAG.finditer(text))


def _quote(source: str, content: str, url: str | None) -> DraftPost:
    author = source.strip("\"'“” ").partition(",")[0]
    post, topic = (re.search(rf"\b{name}: ?(\d{{1,9}})", source) for name in ("post", "topic"))
    if not post:
        return DraftPost(f"{author} wrote:\n{quoted(content)}" if author else quoted(content))
    here = _TOPIC_URL.match(url or "")
    if topic and here and here[2] != topic[1]:
        return DraftPost(f"{here[1]}/t/{topic[1]}/{post[1]}")
    return DraftPost("", int(post[1]))
