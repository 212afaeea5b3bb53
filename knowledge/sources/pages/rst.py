"""A reStructuredText page to HTML. Sphinx's additions, which docutils would drop with their text, are made plain."""

import re

from docutils.core import publish_parts

from knowledge.sources.model import BadInputError

_SETTINGS = {
    # A page is someone else's text: it may read no file or address, and no docutils.conf lying about counts.
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "report_level": 5,
    "halt_level": 5,
    "traceback": True,
    "doctitle_xform": False,
    "initial_header_level": 1,
    "syntax_highlight": "none",
    "embed_stylesheet": False,
    "stylesheet_path": "",
}
_DIRECTIVE = re.compile(r"^( *)\.\. +([\w:-]+?) ?::(?!\S)(.*)((?:\n\1 +:[\w-]+:.*)*)", re.MULTILINE)
_CODE = {"code", "code-block", "sourcecode", "prompt", "doctest", "testcode", "testoutput", "ipython", "parsed-literal"}
_OF_DOCUTILS = {"note", "tip", "hint", "warning", "important", "caution", "attention", "danger", "admonition"}
_OF_DOCUTILS |= {"list-table", "table", "topic", "rubric"}
_BOXES = {"tabs", "tab-set", "only", "container", "ifconfig", "glossary", "grid"}
_TITLED_BOXES = {"tab", "group-tab", "tab-item", "dropdown", "collapse", "seealso", "grid-item-card"}
_ROLE = re.compile(r":((?:[a-z]{1,20}:)?[a-z_-]{1,20}):`([^`]{1,300})`")
# Where a label repeats its heading, docutils numbers the section's id, and Sphinx does not.
_NAMED_TWICE = re.compile(r'<section id="([^"]+)-1">(?=(?:\s*<span id="[^"]*"></span>){0,5}?\s*<span id="\1">)')
_PROSE_ROLES = {"ref", "doc", "term", "guilabel", "menuselection", "abbr", "dfn", "download", "numref"}


def rst_to_html(text: str) -> str:
    plain = _ROLE.sub(_plain_role, _DIRECTIVE.sub(_plain_directive, text))
    try:
        body = publish_parts(plain, writer="html5", settings_overrides=_SETTINGS)["body"]
        return _NAMED_TWICE.sub(r'<section id="\1">', body)
    except RecursionError:
        raise
    except Exception as error:  # On odd input docutils fails in ways of its own.
        raise BadInputError("broken page", f"docutils cannot read it ({type(error).__name__}).") from error


def _plain_directive(found: re.Match[str]) -> str:
    indent, name, argument = found[1], found[2], found[3].strip()
    if name in _CODE:
        return f"{indent}.. code:: {argument.partition(' ')[0]}"
    if name in _OF_DOCUTILS:
        return found[0]
    if name in _BOXES or name in _TITLED_BOXES:
        title = f"{indent}{argument}\n\n" if name in _TITLED_BOXES and argument else ""
        return f"{title}{indent}.. container::"
    return f"{indent}.. left out"  # A comment, which takes the indented lines below it along.


def _plain_role(found: re.Match[str]) -> str:
    label = found[2].rpartition(" <")[0] if found[2].endswith(">") and " <" in found[2] else found[2].lstrip("~!")
    return label if found[1] in _PROSE_ROLES else f"``{label}``"
