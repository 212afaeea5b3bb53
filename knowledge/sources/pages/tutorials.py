"""Pages that are also programs: Sphinx-Gallery's scripts and Jupyter's notebooks."""

import re
import textwrap

import msgspec

from knowledge.markup.drafts import fenced
from knowledge.sources.model import BadInputError

_DOCSTRING = re.compile(r"(?:#.*\n|[ \t]*\n)*+r?(\"\"\"|''')((?s:.*?))\1")
_TITLE = re.compile(r"\s*(?:\.\. _.*\s+)*(?:[=*#~-]{3,}[ \t]*\n)?\S.*\n[=*#~-]{3,}[ \t]*\n")
_TEXT_BLOCK = re.compile(r"^(?:#{20,}[ \t]*|# ?%%.*)\n((?:#(?: .*)?\n)*)", re.MULTILINE)
_HIDDEN = re.compile(r"^ *# sphinx_gallery_start_ignore\n(?:.*\n){0,99}? *# sphinx_gallery_end_ignore$", re.MULTILINE)


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def is_gallery_script(text: str) -> bool:
    """Its docstring opens with an underlined title."""
    opening = _DOCSTRING.match(text)
    return bool(opening and _TITLE.match(opening[2]))


def gallery_to_rst(text: str) -> str:
    """Empty for any other script."""
    if not (opening := _DOCSTRING.match(text)) or not is_gallery_script(text):
        return ""
    blocks = [opening[2]]
    for place, block in enumerate(_TEXT_BLOCK.split(_HIDDEN.sub("", text[opening.end() :]) + "\n")):
        if place % 2:
            blocks.append(re.sub(r"^# ?", "", block, flags=re.MULTILINE))
        elif block.strip():
            blocks.append(".. code:: python\n\n" + textwrap.indent(block.strip("\n"), "   "))
    return "\n\n".join(blocks)


def notebook_to_markdown(text: str) -> str:
    """Without what its cells printed."""
    try:
        cells = msgspec.json.decode(text, type=_Notebook).cells
    except msgspec.DecodeError as error:
        raise BadInputError("broken page", f"It is no notebook that Jupyter 4 or later saved ({error}).") from error
    sources = ((cell.cell_type, "".join(cell.source)) for cell in cells if cell.source and cell.cell_type != "raw")
    return "\n\n".join(fenced(source, "") if kind == "code" else source for kind, source in sources)
