"""When a maintainer's own words settle a question, and when its error is too general for that."""

import re

from index.retrieval.candidates import is_note_on
from index.retrieval.retriever import Retrieved
from knowledge.errors import FoundError
from knowledge.fixes import Fix
from knowledge.text.terms import terms_of

_OF_MEMORY = re.compile(r"\bbad_alloc$|double free|invalid pointer|stack smashing|buffer overflow detected")
_OF_ANY_CRASH = frozenset(terms_of("error exception fatal what core dumped terminate called"))


def is_vouched(found: Retrieved, fix: Fix) -> bool:
    """A note on this very error, or a note or page whose heading is this very question."""
    question, record = found.question, found.by_key.get(fix.key)
    if record is None or fix.kind not in ("note", "page"):
        return False
    if not question.errors:
        asked = set(question.terms)
        return len(asked) > 1 and asked == set(record.title_terms.split())
    return is_note_on(question, record)


def is_generic(error: FoundError) -> bool:
    """Many unrelated faults end in a signal, a broken heap or a failed allocation, and share its signature."""
    is_bare_signal = error.crash and not error.names
    return error.tool == "crash" and (is_bare_signal or _OF_MEMORY.search(error.signature) is not None)


def rests_on_signature(found: Retrieved, fix: Fix) -> bool:
    """The error is generic, and the asker's line says nothing more that the fix's own error says too."""
    record, causes = found.by_key.get(fix.key), found.question.causes
    if record is None or not causes or not is_generic(asked := causes[0].found):
        return False
    own = (error.text for error in record.errors if error.signature == asked.signature)
    telling = _besides_signature(asked.text, asked.signature)
    return not (telling and any(_besides_signature(text, asked.signature) == telling for text in own))


def _besides_signature(line: str, signature: str) -> set[str]:
    words = " ".join(word for word in line.split() if not any(mark in word for mark in "/\\0123456789"))
    return {term for term in terms_of(words) if len(term) > 2} - set(terms_of(signature)) - _OF_ANY_CRASH
