"""What a page's path says: its format, and whether it is likely to help with a build."""

import re
from typing import Literal

PageFormat = Literal["markdown", "rst", "html", "notebook", "gallery"]

_FORMATS: dict[str, PageFormat] = {"md": "markdown", "markdown": "markdown", "mdx": "markdown", "rst": "rst"}
_FORMATS |= {"html": "html", "htm": "html", "xhtml": "html", "ipynb": "notebook"}
_GALLERY = re.compile(
    r"(?:^|/)(?:docs?|[\w-]*(?:tutorial|example|galler|how_?to)\w*)/(?:.*/)?(?!conf\.|_)[^/]+\.py$", re.I
)
_NO_HELP = re.compile(
    r"(?:^|/)(?:change-?logs?|changes|history|news|release[-_]?notes|licen[cs]es?|copying|notice|authors|maintainers"
    r"|code[-_]of[-_]conduct|genindex(?:-\w+)?|py-modindex|search|404|print|\w+_template|agents|claude)"
    r"(?:\.\w+|/|/index\.\w+)?$"
    r"|(?:^|/)(?:_sources|_static|_modules|_templates|node_modules|blog|announce\w*|changelogs?|release[-_]?notes)/",
    re.I,
)
_MOST_HELP = re.compile(r"faq|trouble|install|build|compil|error|problem|issue|started|setup|readme", re.I)


def format_of(path: str) -> PageFormat | None:
    """A script among the docs may be a tutorial, which only its text can settle."""
    if _GALLERY.search(path):
        return "gallery"
    return _FORMATS.get(path.rpartition(".")[2].lower()) if "." in path else None


def is_no_help(path: str) -> bool:
    """A change log names every error that was ever fixed, and answers none."""
    return _NO_HELP.search(path) is not None


def helpful_first(path: str) -> tuple[bool, int, str]:
    """A sort key, for when not every page can be read."""
    return not _MOST_HELP.search(path), path.rstrip("/").count("/"), path
