"""Where a list's web archive shows a mail, as far as that can be worked out from the mail itself."""

import base64
import hashlib
import re
from urllib.parse import quote, unquote, urlsplit

_PIPERMAIL = re.compile(r".*/pipermail/[^/?#]+")
_VOLUME = re.compile(r"\d{4}(?:q[1-4]|-[A-Z][a-z]+)?(?=\.|$)|Week-of-Mon-\d{8}")
_HYPERKITTY = re.compile(r".*/list/[^/?#]+(?:@|%40)[^/?#]+")
_PONY_MAIL = re.compile(r"(https?://lists\.apache\.org|.*(?=/list(?:\.html)?\?))(?:[^?]*\?([\w.+-]+)@([\w.-]+))?")
_PUBLIC_INBOX = re.compile(r"(?://(?:lore|inbox|yhetil)\.|public-inbox|/inbox\b)")


def archive_link(base_url: str, message_id: str, list_id: str, file_name: str) -> str | None:
    if site := _PIPERMAIL.match(base_url):
        # Its downloads leave out the mails' numbers, so the nearest page is the list of that file's threads.
        volume = _VOLUME.match(file_name)
        return volume and f"{site[0]}/{volume[0]}/thread.html"
    if not message_id:
        return None
    if site := _HYPERKITTY.match(base_url):
        hashed = hashlib.sha1(message_id.encode(), usedforsecurity=False).digest()
        return f"{site[0]}/message/{base64.b32encode(hashed).decode()}/"
    if site := _PONY_MAIL.match(unquote(base_url)):
        name = f"{site[2]}.{site[3]}" if site[2] else list_id
        return f"{site[1]}/thread/{quote(f'<{message_id}>', safe='')}" + (f"?{quote(f'<{name}>')}" if name else "")
    if _PUBLIC_INBOX.search(base_url) and urlsplit(base_url).path.strip("/"):
        return f"{base_url.rstrip('/')}/{quote(message_id, safe='')}/"
    return None
