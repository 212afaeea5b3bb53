"""An HTML page cut at its headings, and at the questions of an FAQ that has no headings for them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.markup import to_draft
from knowledge.markup.html import check_nesting
from knowledge.sources.pages.labels import label_at
from knowledge.sources.quoted_errors import quoted_errors
from knowledge.sources.records import one_line

_MAIN = ("main article", "[role=main]", "main", "#content", "#main-content", "body")
_FURNITURE = (
    "nav, footer, script, style, form[role=search], [role=navigation], [role=contentinfo], [role=search], "
    "[aria-hidden=true]:is(a, span), .headerlink, .hash-link, .header-anchor, .anchorjs-link, .toctree-wrapper, .toc, "
    "#toc, .sphinxsidebar, .sidebar, #sidebar, .related, .breadcrumb, .breadcrumbs, .footer, #footer, .navbar, "
    ".linenos, .lineno, .gp, .system-message, .md-source-file, .prev-next-area, .navheader, .navfooter, "
    "tr.question > td:not(:last-child) > :not(a), tr.answer > td:not(:last-child), tr.toc, dl.toc"
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_EMPHASES = ("strong", "b", "em", "i")
_DOCBOOK_QUESTION = "tr.question > td:last-child"
_STARTS = ", ".join(
    (*_HEADINGS, "summary", "dt", f":is(p, li) > :is({', '.join(_EMPHASES)}):first-child", _DOCBOOK_QUESTION)
)
_QUESTION_LEVEL = 7
_FAQ_TITLE = re.compile(r"\bfaqs?\b|frequently asked|troubleshoot|(?:common|known) (?:problem|issue|error)", re.I)
_NUMBERING = re.compile(r"^(?:Q\d{0,3}[:.)]|Question:|\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,3}(?:\.\d{1,3})+(?= [A-Z])) *")
_Q = r"(?:- )?(?:Q\d{0,3}[:.)]|Question:) +"
_Q_LINE = re.compile(rf"(?:^|(?<=[.?!`] )){_Q}(.{{5,300}}?)(?:$|(?= A(?:nswer)?\d{{0,3}}: ))", re.MULTILINE)
_A_LABEL = re.compile(r"^(?:- )?(?:A\d{0,3}[:.)]|Answer:|:)\s+")
_MARK = "\ue000"  # stands where a section starts while the page is turned into text
_MARKED = re.compile(rf"(?:^(?:- |\d+\. |> ))?{_MARK}(\d{{1,9}}){_MARK}", re.MULTILINE)


@dataclass
class Section:
    heading: str  # empty for what stands above the first
    level: int
    anchor: str  # unique in the page
    parent: "Section | None" = None
    text: str = ""

    @property
    def is_faq_entry(self) -> bool:
        return self.level == _QUESTION_LEVEL


@dataclass
class Outline:
    title: str
    sections: list[Section]
    canonical_url: str | None
    noindex: bool


def outline_of(html: str, url: str | None, title: str = "", *, make_slugs: bool = False) -> Outline:
    """`make_slugs` gives a heading with no id the one that GitHub would. Raises TooLargeError."""
    check_nesting(html, "The page")
    document = LexborHTMLParser(html.replace(_MARK, ""))
    main = next(filter(None, map(document.css_first, _MAIN)), None)
    canonical, robots = document.css_first("link[rel=canonical]"), document.css_first("meta[name=robots]")
    outline = Outline(
        title=title,
        sections=[],
        canonical_url=canonical.attributes.get("href") if canonical else None,
        noindex=robots is not None and "noindex" in (robots.attributes.get("content") or "").lower(),
    )
    if main is not None:
        for node in reversed(main.css(_FURNITURE)):  # Inner ones first, since a removed node is freed.
            if node.mem_id != main.mem_id:
                node.remove()
        named = main.css_first("h1") or document.css_first("title")
        outline.title = title or (_words(named) if named else "")
        outline.sections = _Cutter(outline.title, make_slugs).cut(main, url)
    return outline


def _words(node: LexborNode) -> str:
    return one_line(node.text(separator=" " if node.tag == "td" else "")).strip("¶#§🔗 ")


class _Cutter:
    def __init__(self, title: str, make_slugs: bool) -> None:
        self._title, self._make_slugs = title, make_slugs
        self._sections = [Section("", 0, "top")]
        self._heading = self._sections[0]  # the last one met
        self._anchors = Counter(["top"])

    def cut(self, main: LexborNode, url: str | None) -> list[Section]:
        heading_number, starts = 0, []
        for node in main.css(_STARTS):
            if (words := _words(node)) and self._starts_section(node, words):
                level = int(str(node.tag)[1]) if node.tag in _HEADINGS else _QUESTION_LEVEL
                self._sections.append(self._section(words, level, _id_of(node)))
                if level < _QUESTION_LEVEL:
                    self._heading, heading_number = self._sections[-1], len(self._sections) - 1
                starts.append((node, len(self._sections) - 1, heading_number))
        for node, number, heading_number in reversed(starts):
            if node.tag in ("summary", "dt") and node.parent is not None and node.parent.mem_id != main.mem_id:
                node.parent.insert_after(f"{_MARK}{heading_number}{_MARK}")  # What follows is the heading's again.
            node.replace_with(f"{_MARK}{number}{_MARK}")
        for node in reversed(main.css("span.literal")):  # docutils' inline code
            node.replace_with(f"`{node.text()}`")
        for node in reversed(main.css("table, tbody, tr, td")):
            holds_blocks = any(inner.mem_id != node.mem_id for inner in node.css("pre, table"))
            if holds_blocks or _MARK in node.text():  # It only lays the page out.
                node.unwrap()
        parts = ["0", *_MARKED.split(to_draft(main.inner_html or "", "html", url).text)]
        texts: dict[int, list[str]] = {}
        for place, text in zip(parts[::2], parts[1::2], strict=True):
            texts.setdefault(int(place), []).append(text.strip())
        for number, section in enumerate(self._sections):
            section.text = "\n\n".join(filter(None, texts.get(number, ())))
        return [part for section in self._sections for part in self._split_at_questions(section)]

    def _starts_section(self, node: LexborNode, words: str) -> bool:
        parent = node.parent
        if parent is None or parent.tag == "a" or ((label := label_at(words)) and not words[label.end :]):
            return False
        if node.tag == "td":
            return True
        if node.tag in _HEADINGS:
            return parent.tag != "summary" or not words.endswith("?")
        if node.tag in _EMPHASES:
            if (node.prev is not None and node.prev.text().strip()) or re.match(_Q, words + " ") or label:
                return False
            if _words(parent) != words:
                return words.endswith("?") and len(words.split()) > 2
        if words.endswith("?") or re.match(_Q, words):
            return True
        if "sig" in (node.attributes.get("class") or "").split():  # An API's signature, such as an exception's.
            return False
        in_faq = _FAQ_TITLE.search(f"{self._title} {self._heading.heading}") and not self._heading.heading.endswith("?")
        return bool(in_faq and len(words.split()) > 3 and not words.endswith((":", "."))) or bool(quoted_errors(words))

    def _section(self, words: str, level: int, own_id: str | None, under: Section | None = None) -> Section:
        parent: Section | None = under or self._heading
        while parent and parent.level >= level:
            parent = parent.parent
        if own_id:
            anchor = quote(own_id, safe="%:/")
        elif self._make_slugs and level < _QUESTION_LEVEL and (slug := re.sub(r"[^\w -]", "", words.lower())):
            anchor = quote(slug.replace(" ", "-"))
        else:  # A browser scrolls to these words, or else to the heading above them.
            above = parent.anchor.partition(":~:")[0] if parent and parent.heading else ""
            anchor = f"{above}:~:text={quote(' '.join(words.split()[:8]), safe='').replace('-', '%2D')}"
        self._anchors[anchor] += 1
        if repeats := self._anchors[anchor] - 1:
            anchor += f"&{repeats}" if ":~:" in anchor else f"-{repeats}"
            self._anchors[anchor] += 1
        return Section(_NUMBERING.sub("", words) or words, level, anchor, parent)

    def _split_at_questions(self, section: Section) -> Iterator[Section]:
        """At each "Q:" outside code."""
        text, parts, start, fences, counted = section.text, [section], 0, 0, 0
        for found in _Q_LINE.finditer(text):
            fences, counted = fences + text.count("```", counted, found.start()), found.start()
            if fences % 2 == 0:
                parts[-1].text, start = text[start : found.start()], found.end()
                parts.append(self._section(found[1].replace("`", ""), _QUESTION_LEVEL, None, under=section))
        parts[-1].text = text[start:]
        for part in parts:
            part.text = _A_LABEL.sub("", part.text.strip())
            yield part


def _id_of(node: LexborNode) -> str | None:
    """Generators put it on the heading, on a link in it or just above it, or on the element that it opens."""
    holders = [node, *node.css("a[id], a[name], span[id]")]
    if node.tag == "td" and node.parent is not None:
        holders += node.parent.css("a[name]")
    before = _element_before(node)
    while before is not None and before.tag in ("a", "span", "p") and not before.text().strip():
        holders += before.css("a[id], a[name], span[id]")
        before = _element_before(before)
    if before is None and node.parent is not None and node.parent.tag in ("section", "div", "details", "li"):
        holders.insert(1, node.parent)
    return next(
        (found for holder in holders for name in ("id", "name") if (found := holder.attributes.get(name))), None
    )


def _element_before(node: LexborNode) -> LexborNode | None:
    before = node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    return before
