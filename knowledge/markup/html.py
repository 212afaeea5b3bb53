"""HTML, as forums and mail programs write it, to a draft body."""

import re
import threading
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.markup.bbcode import convert_bbcode, has_bbcode
from knowledge.markup.drafts import IMAGE, DraftPost, absolute, fenced, link_text, quoted, squeeze
from knowledge.problems import TooLargeError

MAX_NESTING = 500
MAX_TAGS = 50_000
_PARSER_LIFETIME = 200_000  # characters
_WALK_DEPTH = 100  # Deeper elements give their bare text, which keeps recursion in bounds.

# Stand-ins while a post is put together, so that tidying the prose leaves code and indentation alone.
_HARD_LINE, _HARD_SPACE, _BLOCK, _LINE = "\x01", "\x02", "\x03", "\x04"

_DROPPED = {"script", "style", "svg", "head", "title", "template", "noscript", "button", "select", "-comment"}
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "details", "dl", "section", "article", "figure", "hr"}
_LINES = {"summary", "dt", "dd", "li", "header", "footer", "caption", "center", "address"}
_DROPPED_CLASSES = {"meta", "quote-controls", "gmail_signature", "moz-signature", "poll-info"}
_DUNDERS = {"init", "main", "call", "getattr", "getitem", "setitem", "name", "file", "new", "enter", "exit", "del"}
_DUNDERS |= {"import", "pycache", "version", "attribute", "cplusplus", "dict", "class", "len", "iter", "next"}

_LIGHTBOX = re.compile(r'<a class="lightbox"[^<]*+(?:<(?!/?a\b)[^<]*+){0,20}+</a>')
_NESTING_TAG = re.compile(r"<(/?)(?!(?:br|p|li|img|hr|td|tr|th|dd|dt|meta|link|input|col|wbr|option)\b)([a-z]\w*)")
_CONTROL_REFERENCE = re.compile(r"&#(?:0*(?:[1-8]|1[1-9]|2\d|3[01])(?!\d)|x0*(?:[1-8b-f]|1[\da-f])(?![\da-f]));?", re.I)
_BREAKS = re.compile(r"[\n\x04][ \t\n\x04]*")
_EN_DASH_OPTION = re.compile(r"–(?<![^\s\x03\x04]–)(?=[A-Za-z])")
_TYPOGRAPHY = (("’", "'"), ("‘", "'"), ("“", '"'), ("”", '"'), ("…/", "../"), ("…\\", "..\\"), ("\xa0", " "))


class _Documents(threading.local):
    """Setting up a parser costs more than parsing a post, so one serves for many, until it has grown."""

    _body: LexborNode | None = None
    _parsed = 0

    def parse(self, html: str) -> LexborNode:
        if self._body is None or self._parsed > _PARSER_LIFETIME:
            self._body, self._parsed = LexborHTMLParser("").body, 0
        assert self._body is not None
        self._parsed += len(html) + 1000
        self._body.inner_html = html
        return self._body


_documents = _Documents()


def html_to_draft(html: str, url: str | None = None) -> DraftPost:
    html = _LIGHTBOX.sub("<img>", html)  # Each is a kilobyte of markup for the parser, and comes out as "[image]".
    check_nesting(html)
    body = _documents.parse(_CONTROL_REFERENCE.sub(" ", html) if "&#" in html else html)
    writer = _Writer(url)
    text = _tidy(writer.children(body, 0)).replace(_HARD_LINE, "\n").replace(_HARD_SPACE, " ")
    if not has_bbcode(text):
        return DraftPost(text, writer.quoted_post)
    draft = convert_bbcode(text, url)
    return DraftPost(draft.text, writer.quoted_post or draft.quoted_post)


def check_nesting(html: str, what: str = "A post's HTML") -> None:
    """The parser's time grows with the square of the depth, so depth is measured first."""
    if len(html) <= 3 * MAX_NESTING or html.count("<") <= MAX_NESTING:
        return
    tags = _NESTING_TAG.findall(html.lower())
    if len(tags) > MAX_TAGS:  # This bounds what the count below cannot see, such as closing tags in comments.
        raise TooLargeError(f"{what} has more than {MAX_TAGS:,} tags.")
    depth = 0
    open_tags: Counter[str] = Counter()
    for closing, name in tags:
        step = -min(open_tags[name], 1) if closing else 1
        open_tags[name] += step
        depth += step
        if depth > MAX_NESTING:
            raise TooLargeError(f"{what} is nested more than {MAX_NESTING} levels deep.")


