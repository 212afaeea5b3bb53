"""A page as threads: each section answers the question in its heading and the errors that it shows."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from knowledge.markup.drafts import IMAGE, clean_characters, fenced, squeeze
from knowledge.markup.fences import split_fences
from knowledge.sources.pages.labels import label_at
from knowledge.sources.pages.markdown import front_matter, markdown_to_html
from knowledge.sources.pages.names import PageFormat
from knowledge.sources.pages.sections import Outline, Section, outline_of
from knowledge.sources.pages.tutorials import gallery_to_rst, notebook_to_markdown
from knowledge.sources.quoted_errors import quoted_errors
from knowledge.sources.records import digest, one_line
from knowledge.text.addresses import address_key, is_web_address
from knowledge.threads import Post, Thread

_LONGEST_TEXT = 20_000
_FEWEST_WORDS = 4
_FEWEST_OF_A_CHAPTER = 3  # sections
_WORDS_THAT_STAND_ALONE = 5
_LINKS = re.compile(r"\[[^\[\]\n]*\]\([^()\s]*\)|https?://\S+")
_SPACES = re.compile(r"(?<=\S) {2,}")
_NO_HELP = re.compile(
    r"(?:table of )?contents?|licen[cs](?:e|ing)|copyright|authors?|credits|acknowledge?ments?|sponsors|contributors"
    r"|see also|references|navigation|indices and tables|next steps|citation|citing|change ?log|footnotes",
    re.I,
)


class Page(NamedTuple):
    name: str  # tells it from the project's other pages where there is no address
    url: str | None
    outline: Outline


def read_page(text: str, format: PageFormat, name: str, url: str | None) -> Page:
    """Raises what `records.guarded` catches."""
    text, title = clean_characters(text), ""
    if format == "notebook":
        text, format = clean_characters(notebook_to_markdown(text)), "markdown"
    elif format == "gallery":
        text, format = gallery_to_rst(text), "rst"
    if format == "markdown":
        fields, text = front_matter(text)
        url = fields["url"] if is_web_address(fields.get("url")) else url
        text, title = markdown_to_html(text), one_line(fields.get("title", ""))
    elif format == "rst":
        from knowledge.sources.pages.rst import rst_to_html

        text = rst_to_html(text)
        if "/blob/" in (url or ""):  # GitHub makes its own anchors.
            text = re.sub(r'(<(?:section|span)) id="[^"]*"', r"\1", text)
    outline = outline_of(text, url, title, make_slugs=format != "html")
    if not url and is_web_address(outline.canonical_url):
        return read_page(text, format, name, outline.canonical_url)
    return Page(name, url and url.partition("#")[0], outline)


def threads_of(page: Page) -> Iterator[tuple[Section, Thread]]:
    shown_above: dict[str, list[str]] = {}  # by anchor: errors whose remedies stand in the sections below them
    below: defaultdict[str, list[str]] = defaultdict(list)
    for section in page.outline.sections:
        below[section.parent.anchor if section.parent else ""].append(section.heading)
    for section in page.outline.sections:
        problem, text = _problem_and_text(section.text[:_LONGEST_TEXT])
        inherited = shown_above.get(section.parent.anchor, []) if section.parent else []
        shown = [*inherited, *filter(None, [problem]), *quoted_errors(text)]
        asks = section.heading.endswith("?") or bool(quoted_errors(section.heading))
        if _NO_HELP.fullmatch(section.heading) or not _says_something(text, is_answer=asks or bool(shown)):
            shown_above[section.anchor] = shown
            is_chapter = section.heading and page.url and len(below[section.anchor]) >= _FEWEST_OF_A_CHAPTER
            if is_chapter and not _NO_HELP.fullmatch(section.heading):
                listed = "\n".join(below[section.anchor])[:_LONGEST_TEXT]
                yield section, _thread(page, section, _title(section, page.outline.title, asks), listed, "")
        elif title := _title(section, page.outline.title, asks):
            yield section, _thread(page, section, title, "\n\n".join(dict.fromkeys([title, *shown])), text)


def _problem_and_text(text: str) -> tuple[str, str]:
    """What a section opens with only to show the problem is no part of its answer."""
    blocks: list[str] = []
    for piece in split_fences(text.replace(IMAGE, "")):
        is_prose = piece.language is None
        blocks += (
            squeeze(_SPACES.sub(" ", piece.text)).split("\n\n")
            if is_prose
            else [fenced(piece.text, piece.language or "")]
        )
    blocks = [block for block in blocks if block.strip()]
    roles: list[str | None] = [(label := label_at(block)) and label.role for block in blocks]
    start = next((at for at, role in enumerate(roles) if role in ("cause", "fix")), 0) if "error" in roles[:1] else 0
    if not start:
        lead_in = int(bool(blocks) and blocks[0].endswith(":") and len(blocks[0]) < 100)
        end = lead_in
        while end < len(blocks) and blocks[end].startswith("```") and quoted_errors(blocks[end]):
            end += 1
        # A lead-in is left out only if it announces the error. It may also be the advice itself.
        announces = not lead_in or re.search(r"error|message|following|like this|fail|\b(?:see|get)\b", blocks[0], re.I)
        start = end if end > lead_in and announces else 0
    answer = blocks[start:]
    if answer and (label := label_at(answer[0])) and label.role != "error":
        answer[0] = answer[0][label.end :]
    return "\n\n".join(blocks[:start]), "\n\n".join(filter(None, answer))


def _says_something(text: str, *, is_answer: bool) -> bool:
    """A list of links is a table of contents, and a lone line with a colon only leads to the next heading."""
    if text.endswith(":") and "\n" not in text and "`" not in text:
        return False
    words = re.findall(r"[^\W\d_]+", text if is_answer else _LINKS.sub("", text))
    return bool(words) and (is_answer or "`" in text or len(words) >= _FEWEST_WORDS or len("".join(words)) > 20)


def _title(section: Section, page_title: str, asks: bool) -> str:
    """A heading such as "Windows" needs those above it."""
    if asks or len(section.heading.split()) >= _WORDS_THAT_STAND_ALONE:
        return section.heading
    above = section.parent.heading if section.parent and not _NO_HELP.fullmatch(section.parent.heading) else ""
    if above.endswith("?"):
        return one_line(f"{above} {section.heading}")
    return one_line(": ".join(dict.fromkeys(filter(None, (page_title, above, section.heading)))))


def _thread(page: Page, section: Section, title: str, question: str, text: str) -> Thread:
    headings, above = [section.heading], section
    while above.parent:
        above = above.parent
        headings.insert(0, above.heading)
    link = page.url and f"{page.url}#{section.anchor}"
    identity = address_key(page.url) if page.url else f"{page.name}:{digest(page.outline.title)[:8]}"
    asking = Post(number=1, body=question, url=link)
    answer = Post(number=2, body=text, url=link, accepted=True, staff=True)
    return Thread(
        id=f"page:{identity}#{section.anchor}",
        kind="page",
        url=link if link and "#" in address_key(link) else None,  # An address like a topic's is known without it.
        title=title,
        headings=tuple(dict.fromkeys(filter(None, [page.outline.title, *headings]))),
        posts=(asking, answer) if text else (asking,),
    )
