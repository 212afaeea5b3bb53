"""A paste, read into the forms that are matched."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from index.encoders import Encoder, Vectors
from index.encoders.base import unit_rows
from index.extract.embedding_text import excerpt, gist, real_errors
from knowledge.errors import FoundError, prose_of, read_errors
from knowledge.questions.asker import NOTHING_SAID, AskersSetup
from knowledge.questions.log_facts import latest_day_in, places_in, platforms_in, versions_in
from knowledge.questions.setups import Setup, read_setup
from knowledge.questions.tried import tried_in
from knowledge.text.decoding import well_formed
from knowledge.text.terms import parts_of, terms_of, terms_with_folders

_MATCHED_ERRORS = 4
_MESSAGE_TERMS = 40
_WORDS_AT_ONCE, _LONGEST_READ = 45, 3000


@dataclass(frozen=True)
class AskedError:
    found: FoundError
    terms: list[str]  # of the signature
    wording: list[str]  # of the message as it was printed
    core: list[str]  # the part of the wording that the signature keeps
    names: list[str]  # the terms of its names that the signature keeps


@dataclass(frozen=True)
class Question:
    text: str
    errors: list[FoundError]  # all that were read, wrappers too
    causes: list[AskedError]  # the ones to match on
    terms: list[str]
    parts: list[str]
    prose: list[str]
    places: list[str]
    day: date | None  # the latest that the paste names
    platforms: tuple[str, ...]
    versions: dict[str, list[str]]
    embedding: Callable[[], Vectors]  # the model runs while the question is searched for by its words
    encoder: Encoder
    setup: Setup
    tried: frozenset[str]  # the actions that the asker says did not help
    as_read: list[FoundError] | None = None  # the errors as a picture showed them, where `errors` are mended

    @property
    def vector(self) -> Vectors:
        return self.embedding()

    @cached_property
    def whole_vector(self) -> Vectors:
        """Of more than a long question's opening. Its first line is often a title, and counts half as much again."""
        text = self.text[:_LONGEST_READ].strip()
        title, words = text.partition("\n")[0], text.split()[: 3 * _WORDS_AT_ONCE]
        if title == text and len(words) <= _WORDS_AT_ONCE:
            return self.vector
        parts = [" ".join(words[start : start + _WORDS_AT_ONCE]) for start in range(0, len(words), _WORDS_AT_ONCE)]
        vectors = self.encoder.encode([title, *parts])
        whole: Vectors = unit_rows(vectors[:1] / np.float32(2) + unit_rows(vectors[1:].sum(axis=0, keepdims=True)))[0]
        return whole

    @property
    def is_only_wrapper(self) -> bool:
        return bool(self.errors) and not self.causes


def _asked(error: FoundError) -> AskedError:
    terms = terms_with_folders(error.signature)
    wording = terms_of(error.message[:1000])
    core = [term for term in wording if term in terms] or terms
    names = [term for term in terms_with_folders(" ".join(error.names)) if term in terms]
    return AskedError(error, terms, wording[:_MESSAGE_TERMS], core[:_MESSAGE_TERMS], names)


def read_question(
    text: str, encoder: Encoder, errors: list[FoundError] | None = None, said: AskersSetup = NOTHING_SAID
) -> Question:
    """`errors` spares a second reading of the text. `said` is what the asker told later, which outweighs the log.

    Raises TooLargeError for a paste past the reader's limit.
    """
    text = well_formed(text)
    errors = read_errors(text) if errors is None else errors
    short = excerpt(text, errors)
    prose = prose_of(text[:20_000])
    return Question(
        embedding=encoder.encode_meanwhile(gist("", errors, prose) or short[:400]),
        encoder=encoder,
        text=text,
        setup=read_setup(text).updated_by(said.machine),
        tried=tried_in(text),
        errors=errors,
        causes=[_asked(error) for error in real_errors(errors)[:_MATCHED_ERRORS]],
        terms=terms_of(short),
        parts=parts_of(short),
        prose=terms_of(prose[:3000]),
        places=places_in(short),
        day=latest_day_in(short),
        platforms=(said.machine.system,) if said.machine.system else platforms_in(short),
        versions=versions_in(short) | {name: [version] for name, version in said.versions},
    )