def _line_break(found: re.Match[str]) -> str:
    return "\n\n" if found[0].count("\n") + (found[0][0] == _LINE) > 1 else "\n"


def _tidy(text: str) -> str:
    """Turns the stand-ins for blocks and lines into line breaks, with no spaces around them."""
    blocks = []
    for block in text.split(_BLOCK):
        if block := block.strip(" \t\n" + _LINE):
            if _LINE in block:
                block = _BREAKS.sub(_line_break, block)
            if "\n" in block:
                block = "\n".join([line.strip() for line in block.split("\n")])
            blocks.append(squeeze(block) if "\n\n\n" in block else block)
    return "\n\n".join(blocks)


def _hard(text: str) -> str:
    return text.replace("\n", _HARD_LINE)


def _undo_typography(text: str) -> str:
    """Forums curl the quotes and join the dashes of commands that were pasted outside a code block."""
    for typeset, typed in _TYPOGRAPHY:
        if typeset in text:
            text = text.replace(typeset, typed)
    return _EN_DASH_OPTION.sub("--", text) if "–" in text else text


def _code_text(node: LexborNode) -> str:
    only = node.first_child
    if only is not None and only.next is None and only.is_text_node:
        return (only.text_content or "").replace("\xa0", " ")
    for line_break in node.css("br"):
        following = line_break.next
        doubled = following is not None and (following.text_content or "").startswith("\n")
        line_break.replace_with("" if doubled else "\n")
    return node.text().replace("\xa0", " ")


