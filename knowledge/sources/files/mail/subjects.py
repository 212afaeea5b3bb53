"""A subject without what mail programs, lists and gateways put before it."""

import re

_REPLY = re.compile(r"(?:re|res|aw|sv|vs|antw|odp|ref|rif|ynt|r|отв|回复|答复)(?:\[\d+\])? ?[:：]\s*", re.I)
_FORWARD = re.compile(r"(?:fwd?|wg|tr|rv|enc|转发) ?[:：]\s*", re.I)
_GATEWAY = re.compile(
    r"[\[{(*]{1,3} ?(?:ext|external(?: \w+)?|extern|(?:suspected |possible )?spam\??|forged|disarmed|caution|fwd)"
    r" ?[\]})*]{1,3}:?\s*|(?:ext|external):\s*",
    re.I,
)
_TAG = re.compile(r"\[([^\[\]]{1,60})\]\s*")
_SOLVED = re.compile(r"[\[(](?:(?:re)?solved|fixed)[\])]|^(?:\[[^\]]*\] )?(?:(?:re)?solved\b|fixed ?[:-])", re.I)


def plain_subject(subject: str, list_id: str = "", topic_url: str | None = None) -> tuple[str, bool]:
    """The subject with no prefixes and none of the list's own tags, and whether it had a "Re:"."""
    is_reply, forum_tags, kept = False, 0, ""
    while True:
        if prefix := _REPLY.match(subject):
            is_reply = True
        elif prefix := _FORWARD.match(subject) or _GATEWAY.match(subject):
            pass
        elif not (prefix := _TAG.match(subject)):
            return kept + subject, is_reply
        elif topic_url and forum_tags < 2 and not _starts_slug(subject, topic_url):
            forum_tags += 1  # the site, then the category
        elif not _names_list(prefix[1], list_id) and prefix[0] not in kept:
            kept += prefix[0]
        subject = subject[prefix.end() :]


def first_tag(subject: str) -> str | None:
    found = _TAG.match(subject)
    return found and found[1]


def says_solved(subject: str) -> bool:
    return _SOLVED.search(subject) is not None


def are_unrelated(subject: str, other: str) -> bool:
    """Neither holds even half of the other's words."""
    ours, theirs = (set(re.findall(r"\w+", _TAG.sub("", text).casefold() or text)) for text in (subject, other))
    return len(ours & theirs) * 2 < min(len(ours), len(theirs))


def _starts_slug(subject: str, topic_url: str) -> bool:
    return topic_url.split("/")[-2].startswith("-".join(re.findall(r"[a-z0-9]+", subject.lower())[:3]))


def _names_list(tag: str, list_id: str) -> bool:
    words = re.findall(r"[a-z0-9]+", tag.lower())
    return bool(words) and set(words) <= set(re.findall(r"[a-z0-9]+", list_id.lower()))
