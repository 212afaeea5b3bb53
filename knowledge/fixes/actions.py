"""What an instruction tells one to do, as a few tokens that are the same however it is worded."""

import re

from knowledge.text.terms import terms_of

_MOST_TERMS = 60
_CHANGE = re.compile(
    r"/(?:pull|issues|merge_requests)/(\d+)|/commits?/([0-9a-f]{7})|#(?<![\w&]#)(\d{2,6})\b|r(?<!\wr)(\d{5})\b"
)
_ADDRESS = re.compile(r"https?://[^\s)>]+")
_NAMED = re.compile(
    r"(?<![\w-])(?:-D ?(\w{3,})|(--[a-z][\w-]{2,}|-[lfW][a-z][\w=+-]{1,40})|([A-Z][A-Z0-9]+_[A-Z0-9_]+)"
    r"|([a-z][\w.+-]{2,40}-dev(?:el)?)\b)"
)
_INSTALLED = re.compile(
    r"\b(?:pip3?|apt(?:-get)?|dnf|yum|brew|conda|npm|gem) (?:-\S+ )*install (?:-\S+ )*([a-z][\w.+-]+)"
)
_SAYS_NOTHING = frozenset({"--version", "--help", "--init", "--force", "--user", "--upgrade", "--recursive"})
# Remedies that people word in many ways. Their tokens start with "~".
_REMEDIES = {
    "submodules": r"submodule|--recursive|clone recursive",
    "clean": r"make clean|clean (?:re)?build|from scratch|cmakecache|fresh (?:build|clone|checkout)"
    r"|(?:delet|remov|wip|nuk|clean|clear)\w* (?:\S+ ){0,2}(?:build|cache)",
    "newer": r"(?:latest|newest|current|recent|newer|nightly) (?:\S+ ){0,2}"
    r"(?:version|release|master|code|build|nightly|preview|stable|sdk)|(?:fixed|resolved) (?:in|on) (?:the )?"
    r"(?:master|main|v?\d)|upgrade to|update to|git pull",
    "older": r"downgrad|older version|previous version",
    "reinstall": r"re-?install|uninstall",
    "memory": r"\bram\b|\bswap\b|of memory|(?:more|enough) memory|-j ?1\b",
    "network": r"firewall|proxy|vpn|internet|network (?:error|issue|problem|connection)",
    "driver": r"drivers?\b",
    "path": r"spaces? in|special characters|non-ascii|shorter path|path (?:is )?too long|path length",
    "harmless": r"harmless|(?:can|safely|just) (?:be )?ignore|benign|just a warning|nothing to worry",
    "permissions": r"permission|as admin|as root",
    "corrupt": r"corrupt",
}
REMEDIES = tuple(f"~{name}" for name in _REMEDIES)
# An empty group names the remedy: one around its words would keep the search from passing over them by their initials.
_REMEDY = re.compile(r"(?<![a-z])(?:" + "|".join(f"(?:{words})(?P<{name}>)" for name, words in _REMEDIES.items()) + ")")


def actions_in(text: str) -> list[str]:
    changes = ("#" + "".join(found) for found in _CHANGE.findall(text))
    text = _ADDRESS.sub(" ", text)
    named = ("".join(found).lower() for found in _NAMED.findall(text))
    text = text.lower()
    remedies = (f"~{found.lastgroup}" for found in _REMEDY.finditer(text))
    actions = dict.fromkeys([*changes, *named, *(name.rstrip(".") for name in _INSTALLED.findall(text)), *remedies])
    return [action for action in actions if action not in _SAYS_NOTHING]


def instruction_terms(text: str) -> list[str]:
    return list(dict.fromkeys(terms_of(_ADDRESS.sub(" ", text))))[:_MOST_TERMS]
