"""What seenit says, in a form that any front end can draw."""

from bot.replies.fitting import fit
from bot.replies.model import Block, Code, Line, Link, Mono, Quote, Reply, Span, Text, line, notice
from bot.replies.wording import list_reply, reply_to

__all__ = [
    "Block",
    "Code",
    "Line",
    "Link",
    "Mono",
    "Quote",
    "Reply",
    "Span",
    "Text",
    "fit",
    "line",
    "list_reply",
    "notice",
    "reply_to",
]
