"""The manual's links lead somewhere, and what it shows of the product is what the product does."""

import json
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from scripts.chat_example import README, exchange, with_exchange

ROOT = README.parent
PAGES = [*sorted(ROOT.glob("*.md")), ROOT / "benchmarks" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them."""
    found = tokens(page)
    headings = [found[place + 1].content for place, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Those within the repository, each as its file and its anchor."""
    spans = [span for token in tokens(page) for span in token.children or []]
    for target in filter(None, (span.attrs.get("href") or span.attrs.get("src") for span in spans)):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page: Path):
    broken = [(file, name) for file, name in links(page) if not file.exists() or (name and name not in anchors(file))]
    assert broken == []


def test_the_readme_links_every_page():
    assert set(PAGES) - {file for file, _ in links(README)} == {README}


def test_the_code_names_only_pages_that_exist():
    sources = [path for package in ("bot", "index", "knowledge") for path in (ROOT / package).rglob("*.py")]
    texts = (path.read_text("utf-8") for path in (*sources, *(ROOT / "deploy").glob("seenit.*")))
    named = {name for text in texts for name in re.findall(r"(?<![\w/])docs/[\w-]+\.md", text)}
    assert named and [name for name in named if not (ROOT / name).exists()] == []


async def test_the_readme_shows_what_the_bot_says(archive):
    readme = README.read_text("utf-8")
    drawn = await exchange(archive)
    assert "Solved before" in drawn and "git submodule update" in drawn
    assert readme == with_exchange(readme, drawn), "Run `python -m scripts.chat_example`."


def field_names(value):
    if isinstance(value, dict):
        return set(value) | field_names(list(value.values()))
    return set().union(*map(field_names, value)) if isinstance(value, list) else set()


def test_every_field_of_the_json_is_described(archive, seenit):
    commands = [("import", str(ROOT / "examples" / "forum.jsonl")), ("ask", "RuntimeError: no audio device was found")]
    printed = [json.loads(seenit(*command, "--json").stdout) for command in (*commands, ("status",))]
    described = (ROOT / "docs" / "json.md").read_text("utf-8")
    described = described[: described.index("## The API")] + described.split("## Other commands")[1].split("\n## ")[0]
    assert printed[1]["fixes"] and printed[1]["matches"][0]["fix"]
    assert [name for name in field_names(printed) if f"`{name}`" not in described] == []
