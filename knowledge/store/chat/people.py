"""How the chat tables name a person."""

import hashlib

from knowledge.text.decoding import well_formed


def person_digest(user_id: str) -> str:
    """Tells people apart, and finds their rows for `seenit forget`, without spelling out who they are."""
    return hashlib.sha256(f"person:{well_formed(user_id).casefold()}".encode()).hexdigest()[:32]
