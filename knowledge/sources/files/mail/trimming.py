"""Taking off a mail what its author did not write to the list: footers, signatures, addresses, subject tags."""

import re
from typing import NamedTuple

ADDRESS = "[address]"

_SIGNATURE_LINES = 15
_NOT_MAIL = r"(?:png|jpe?g|svg|so|service|socket|js|py)\b"
_ADDRESS = re.compile(
    rf"<?(?:mailto:)?(?<![\w.+=%-])(?!git@)[\w.+=-]{{1,100}}(?:@|%40)(?:[\w-]{{1,63}}\.){{1,8}}(?!{_NOT_MAIL})"
    r"[A-Za-z]{2,24}(?![\w-]|\.\w)>?"
)
# Mailman's archives write " at " for "@". In "look at example.org" it means what it says.
_DISGUISED = re.compile(
    r"(?P<cue>^[\s>?]{0,20}(?:E:? +)?(?=\S+ at \S+\s*$)"
    r"|(?:[<\"|(\['*]|behalf of|\d:\d\d(?: ?[ap].?m.?)?,|mail(?:to)? ?:|\bE:)[\s?]{0,20})?"
    r"(?<![\w.+/-])(?P<user>[A-Za-z][\w.+-]{0,63}) at "
    r"(?P<host>(?:[\w-]{1,63}\.){1,8}[A-Za-z]{2,24})(?![\w/(-]|\.\w|:\d)",
    re.MULTILINE | re.I,
)
_MAIL_HOST = re.compile(
    r"(?:^|\.)(?:g?mail|googlemail|hotmail|outlook|yahoo|gmx|icloud|proton\w*)\.|\.(?:edu|ac)\b|\buni-", re.I
)
_SOURCE_FILE = re.compile(r"\.(?:[chrf]|cc|cpp|hpp|rd|rmd|py|rs|js|go|java|so|txt|cmake|f90|sh)$", re.I)
_LINK = re.compile(r"(?:https?://|mailto:)[^\s<>()\]]+")
_LEAVING = re.compile(r"unsubscribe|opt-?out|/mailman/options/|/leave/|/unsub\b|signoff", re.I)
_RULE = re.compile(r"[-_=*—~]+ ?")
_FOOTER = re.compile(
    r"To unsubscribe\b|Unsubscribe:|You (?:are receiving|received) this (?:message |e-?mail )?because"
    r"|\S+ mailing list(?: -- .*)?$|Reply to this email directly|Groups\.io Links",
    re.I,
)
_APP_SIGNATURE = re.compile(r"^(?:Sent from (?:my |Mail for |Yahoo|Outlook)|Get Outlook for ).{0,80}$", re.MULTILINE)
_QUOTE_START = re.compile(r">|On .*\d.*|.* wrote:$|-+ ?Original Message|From: ")
_DISCLAIMER = re.compile(
    r"(?=.{0,200}\b(?:confidential|privileged))(?=.{0,1000}\b(?:intended|named) (?:recipient|addressee|only|solely))",
    re.I | re.DOTALL,
)
_ARMOUR = re.compile(
    r"^-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash: .*\n)?"
    r"|^-----BEGIN PGP SIGNATURE-----\n(?:.*\n){0,60}?-----END PGP SIGNATURE-----"
    r"|^-{14} next part -{14}\n(?:An? .* was scrubbed\.\.\.(?:\n.+){0,6})?"
    r"|^-- \n\d+\.\d+\.\d+[\w. ()-]{0,30}$"  # Git's version ends a patch, and the mail may go on.
    r"|^[ \t?]*\[\[alternative HTML version deleted\]\]"
    r"|^[ \t?]*_{20,80}\n\n?.{1,200} mailing list.*\n(?:\n?.*(?:/listinfo|@| at ).*(?:\n|$)){1,3}",
    re.MULTILINE,
)
_TOPIC_LINK = r"(https?://[^\s()<>]{1,200}?/t/(?:[^/\s()]{0,200}[^/\s()\d][^/\s()]{0,200}/)?\d{1,9})"
_FORUM_FOOTER = re.compile(rf"^--- ?\n\s{{0,5}}[^\n]{{0,80}}?{_TOPIC_LINK}(?:/(\d{{1,6}}))?", re.MULTILINE)
_FORUM_CONTEXT = re.compile(r"^-- ?\n+\*[^*\n]+\*\n", re.MULTILINE)  # "Previous Replies", in any language
_PHONE = r"[+(]{0,2}\d[\d ().?/-]{6,24}\d"
_CONTACT = re.compile(
    rf"[\s?*|]*(?:(?:(?:tel|\w*phone|fax|mobile?|cell|office|voice|ph|number|[tpmf])\b[\s.:?*]+){{1,3}}{_PHONE}"
    rf"|\+\d[\d ().-]{{8,20}}$"
    r"|(?:(?:e-?mail|mail|mailto|e)\b[\s.:?*]*)?\[address\](?!.*(?:wrote|writes|[\"',)])))",
    re.I,
)
_QUOTES_WITH_BARS = re.compile(r"wrote:[ \t]*\n\n?\|")
_BAR = re.compile(r"^\|(?= |$)(?!.*\w.*\|$)", re.MULTILINE)  # A table's row ends with one too.
_INDENTED_QUOTE = re.compile(r"^    (?=>)", re.MULTILINE)


