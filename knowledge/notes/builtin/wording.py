"""Words a note's fix for one asker: their platform, and the names in their error."""

import re
from collections.abc import Mapping

from knowledge.notes.builtin.catalog import Note, phrases
from knowledge.notes.builtin.patterns import PLACEHOLDER
from knowledge.questions.setups import Setup, setups_for, suits

PHRASE = re.compile(r"<<([a-z-]+)>>")


def worded(note: Note, names: Mapping[str, str], setup: Setup) -> str:
    """A name that is not given stands in capitals, as in a manual."""
    text = _variant(note.on, setup) or note.fix
    text = PHRASE.sub(lambda found: _phrase(phrases()[found[1]], setup), text)
    return PLACEHOLDER.sub(lambda found: names.get(found[1]) or found[1].upper(), text).strip()


def _variant(variants: Mapping[str, str], setup: Setup) -> str | None:
    keys = (setup.manager, setup.toolchain, setup.system)
    return next((variants[key] for key in keys if key and key in variants), None)


def _phrase(variants: Mapping[str, str], setup: Setup) -> str:
    text = _variant(variants, setup) or variants["usual"]
    return text if suits(setups_for(text), setup) else variants.get("other", text)
