"""A post's light Markdown as HTML. It is read as the chat replies read it, and every piece of it is escaped."""

from itertools import groupby

from markupsafe import Markup, escape

from bot.replies import Code, Line, Link, Mono, Span
from bot.replies.markdown import read_markdown

_LONGEST = 20_000


def _span(span: Span) -> Markup:
    if isinstance(span, Link):
        return Markup('<a href="{}" rel="noreferrer nofollow ugc">{}</a>').format(span.url, span.text)
    return Markup("<code>{}</code>").format(span.text) if isinstance(span, Mono) else escape(span.text)


def post_html(body: str) -> Markup:
    parts = []
    for is_prose, blocks in groupby(read_markdown(body[:_LONGEST]), lambda b: isinstance(b, Line) and bool(b.spans)):
        if is_prose:
            lines = (Markup().join(map(_span, block.spans)) for block in blocks if isinstance(block, Line))
            parts.append(Markup("<p>{}</p>").format(Markup("<br>").join(lines)))
        else:
            # Focusable, so that a wide block scrolls by keyboard.
            code = Markup('<pre tabindex="0"><code>{}</code></pre>')
            parts += [code.format(block.text) for block in blocks if isinstance(block, Code)]
    if len(body) > _LONGEST:
        parts.append(Markup(f'<p class="quiet">{len(body) - _LONGEST:,} more characters are left out.</p>'))
    return Markup("\n").join(parts)
