"""The part of a post that holds the fix."""

QUOTE_CHARS = 700


def quote_of(body: str) -> str:
    body = body.strip()
    return body if len(body) <= QUOTE_CHARS else body[:QUOTE_CHARS].rsplit(None, 1)[0] + " …"
