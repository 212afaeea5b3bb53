"""Bounds the work on a long text, whose point is nearly always at its start or its end."""


def both_ends(text: str, each: int) -> str:
    """The first and last `each` characters, with a line break between. A shorter text stays whole."""
    return text if len(text) <= 2 * each else f"{text[:each]}\n{text[-each:]}"
