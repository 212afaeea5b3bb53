"""Keeps the signatures of stored questions, replies and votes in the wording of today's reader."""

from functools import cache

from knowledge.errors.resigning import completed_signature, current_signature, reader_checksum
from knowledge.store.database import Database
from knowledge.store.threads import Threads

_VOTE = "signature, error, thread_key, voted_at, voter, helpful, fix_id, role"
_ERRORS_OF_REPLIES = """
    SELECT token, json_extract(answer, '$.error.signature') AS signature, json_extract(answer, '$.error.message')
    FROM (SELECT token, CAST(outline AS TEXT) AS answer FROM replies) WHERE signature != ''"""
_SIGN_REPLY = """UPDATE replies SET outline = CAST(json_set(CAST(outline AS TEXT), '$.error.signature', ?) AS BLOB)
                 WHERE token = ?"""
_ERRORS_OF_QUESTIONS = "SELECT id, signature, error FROM questions WHERE signature != ''"
_SIGN_QUESTION = "UPDATE questions SET signature = ? WHERE id = ?"


def sign_again(database: Database) -> None:
    """Does nothing unless the reader has changed since the store was last opened."""
    if database.value("SELECT reader FROM signing") == reader_checksum():
        return
    signed = cache(current_signature)
    with database.transaction() as connection:
        for errors, sign in ((_ERRORS_OF_QUESTIONS, _SIGN_QUESTION), (_ERRORS_OF_REPLIES, _SIGN_REPLY)):
            for row, stored, text in database.rows(errors):
                if signed(stored, text) != stored:
                    connection.execute(sign, (signed(stored, text), row))
        threads, partial_before = Threads(database), database.value("SELECT partial_before FROM signing")
        # Oldest first: where two signatures become one, a person's later vote replaces the earlier.
        votes = database.rows(f"SELECT {_VOTE} FROM votes ORDER BY voted_at")
        connection.execute("DELETE FROM votes")
        for stored, text, key, voted_at, *rest in votes:
            signature = signed(stored, text)
            thread = threads.get(key) if signature and voted_at < partial_before else None
            if thread and thread.posts and (whole := completed_signature(signature, thread.posts[0].body)):
                signature, text = whole, None
            row = (signature, text, key, voted_at, *rest)
            connection.execute(f"INSERT OR REPLACE INTO votes ({_VOTE}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        connection.execute("UPDATE signing SET reader = ?, partial_before = ''", (reader_checksum(),))
