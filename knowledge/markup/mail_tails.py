"""What mail programs leave below a reply, with no quote marks to show it. Sites that take replies by mail keep it."""

import re

_ORIGINAL_MESSAGE = re.compile(
    r"^(?:-{2,20} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine|Mensaje original|原始邮件) ?-{2,20}"
    r"|(?:_{10,80}\n+)?(?<!00:00:00 2001\n)"  # That line starts a patch.
    r"\*{0,2}(?:From|Von|De|发件人) ?[:：].*\n(?:.*\n)?"
    r"\*{0,2}(?:Sent|Gesendet|Envoyé|Enviado|Date|发送时间) ?[:：].*\n(?:.*\n){0,8}?"
    r"\*{0,2}(?:Subject|Betreff|Objet|Asunto|主题) ?[:：])",
    re.MULTILINE | re.IGNORECASE,
)
_SITE_FOOTER = re.compile(
    r"^[-–—]{1,2}\s{0,3}(?:\*?Previous Replies|You are receiving this because|Reply to this email directly)",
    re.MULTILINE,
)
_ATTRIBUTION = re.compile(r"On (?:[A-Z][a-z]{2}|\d)[^\n]{5,150}\n?[^\n]{0,80}\bwrote:(?!\s{0,9}>)")
_HINTS = ("Subject", "-Original", "Betreff", "Objet", "Asunto", "主题", "Previous Replies", "this email directly")


def without_mail_tail(reply: str) -> str:
    if not any(map(reply.__contains__, _HINTS)):
        return reply
    reply = _before(reply, _ORIGINAL_MESSAGE)
    shorter = _before(reply, _SITE_FOOTER)
    # The footer is part of the mail that was answered, so that mail starts somewhere above it.
    return reply if shorter == reply else _before(shorter, _ATTRIBUTION)


def has_site_footer(quote: list[str]) -> bool:
    """Then it quotes the site's own notification, with the reader's unsubscribe link."""
    return any("Reply to this email directly" in line or "/email/unsubscribe/" in line for line in quote[-20:])


def _before(reply: str, start: re.Pattern[str]) -> str:
    found = start.search(reply)
    own_words = reply[: found.start()].rstrip() if found else ""
    return own_words if own_words and own_words.count("```") % 2 == 0 else reply
