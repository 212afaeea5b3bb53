"""HTML, Markdown and plain text to the form of a post body: light Markdown with no escapes or entities."""

from knowledge.markup.drafts import DraftPost, clean_characters
from knowledge.markup.quotes import without_quotes

__all__ = ["FORMATS", "DraftPost", "to_body", "to_draft"]

FORMATS = ("html", "markdown", "text")


def to_body(text: str, format: str, url: str | None = None) -> str:
    """The body of a post that stands alone. For a thread, use `to_draft` and then `quotes.drop_quotes`."""
    return without_quotes(to_draft(text, format, url).text)


def to_draft(text: str, format: str, url: str | None = None) -> DraftPost:
    """A body that still has its "> " quotes. `url` is the thread's, against which links are resolved.

    Raises TooLargeError for HTML that is past the limits of size and nesting.
    """
    text = clean_characters(text)
    if format == "html":
        from knowledge.markup.html import html_to_draft

        return html_to_draft(text, url)
    if format == "markdown":
        from knowledge.markup.markdown import markdown_to_draft

        return markdown_to_draft(text, url)
    if format == "text":
        return DraftPost(text.strip("\n").rstrip())
    raise ValueError(f"format is {format!r}, not one of {', '.join(FORMATS)}")
