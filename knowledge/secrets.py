"""Masks tokens, passwords and keys before a text is shown or stored."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick

MASK = "[redacted]"

_VALUE = r"""(?P<secret>(?<=")[^"\n]{1,4096}(?=")|(?<=')[^'\n]{1,4096}(?=')|[^\s"'`&<>]+)"""
_OPENING = r"""(?:["'“‘]|&quot;)?+"""
_WORD_START = r"(?:(?<![A-Za-z0-9_-])|(?<=[\[\d]m)|(?<=\[K)|(?<=\\n))"  # also after a colour code or a written \n
_KEY_WORDS = ("passw", "passphrase", "_pass", "pwd", "secret", "token", "key", "credential", "_auth")
_KEY = (
    r"(?P<key>pass(?:word|wd|phrase)|_pass|_pwd|(?<=;)pwd|secret|token|credentials?|_auth"
    r"|(?:api|access|secret|private|account|auth|app|license|signing|encryption)[_-]?key)"
)
# What follows "password:" in a prompt, an error or a type annotation.
_NOT_A_SECRET = (
    r"(?i)(?:true|false|yes|no|on|off|none|null|nil|empty|str|string|int|required|optional|invalid|incorrect|wrong"
    r"|error|failed|missing|redacted|\*+|x+|\.+)[.,;:)]?$|[$%{\[(~\\=-]|/[\w./-]*$|[a-z]:[\\/]"
)
_CODE = r"[A-Za-z_][\w.]*(?:[(\[]|::|->)|[A-Za-z_]+(?:\.[A-Za-z_]+)+[,;)]*$"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """On first use, so that importing costs nothing."""
    return re.compile(pattern)


def _always(_: re.Match[str]) -> bool:
    return True


def _looks_random(value: str, shortest: int) -> bool:
    return len(value) >= shortest and any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def _is_random(match: re.Match[str]) -> bool:
    return _looks_random(match["secret"], 16)


def _is_given(match: re.Match[str]) -> bool:
    return not _compiled(_NOT_A_SECRET).match(match["secret"])


def _is_assigned_secret(match: re.Match[str]) -> bool:
    """Tell `TOKEN=abc` from a compiler's `unexpected token: else` and from `token = next(lexer)`."""
    key, sign, value = match["key"], match["sign"], match["secret"]
    quoted = match.string[match.start("secret") - 1] in "\"'“‘"
    if not _is_given(match) or (not quoted and _compiled(_CODE).match(value)):
        return False
    if "pass" in key.lower() or "pwd" in key.lower():
        return quoted or sign == "=" or key.isupper() or _looks_random(value, 4) or _is_setting(match)
    return _looks_random(value, 12) or (sign == "=" and (key.isupper() or len(value) >= 16) and len(value) >= 6)


def _is_setting(match: re.Match[str]) -> bool:
    """The line holds only a key and a word, as in a configuration file."""
    before = match.string[max(0, match.start() - 40) : match.start()].rpartition("\n")[2]
    return " " not in before.strip() and match.string[match.end() : match.end() + 1] in ("", "\r", "\n")


def _is_option_secret(match: re.Match[str]) -> bool:
    """In a sentence, `--password` is followed by an ordinary word."""
    return _is_given(match) and not match["secret"].rstrip(".,;:)").isalpha()


class _Kind(NamedTuple):
    cues: tuple[str, ...]  # lower case; the pattern runs only on lines that hold one
    pattern: str  # its group `secret` is masked
    is_secret: Callable[[re.Match[str]], bool] = _always


def _token(cues: str, pattern: str, is_secret: Callable[[re.Match[str]], bool] = _always) -> _Kind:
    return _Kind(tuple(cues.split()), rf"{_WORD_START}(?P<secret>{pattern})", is_secret)


_KINDS = (
    _token("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"(?:gh[pousr]|github_pat)_\w{20,}"),
    _token("glpat- glrt- gldt-", r"gl(?:pat|rt|dt)-[\w-]{20,}"),
    _token("xox xapp-", r"(?:xox[a-z]|xapp)-\d[\w-]{9,}"),
    _token("akia asia", r"A[KS]IA[A-Z0-9]{16}\b"),
    _token("aiza ya29. gocspx-", r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}"),
    _token("sk- k_live_ k_test_ whsec_", r"(?:sk-|[sr]k_live_|[sr]k_test_|whsec_)[\w-]{20,}", _is_random),
    _token("hf_ npm_", r"(?:hf|npm)_[A-Za-z0-9]{30,}"),
    _token("pypi-ag dckr_pat_ dop_v1_", r"(?:pypi-Ag|dckr_pat_|dop_v1_)[\w-]{24,}"),
    _token("sg.", r"SG\.[\w-]{20,24}\.[\w-]{40,}"),
    _token("eyj", r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*"),
    _Kind(("/services/", "/webhooks/"), r"(?:slack\.com/services|/api/webhooks)/(?P<secret>\w+/[\w/-]{16,})"),
    _Kind(("@",), r"://[^\s/:@\[]{0,256}:(?P<secret>[^\s/]{1,512})@(?=[\w\[])", _is_given),
    _Kind(("@",), r"://(?P<secret>[\w-]{20,512})(?::[^\s/@]{0,64})?@", _is_random),
    _Kind(
        ("authorization",),
        rf"(?i)authorization{_OPENING} ?[:=] ?{_OPENING}(?:basic|bearer|token|bot) (?P<secret>[\w.~+/=-]{{8,}})",
    ),
    _Kind(("bearer ",), r"(?i)bearer (?P<secret>[\w.~+/=-]{16,})", _is_random),
    _Kind(("cookie:",), r"(?i)cookie: (?P<secret>[\w.-]{1,64}=[^\r\n\"']{16,})"),
    _Kind(("sig=", "signature=", "key="), r"(?i)[?&;](?:sig|[\w-]{0,16}signature|key)=(?P<secret>[\w%+/=.-]{16,})"),
    _Kind(("curl ",), rf"\s(?:-u|--user)[ =]{_OPENING}[^\s:]{{1,64}}:(?P<secret>[^\s\"']+)", _is_given),
    _Kind(
        ("sshpass ", "docker login ", "mysql ", "mysqldump "),
        rf"(?:sshpass|docker login|mysql(?:dump)?(?=[^\n]{{0,200}} -p\S))"
        rf"(?: [^\n|;]{{1,200}}?)? -p ?{_OPENING}{_VALUE}",
        _is_given,
    ),
    _Kind((" password ",), r"\blogin \S{1,200} password (?P<secret>\S+)\s*$", _is_option_secret),  # .netrc
    _Kind(("<password>",), r"<password>(?P<secret>[^<\n]{1,512})</", _is_given),
    _Kind(("-login",), rf"--[\w-]{{1,24}}-login[ =]{_OPENING}[^\s:]{{1,64}}:(?P<secret>[^\s\"']+)", _is_given),
    _Kind(
        _KEY_WORDS,
        rf"(?i){_KEY}[\"'”’]?(?P<sign>[ \t]{{0,8}}(?:=>?|:(?!:))[ \t]{{0,8}}+){_OPENING}{_VALUE}",
        _is_assigned_secret,
    ),
    _Kind(
        ("-passw", "–passw", "-token", "–token", "-key", "-secret"),
        rf"(?i)(?:--|–)[a-z-]{{0,24}}?{_KEY} {_OPENING}{_VALUE}",
        _is_option_secret,
    ),
)
_CUES = tuple(dict.fromkeys(cue for kind in _KINDS for cue in kind.cues))
_LONG_TEXT = 1 << 16
# A Discord token has no fixed prefix. Starting at its first dot lets the search skip ahead quickly.
_DISCORD_TAIL = r"\.[\w-]{6}\.[\w-]{27}"
_DISCORD = _token("", r"[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}", _is_random)
_KEY_BLOCK = (
    r"(-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----)"
    r"((?:(?:[\s>]|\\n)*+(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=(?:[\s>]|\\n){0,8}-----END)"
    r"|(?:Proc-Type|DEK-Info|Version|Comment): [^\n]{0,80}))++)"
)


def mask_secrets(text: str) -> str:
    """Replace each secret by `MASK`. The lines stay as many, and masking twice changes nothing more."""
    if "PRIVATE KEY" in text:
        text = _compiled(_KEY_BLOCK).sub(lambda block: block[1] + re.sub(r"[^\s>][^\r\n]*", MASK, block[2]), text)
    if _compiled(_DISCORD_TAIL).search(text):
        text = _mask(_DISCORD, text)
    lowered = text.lower()
    cues = _cues_in(lowered)
    if not cues:
        return text
    lines, lowered_lines = text.split("\n"), lowered.split("\n")
    for kind in _KINDS:
        present = cues.intersection(kind.cues)
        for number in {n for cue in present for n, line in enumerate(lowered_lines) if cue in line}:
            lines[number] = _mask(kind, lines[number])
    return "\n".join(lines)


@cache
def _cue_searcher() -> BytesAhoCorasick:
    return BytesAhoCorasick([cue.encode() for cue in _CUES])


def _cues_in(lowered: str) -> set[str]:
    if len(lowered) > _LONG_TEXT:  # the searcher would list every hit
        return {cue for cue in _CUES if cue in lowered}
    hits = _cue_searcher().find_matches_as_indexes(lowered.encode("utf-8", "replace"), overlapping=True)
    return {_CUES[hit[0]] for hit in hits}


def _mask(kind: _Kind, text: str) -> str:
    def masked(match: re.Match[str]) -> str:
        if not kind.is_secret(match):
            return match[0]
        return text[match.start() : match.start("secret")] + MASK + text[match.end("secret") : match.end()]

    return _compiled(kind.pattern).sub(masked, text)
