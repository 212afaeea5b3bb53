"""Reads a thread once, into its record and its search terms."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from index.extract.embedding_text import excerpt, gist, real_errors
from index.extract.records import KeywordFields, RecordedError, ThreadRecord
from index.extract.sections import cited_in, section_of
from index.extract.standing import credits_in, mentions_in
from index.extract.terms import State, signature_term, term_ids
from knowledge.errors import MAX_PASTE_BYTES, FoundError, prose_of, read_errors
from knowledge.fixes.conversation.weighing import ConversationModel
from knowledge.fixes.quoting.pointers import link_numbers
from knowledge.fixes.resolving import resolve
from knowledge.questions.log_facts import places_in, platforms_in, versions_in
from knowledge.text.addresses import address_key
from knowledge.text.terms import parts_of, terms_of, terms_with_folders
from knowledge.threads import Thread

_ERRORS_PER_POST = 5
_ERRORS_PER_THREAD = 20
_TERMS_PER_THREAD = 3000
_LINKS_PER_THREAD = 12
_EXCERPT_OF_FIX = 2000
_LONGEST_POST = MAX_PASTE_BYTES // 8
_URL = re.compile(r"https?://[^\s<>()\[\]\"'`]+")


class Analysis(NamedTuple):
    record: ThreadRecord
    keywords: KeywordFields
    gist: str
    pieces: tuple[str, ...] = ()  # of a section of the docs

    @property
    def texts(self) -> tuple[str, ...]:
        """All that is embedded for it."""
        return self.gist, *self.pieces

    def embedded(self, vectors: Mapping[str, bytes], digest: Callable[[str], bytes]) -> ThreadRecord:
        record = replace(self.record, vector=vectors[self.gist], vector_digest=digest(self.gist))
        if not record.section:
            return record
        packed, digests = b"".join(vectors[piece] for piece in self.pieces), tuple(map(digest, self.pieces))
        return replace(record, section=replace(record.section, vectors=packed, vector_digests=digests))


def _recorded_errors(thread: Thread, found: list[list[FoundError]]) -> tuple[RecordedError, ...]:
    asker = thread.posts[0].author if thread.posts else None
    places = [(post.number, post.author == asker, errors) for post, errors in zip(thread.posts, found, strict=True)]
    places.insert(1, (0, True, read_errors(thread.title, 1)))
    by_signature: dict[str, RecordedError] = {}
    for post_number, by_asker, errors in places:
        for place, error in enumerate(real_errors(errors)):
            if error.signature not in by_signature and len(by_signature) < _ERRORS_PER_THREAD:
                by_signature[error.signature] = RecordedError(
                    post_number=post_number,
                    place=place,
                    by_asker=by_asker,
                    signature=error.signature,
                    text=error.text[:300],
                    tool=error.tool,
                    role=error.role,
                    names=error.names,
                    terms=" ".join(terms_with_folders(error.signature)),
                )
    return tuple(by_signature.values())


def _links(thread: Thread) -> tuple[str, ...]:
    own = thread.key
    site = own.rpartition("/")[0] + "/"
    urls = [url for post in thread.posts if "://" in post.body for url in _URL.findall(post.body[:_LONGEST_POST])]
    # On a tracker, "#12" is a link too.
    replies = (link_numbers(post.body[:_EXCERPT_OF_FIX], thread) for post in thread.posts[1:] if "#" in post.body)
    urls += [url for reply in replies for url in _URL.findall(reply)]
    keys = (address_key(url.rstrip(".,;:")) for url in [*filter(None, [thread.duplicate_of]), *urls])
    return tuple(dict.fromkeys(key for key in keys if key.startswith(site) and key != own))[:_LINKS_PER_THREAD]


def signature_terms(record: ThreadRecord) -> list[str]:
    """A solved thread is listed again under a term of its own, so that no crowd of unanswered repeats can hide it."""
    is_marked = record.fix is not None and record.fix.accepted
    states: list[State] = ["any", "solved", "marked", "noted"]
    return [
        signature_term(error.signature, state)
        for error in record.errors
        for state in states[: 1 + bool(record.fix) + is_marked + (is_marked and record.kind == "note")]
    ]


def analyse(thread: Thread, fix_model: ConversationModel | None = None) -> Analysis:
    bodies = [post.body[-_LONGEST_POST:] for post in thread.posts]
    # A note may show its error in many spellings.
    found = [read_errors(body, _ERRORS_PER_POST if thread.kind == "thread" else _ERRORS_PER_THREAD) for body in bodies]
    first, first_errors = (excerpt(bodies[0], found[0]), found[0]) if bodies else ("", [])
    opening = f"{thread.title}\n{first}"
    title_terms = terms_of(thread.title)
    terms = title_terms + terms_of(first)
    for body, errors in zip(bodies[1:], found[1:], strict=True):
        # Past the limit, only the errors of later posts are kept.
        messages = (error.message[:400] for error in errors[:2])
        terms += terms_of(excerpt(body, errors) if len(terms) < _TERMS_PER_THREAD else "\n".join(messages))
    del terms[2 * _TERMS_PER_THREAD :]
    printed = "\n".join([opening, *(error.message[:400] for errors in found[1:] for error in errors[:2])])
    recorded_errors = _recorded_errors(thread, found)
    # A signature spells some names in its own way, such as "gl" for "-lGL".
    terms += places_in(printed) + sorted(
        {term for error in recorded_errors for term in error.terms.split()} - set(terms)
    )
    resolution = resolve(thread, fix_model)
    fix_terms = dict.fromkeys(terms_of(resolution.fix.text[:_EXCERPT_OF_FIX])) if resolution.fix else {}
    section, pieces = section_of(thread)
    record = ThreadRecord(
        key=thread.key,
        title=thread.title,
        url=thread.link,
        kind=thread.kind,
        created_at=thread.created_at,
        audience=thread.audience,
        reply_count=thread.reply_count,
        first_post_number=thread.posts[0].number if thread.posts else 1,
        closed_as_duplicate=bool(thread.duplicate_of) or thread.close_reason == "duplicate",
        fix=resolution.fix,
        solved=resolution.solved,
        errors=recorded_errors,
        links=_links(thread),
        platforms=platforms_in(opening),
        versions=versions_in(opening),
        title_terms=" ".join(dict.fromkeys(title_terms)),
        term_ids=term_ids(terms).tobytes(),
        fix_term_ids=term_ids(list(fix_terms)).tobytes(),
        credits=credits_in(thread, resolution.passages),
        mentions=mentions_in(thread),
        section=section,
        cited=cited_in(thread),
    ).with_passages(resolution.passages)
    keywords = KeywordFields(
        title=" ".join(title_terms + parts_of(thread.title)),
        text=" ".join(terms + parts_of(opening)),
        errors=" ".join(error.terms for error in record.errors),
        signatures=" ".join(signature_terms(record)),
        links=" ".join(record.links),
    )
    prose = prose_of(bodies[0][:20_000]) if bodies else ""
    return Analysis(record, keywords, gist(thread.title, first_errors, prose), pieces)