class _Writer:
    def __init__(self, url: str | None) -> None:
        self.url = url
        self.quoted_post: int | None = None

    def children(self, parent: LexborNode, depth: int) -> str:
        if depth > _WALK_DEPTH:
            return parent.text()
        parts = []
        for node in parent.iter(include_text=True):
            tag = node.tag
            if tag == "-text":
                text = (node.text_content or "").replace("\n", " ")
                parts.append(text if text.isascii() else _undo_typography(text))
            elif tag == "br":
                parts.append("\n")
            elif tag in _PARAGRAPHS:
                parts.append(f"{_BLOCK}{self.children(node, depth + 1)}{_BLOCK}")
            elif tag not in _DROPPED:
                parts.append(self._element(node, tag, depth + 1))
        return "".join(parts)

    def _element(self, node: LexborNode, tag: str | None, depth: int) -> str:
        match tag:
            case "a":
                return self._link(node, depth)
            case "code" | "tt" | "kbd":
                return self._inline_code(node)
            case "pre":
                return self._code_block(node)
            case "div":
                return self._division(node, depth)
            case "aside":
                return self._aside(node, depth)
            case "img":
                return self._image(node)
            case "ul" | "ol":
                return self._list(node, depth)
            case "blockquote":
                return self._quote(node, depth)
            case "tr":
                cells = (" ".join(_tidy(self.children(cell, depth)).split(" ")) for cell in node.iter())
                return f"{_LINE}{' | '.join(filter(None, cells))}{_LINE}"
            case "iframe" | "video" | "audio":
                source = node.css_first("[src]")
                return f"{_BLOCK}{(source and absolute(source.attributes['src'] or '', self.url)) or ''}{_BLOCK}"
        text = self.children(node, depth)
        if tag == "strong" and text in _DUNDERS and _touches_punctuation(node):
            return f"__{text}__"  # Markdown took the underscores of a pasted traceback for bold.
        if tag in ("s", "del", "strike") and text.strip():
            return f"~~{text}~~"
        return f"{_LINE}{text}{_LINE}" if tag in _LINES else text

    def _inline_code(self, node: LexborNode) -> str:
        code = _code_text(node).strip("\n")
        if "\n" in code:
            return f"{_BLOCK}{_hard(fenced(code))}{_BLOCK}"
        if not code.strip():
            return code
        return f"`` {code} ``" if "`" in code else f"`{code}`"

    def _code_block(self, node: LexborNode) -> str:
        inner = node.first_child
        classes = (inner.attributes.get("class") or "") if inner is not None and inner.tag == "code" else ""
        named = re.search(r"\blang(?:uage)?-(?!auto|nohighlight|plaintext)(\S+)", classes)
        code = _code_text(inner if inner is not None and inner.tag == "code" and inner.next is None else node)
        return f"{_BLOCK}{_hard(fenced(code, named[1] if named else ''))}{_BLOCK}"

    def _link(self, node: LexborNode, depth: int) -> str:
        attributes = node.attributes
        kind = attributes.get("class") or ""
        if "lightbox" in kind:
            return IMAGE
        if "mention" in kind or "hashtag" in kind or "badge" in kind:
            return node.text()
        url = absolute(attributes.get("href") or "", self.url)
        if url and "onebox" in kind:
            return url
        label = self.children(node, depth)
        if label.strip() == IMAGE and re.search(r"\.(?:png|jpe?g|gif|webp)$", url or "", re.I):
            return IMAGE
        return link_text(_tidy(label.replace(IMAGE, "image")), url) if url else label

    def _image(self, node: LexborNode) -> str:
        attributes = node.attributes
        kind = attributes.get("class") or ""
        if "emoji" in kind:
            return attributes.get("alt") or ""  # It may have been part of `std::id::id`.
        return "" if "avatar" in kind or "icon" in kind else IMAGE

    def _division(self, node: LexborNode, depth: int) -> str:
        attributes = node.attributes
        classes = (attributes.get("class") or "").split()
        if not _DROPPED_CLASSES.isdisjoint(classes):
            return ""
        if video := attributes.get("data-youtube-id"):
            return f"{_BLOCK}https://www.youtube.com/watch?v={video}{_BLOCK}"
        if any(name.endswith("onebox") for name in classes) and (link := self._first_link(node, "a[href]")):
            return link
        return f"{_LINE}{self.children(node, depth)}{_LINE}"

    def _aside(self, node: LexborNode, depth: int) -> str:
        attributes = node.attributes
        classes = (attributes.get("class") or "").split()
        if "onebox" in classes:
            source = absolute(attributes.get("data-onebox-src") or "", self.url)
            return f"{_BLOCK}{source}{_BLOCK}" if source else self._first_link(node, "a[href]")
        if "quote" not in classes:
            return f"{_BLOCK}{self.children(node, depth)}{_BLOCK}"
        if other_topic := self._first_link(node, "div.title > a[href*='/t/'], div.title > div > a[href*='/t/']"):
            return other_topic
        if (number := attributes.get("data-post") or "").isdecimal():
            self.quoted_post = self.quoted_post or int(number[:9])
            return _BLOCK
        content = node.css_first("blockquote")
        return self._quote(content, depth, attributes.get("data-username")) if content else ""

    def _first_link(self, node: LexborNode, selector: str) -> str:
        link = node.css_first(selector)
        url = absolute(link.attributes.get("href") or "", self.url) if link else None
        return f"{_BLOCK}{url}{_BLOCK}" if url else ""

    def _quote(self, node: LexborNode, depth: int, author: str | None = None) -> str:
        text = quoted(_tidy(self.children(node, depth)).replace(_HARD_LINE, "\n"))
        return _BLOCK + _hard(f"{author} wrote:\n{text}" if author else text) + _BLOCK

    def _list(self, node: LexborNode, depth: int) -> str:
        start = node.attributes.get("start") or ""
        items = []
        for number, item in enumerate(node.iter(), int(start[:9]) if start.isdecimal() else 1):
            if text := _tidy(self.children(item, depth + 1)):
                marker = f"{number}. " if node.tag == "ol" else "- "
                if "```" in text:  # Fences stay at the margin, where every reader of a body looks for them.
                    items.append(marker + "\n" * text.startswith("```") + text)
                else:
                    items.append(marker + text.replace("\n\n", "\n").replace("\n", "\n" + _HARD_SPACE * 2))
        return _BLOCK + "\n".join(items) + _BLOCK


def _touches_punctuation(node: LexborNode) -> bool:
    before, after = node.prev, node.next
    return (before is not None and (before.text_content or "").endswith((".", "/", "\\", ", in ", "def "))) or (
        after is not None and (after.text_content or "").startswith((".py", "(", "/", "\\"))
    )