class ForumPost(NamedTuple):
    text: str
    topic_url: str
    number: int


def without_addresses(text: str) -> str:
    """No address and no unsubscribe link: such a link lets anyone who has it act as its owner."""
    text = _LINK.sub(lambda link: "" if _LEAVING.search(link[0]) else link[0], text)
    if " at " in text:
        text = "\n".join(_DISGUISED.sub(_undisguised, line) if " at " in line else line for line in text.split("\n"))
    return _ADDRESS.sub(ADDRESS, text).replace(ADDRESS * 2, ADDRESS) if "@" in text or "%40" in text else text


def _undisguised(found: re.Match[str]) -> str:
    user, host = found["user"], found["host"]
    is_marked = found["cue"] is not None or found.string.startswith((">", " wrote"), found.end())
    is_address = is_marked or user == "git" or re.search(r"\w\.\w|\d", user) or _MAIL_HOST.search(host)
    if not is_address or _SOURCE_FILE.search(host) or host.startswith("www."):
        return found[0]
    return f"{found['cue'] or ''}{user}@{host}"


def forum_post(text: str) -> ForumPost | None:
    """Discourse ends each mail with a rule, a link to the post and an unsubscribe link. The wording varies."""
    if "/t/" not in text:
        return None
    footers = list(_FORUM_FOOTER.finditer(text))
    tail = text[footers[-1].start() :] if footers else ""
    if not ("/email/unsubscribe" in tail or "[Visit Topic]" in tail) or tail.count("\n") > 20:
        return None
    footer = footers[-1]
    post = _FORUM_CONTEXT.split(text[: footer.start()], maxsplit=1)[0]
    return ForumPost(post, footer[1], int(footer[2] or 1))


def without_endings(text: str) -> str:
    if "-----BEGIN PGP SIGNED MESSAGE-----" in text:
        text = text.replace("\n- -", "\n-")  # Signing escapes the lines that start with a dash.
    if text.startswith(">>>>> "):  # Emacs indents what it quotes.
        text = _INDENTED_QUOTE.sub("", text)
    if _QUOTES_WITH_BARS.search(text):
        text = _BAR.sub(">", text)
    lines = _APP_SIGNATURE.sub("", _ARMOUR.sub("", text)).rstrip().split("\n")
    for position in range(max(len(lines) - 40, 1), len(lines)):
        before = lines[position - 1].strip() or lines[max(position - 2, 0)].strip()
        if _FOOTER.match(lines[position]) and (_RULE.fullmatch(before) or "unsubscribe" in lines[position].lower()):
            del lines[position:]
            while lines and (not lines[-1].strip() or _RULE.fullmatch(lines[-1])):
                lines.pop()
            break
    return _without_disclaimer("\n".join(_without_signature(lines)).rstrip())


def _without_disclaimer(text: str) -> str:
    before, _, last_paragraph = text.rpartition("\n\n")
    return before if before and _DISCLAIMER.match(last_paragraph) else text


def _without_signature(lines: list[str]) -> list[str]:
    """A signature ends the mail, or stands above the quoted one. CMake also prints "-- ", among lines like it."""
    kept: list[str] = []
    position = 0
    while position < len(lines):
        if lines[position] in ("-- ", "--") and not (kept and kept[-1].startswith("-- ")):
            window = lines[position + 1 : position + 2 + _SIGNATURE_LINES]
            length = next((at for at, line in enumerate(window) if _QUOTE_START.match(line)), len(window))
            if length <= _SIGNATURE_LINES and not any(line.startswith(("-- ", "```")) for line in window[:length]):
                position += 1 + length
                continue
        kept.append(lines[position])
        position += 1
    return kept


def without_contact_details(text: str, author: str | None) -> str:
    """Many signatures have no "-- ". One runs from its author's name to the end of the paragraph with their details."""
    lines = text.split("\n")
    names = re.findall(r"\w{3,}", author or "")
    kept: list[str] = []
    in_signature = False
    for line in lines:
        if in_signature and line.strip() and not _QUOTE_START.match(line):
            continue
        in_signature = False
        if len(line) > 200 or not _CONTACT.match(line):
            kept.append(line)
            continue
        for back, above in enumerate(reversed(kept[max(len(kept) - _SIGNATURE_LINES, 1) :]), 1):
            if len(above) > 100 or above.startswith((">", "```")):
                break
            if len(above.split()) <= 6 and any(re.search(rf"(?<![/\\\w]){name}\b(?![/\\])", above) for name in names):
                del kept[-back:]
                in_signature = True
                break
    return "\n".join(kept).rstrip()


def sender_name(sender: str) -> str | None:
    """The name in a From line. With none, the part of the address before the @."""
    name, bracket, address = sender.rpartition("<")
    if not bracket:
        address, _, name = sender.partition("(")
        name = name.removesuffix(")")
        if not name and not re.search(r"@| at ", address):
            name = address
    name = re.sub(r" via .*", "", name.strip().strip('"')).strip("'\" ").replace('\\"', '"')
    if (name or address).count("@") > 1 and " " in (name or address).strip():  # Some archives garble it, with @ for a.
        name = (name or address).split()[0].replace("@", "a")
    elif not name or "@" in name or re.search(r" at \S+\.\w", name):
        name = re.split(r"@| at ", address or name)[0]
    return name.strip("<>'\" ") or None
