"""Mends the character that OCR got wrong in an error, where the archive knows the word as it should be."""

import difflib
import re

from index.extract.question import Question
from index.storage.view import View
from knowledge.text.terms import terms_with_folders

_WORD = re.compile(r"\w{4,60}")
_MOST_WORDS, _THREADS = 8, 8


def corrected(question: Question, view: View) -> str:
    """The text, with each unknown word of its error put right by the archive's most similar errors."""
    if not question.causes:
        return question.text
    keywords = view.index.keywords
    terms = {word: terms_with_folders(word) for word in _WORD.findall(question.causes[0].found.text)}
    unknown = [word for word, found in terms.items() if found and not keywords.frequency("text", found[0])]
    del unknown[_MOST_WORDS:]
    near = keywords.search_near("errors", [terms[word][0] for word in unknown], question.causes[0].terms, _THREADS)
    records = view.shown(view.index.table.by_number(near).values())
    known = {word for record in records for error in record.errors for word in _WORD.findall(error.text)}
    mended = {word: _nearest(word, known) for word in unknown}
    return _WORD.sub(lambda word: mended.get(word[0], word[0]), question.text)


def _nearest(word: str, known: set[str]) -> str:
    """Allows for one wrong character, and for "m" read as "rn"."""
    for reading in (word, word.replace("rn", "m")):
        if close := difflib.get_close_matches(reading, known, 1, 1 - 1.5 / len(word)):
            return close[0]
    return word
