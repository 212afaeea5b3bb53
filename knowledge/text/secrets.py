"""Masks what is private before a text is shown or stored.

`mask_secrets` is for pastes and chat, and errs towards hiding. `mask_keys` is for text that is published already,
where a wrong mask would break a fix and a right one hides little.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

MASK = "[redacted]"
ANY_USER = "user"  # in place of a home folder's name, so that the path still reads as one

# Unquoted, a value ends at a space, a closing quote or tag, or a URL's next parameter.
_UNQUOTED = r"""(?![<>"'`])(?:[^\s"'`&<>]|&(?![\w.-]{1,64}=|\w{2,6};|&?\s|&?$)|["'`<>](?=[^\W_]|[!#$%*@^]))++"""
_VALUE = rf"""(?P<secret>(?<=")[^"\n]{{1,4096}}(?=")|(?<=')[^'\n]{{1,4096}}(?=')|{_UNQUOTED})"""
_OPENING = r"""(?:\\?["'“‘]|&quot;)?+"""
# Between an option and its value: on a command line, or in a list as Python, JSON and CMake print it.
_GAP = rf"""(?:(?:\\?["'”’])?(?:, ?| +)|=){_OPENING}"""
_ARGUMENT_START = r"""(?<=[\s"'“‘])"""
_WORD_START = r"(?:(?<![A-Za-z0-9_-])|(?<=[\[\d]m)|(?<=\[K)|(?<=\\n))"  # also after a colour code or a written \n
_KEY_WORDS = (
    "pass",
    "pwd",
    "secret",
    "token",
    "key",
    "credential",
    "_auth",
    'auth"',
    "auth'",
    "auth\\",
    "_pw",
    "_pat",
)
_KEY = (
    r"(?P<key>pass(?:word|wd|phrase)|(?<!disabled)(?<!required)[_.]pass|_pwd?|_pat|(?<=;)pwd|secret|token"
    r"""|credentials?|_auth|(?<=["'])(?:pass|auth)(?=\\?["'])|(?<![\w -])pass(?= ?=)"""
    r"|(?:api|access|secret|private|account|auth|app|license|signing|encryption|master|subscription|spend|view)"
    r"[_-]?key"
    r"|(?<!public)(?<!cache)(?<!pub)(?<!gpg)(?<!pgp)(?-i:_KEY)|secret_key_base)"
)
# What follows "password:" in a prompt, an error or a type annotation.
_NOT_A_SECRET = (
    r"(?i)(?:true|false|yes|no|on|off|none|null|nil|empty|str|string|int|required|optional|invalid|incorrect|wrong"
    r"|error|failed|missing|redacted|\*+|x+|\.+)[.,;:)]?$|[a-z]:[\\/]"
    r"|(?!(?-i:(?=(?:[^A-Z]*[A-Z]){8}))[a-z\d+/]{40}$)~?/[\w./-]*$"  # a path, unless it has the shape of an AWS secret
    r"|(?:changeit|changeme|root|admin|guest|postgres|password)[`.,;:)]*$"  # defaults that manuals print
    r"|\[redacted\]|\$[{(]|(?-i:\$(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*\d?|env:\w+|\d)(?:\W*$|[/.]))"
    r"|(?-i:%(?:[A-Z_\d]+|[a-z_]+)%)|%[s(]|\{[{}]"
    r"|[\[{(<][\w .-]*[\]})>]?[.,;:)]*$|--?[a-z][a-z-]*(?:=|$)|\W+$|\\[nrt]|(?:env|file|fd):|stdin$"
)
_OPTION_TALK = r"(?i)and|or|is|in|to|with|instead|option|flag|argument|parameter|(?:my|your)?(?:password|token|secret)"
_NOT_A_PERSON = (
    r"(?i)(?:git|hg|svn|root|user|ubuntu|pi|security|support|info|help|contact|admin|sales|bugs?|bug-\w+|dev|devel"
    r"|\S+-(?:users?|dev|devel|announce|discuss|subscribe|request|bugs)|no-?reply|notifications|class)@.*"
    r"|.*@(?:lists?\..*"
    r"|googlegroups\.com"
    r"|(?:openssh|libssh)\.\w+|v?\d+[.x].*|.*\.(?:png|jpe?g|gif|svg|js|json|ts|py|cpp|cc|hpp|cxx|obj|txt|log|lib|dll|so"
    r"|service|socket|local|localdomain|lan|internal|tgz|gz|zip|patch))"
)
_LOGS_IN = r"\b(?:ssh|scp|sftp|rsync|mosh|ssh-copy-id|install|add|npx|uvx)\b[^,.;]*$|\bssh -\S+ \S+ $|://\S*$"
_HOME = (
    r"(?:(?:/home|/Users|/run/media)/(?P<posix>[^\W\d][\w.@-]{0,63}+)(?<!\.)"
    r"|\\(?i:Users|home|Documents and Settings)[\\/]{1,4}"
    r"(?P<windows>[^\W_][\w.@~'-]{0,63}+(?: [\w.'-]{1,32}+){1,3}(?=\\)|[^\W_][\w.@~-]{0,63}+))"
    r"(?P<surname>(?: [A-Z][\w-]{1,32}+){1,2}(?=/))?"
)
# In a web address or a project's own tree, "home" is a folder like any other.
_NOT_A_ROOT = r"https?://[^\s\"'()<>]*$|\b(?:src|app|pages|views|components|controllers|api|lib)$"
# Accounts that are the same on every such machine, and may be part of a fix.
_SHARED_HOMES = frozenset(
    "user username you runner runneradmin travis vsts circleci jenkins appveyor linuxbrew conda jovyan vscode node"
    " ubuntu vagrant pi shared public default".split()
)
# The far side of a mount is the container's own account.
_MOUNT = r"(?:(?:-v|--volume)[ =]|(?m:^) *- )[\"']?(?P<near>[^\s:]+):$"
_LOGIN = rf"""(?:--[\w-]{{1,24}}-login{_GAP}|\w-login(?: ?= ?|["']: ?){_OPENING})"""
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
    if key.lower().endswith("pass") and _compiled(r"""[\[{(]["']""").match(value):
        return False  # a compiler's passes
    if key.lower() == "auth":
        return len(value) >= 12 and bool(_compiled(r"(?=.+[A-Z\d])[A-Za-z\d+/]+=*").fullmatch(value))
    if key == "_KEY" or key.lower() == "_pat":
        return _looks_random(value, 16) and not _compiled(r"[0-9a-f]{40}|.*\.[a-z]{2,4}").fullmatch(value)
    if "pass" in key.lower() or "pw" in key.lower():
        return quoted or sign == "=" or key.isupper() or _looks_random(value, 4) or _is_setting(match)
    return _looks_random(value, 12) or (sign == "=" and (key.isupper() or len(value) >= 16) and len(value) >= 6)


def _is_setting(match: re.Match[str]) -> bool:
    """The line holds only a key and a word, as in a configuration file."""
    before = match.string[max(0, match.start() - 40) : match.start()].rpartition("\n")[2]
    return " " not in before.strip() and match.string[match.end() : match.end() + 1] in ("", "\r", "\n")


def _is_option_secret(match: re.Match[str]) -> bool:
    """In a sentence, `--password` is followed by an ordinary word."""
    word = match["secret"].rstrip(".,;:)")
    if not word.isalpha():
        return _is_given(match)
    before, after = (
        match.string[max(0, match.start() - 80) : match.start()],
        match.string[match.end() : match.end() + 3],
    )
    in_a_command = len(word) > 13 or re.match(r"['\"]| -\S", after) or _compiled(r" --?\w+ \S+ $").search(before)
    return bool(in_a_command) and _is_given(match) and not _compiled(_OPTION_TALK).fullmatch(word)


def _is_url_password(match: re.Match[str]) -> bool:
    """A port may be followed by a path that holds an at sign."""
    return _is_given(match) and not _compiled(r"\d+[/?#]|.*://").match(match["secret"])


def _is_login(match: re.Match[str]) -> bool:
    """To a container, `--user` names a user and a group."""
    tools = _compiled(r"docker|podman|curl|wget|http").findall(match.string, max(0, match.start() - 300), match.start())
    return _is_given(match) and tools[-1:] not in (["docker"], ["podman"])


def _is_personal_address(match: re.Match[str]) -> bool:
    """Not a login, a package's version or a file's name, which a command needs, nor a project's own mailbox."""
    before = match.string[max(0, match.start() - 120) : match.start()]
    return not (_compiled(_NOT_A_PERSON).fullmatch(match["secret"]) or _compiled(_LOGS_IN).search(before))


class _Kind(NamedTuple):
    cues: tuple[str, ...]  # lower case; the pattern runs only on lines that hold one
    pattern: str  # its group `secret` is masked
    is_secret: Callable[[re.Match[str]], bool] = _always
    in_published: Literal["always", "if random", "never"] = "if random"


def _token(cues: str, pattern: str, is_secret: Callable[[re.Match[str]], bool] = _always) -> _Kind:
    return _Kind(tuple(cues.split()), rf"{_WORD_START}(?P<secret>{pattern})", is_secret, in_published="always")


def _option(tools: str, flags: str, gap: str = _GAP) -> _Kind:
    """A short option that takes a password in these tools, and something else in others."""
    command = rf"(?<![A-Za-z])(?i:{tools})(?:dump|admin|sh|restore|_[ps]ub|a|\.exe)?(?=[\s\"'])"
    pattern = rf"{command}[^\n|;&]{{0,300}}?{_ARGUMENT_START}(?:{flags}){gap}{_VALUE}"
    return _Kind(tuple(tools.split("|")), pattern, _is_given)


_KINDS = (
    _token("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"(?:gh[pousr]|github_pat)_\w{20,}"),
    _token("glpat- glrt- gldt-", r"gl(?:pat|rt|dt)-[\w-]{20,}"),
    _token("xox xapp-", r"(?:xox[a-z]|xapp)-\d[\w-]{9,}"),
    _token("akia asia", r"A[KS]IA[A-Z0-9]{16}\b"),
    _token("aiza ya29. gocspx-", r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}"),
    _token("sk- k_live_ k_test_ whsec_", r"(?:sk-|[sr]k_live_|[sr]k_test_|whsec_)[\w-]{20,}", _is_random),
    _token("hf_ npm_", r"(?:hf|npm)_[A-Za-z0-9]{30,}"),
    _token("pypi-ag dckr_pat_ dop_v1_", r"(?:pypi-Ag|dckr_pat_|dop_v1_)[\w-]{24,}"),
    _token(
        "shpat_ shpss_ glsa_ sntrys_ lin_api_ rubygems_ hvs. akcp atatt",
        r"(?:shp(?:at|ss)_|glsa_|sntrys_|lin_api_|rubygems_|hvs\.|AKCp|ATATT)[\w=-]{24,}",
        _is_random,
    ),
    _token("sg.", r"SG\.[\w-]{20,24}\.[\w-]{40,}"),
    _token("eyj", r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*"),
    _Kind(("/services/", "/webhooks/"), r"(?:slack\.com/services|/api/webhooks)/(?P<secret>\w+/[\w/-]{16,})"),
    _Kind(("@",), r"://[^\s/:\[]{0,256}:(?P<secret>[^\s/]{1,512}|[^\s@]{1,512})@(?=[\w\[])", _is_url_password),
    _Kind(("/t/",), r"/t/(?P<secret>[a-z]{2}-[0-9a-f-]{32,36}|[A-Za-z0-9_]{24,})/", _is_random),  # conda's channels
    _Kind(("/bot",), r"/bot(?P<secret>\d{6,12}:[\w-]{30,})"),
    _Kind(
        ("token/", "tokens/", "key/", "secret/", "hooks/", "/auth/", "/private/", "cloudsmith.io/", "infura.io/"),
        r"(?:/(?:\w{0,8}[_-]?(?:tokens?|key|secret)|(?:web)?hooks|auth|private)|cloudsmith\.io|infura\.io/v3)/"
        r"(?![0-9a-f]{40}\b)(?P<secret>[A-Za-z0-9_-]{0,12}?[A-Za-z0-9]{16}[\w-]*+)(?![.\w])",
        _is_random,
    ),
    _Kind(("@",), r"://(?P<secret>[\w-]{20,100})(?::[^\s/@]{0,64})?@", _is_random),
    _Kind(
        ("authorization",),
        rf"(?i)authorization{_OPENING} ?[:=] ?{_OPENING}(?:basic|bearer|token|bot) (?P<secret>[\w.~+/=-]{{8,}})",
    ),
    _Kind(("bearer ",), r"(?i)bearer (?P<secret>[\w.~+/=-]{16,})", _is_random),
    _Kind(("cookie:",), r"(?i)cookie: (?P<secret>[\w.-]{1,64}=[^\r\n\"']{16,})"),
    _Kind(("sig=", "signature="), r"(?i)[?&;](?:sig|[\w-]{0,16}signature)=(?P<secret>[\w%+/=.-]{16,})"),
    _Kind(("key=",), r"(?i)[?&;]key=(?P<secret>[\w%+/=.-]{16,})", in_published="never"),  # shared links have one
    _Kind(
        ("curl", "-user", "-auth"),
        rf"{_ARGUMENT_START}(?:-[uU]|--(?:proxy-)?user|--auth){_GAP}(?!\d+:)[^\s:$]{{1,64}}:(?P<secret>[^\s\"']+)",
        _is_login,
    ),
    _option("mysql|mariadb|7z|unrar", r"-p(?!(?:threads?|edantic|ipe|ie|g)\b)", gap=_OPENING),
    _option("sshpass|login|twine|mongo|unlock-keychain|create-keychain|altool", r"-p(?![a-z]+\b)", f"(?:{_GAP})?"),
    _option("sqlcmd|bcp|mosquitto|ipmitool|unzip|zip|security", "-P"),
    _option("redis-cli|valkey-cli", "-a|--pass"),
    _option("ldapsearch|ldapadd|ldapmodify|ldapwhoami", "-w"),
    _option("signtool", "[/-][pP]"),
    _option("nuget|set-key-partition-list", "-k|-ApiKey|-Password"),
    _Kind(("pass:",), rf"-pass(?:in|out|word)?{_GAP}pass:{_VALUE}", _is_given),
    _Kind(("storepass", "keypass"), rf"-\w{{0,4}}(?:store|key)pass{_GAP}{_VALUE}", _is_given),
    _Kind(
        (" set ", "'set'", '"set"', "setx ", " config "),
        rf"(?i)\b(?:set|setx|config){_GAP}(?:--\w+ )?\S{{0,80}}?{_KEY}(?:\.\w+)?{_GAP}{_VALUE}",
        lambda match: _is_given(match) and _looks_random(match["secret"], 8),
    ),
    _Kind(
        ("identified by", "password '"),
        r"(?i)(?:(?:^\s*|(?:\b(?:user|grant|to) |@).{1,100}?)identified by|(?:with|encrypted) password)"
        r" '(?P<secret>[^'\n]{1,512})'",
        _is_given,
    ),
    _Kind((" password ",), r"\blogin \S{1,200} password (?P<secret>\S+)\s*$", _is_option_secret),  # .netrc
    _Kind(("<password>",), r"<password>(?P<secret>[^<\n]{1,512})</", _is_given),
    _Kind(("-login",), rf"{_LOGIN}[^\s:]{{1,64}}:(?!//)(?P<secret>[^\s\"']+)", _is_given),
    _Kind(
        _KEY_WORDS,
        rf"(?i){_KEY}(?:\\?[\"'”’])?(?P<sign>[ \t]{{0,8}}(?:=>?|:(?!:))[ \t]{{0,8}}+){_OPENING}{_VALUE}",
        _is_assigned_secret,
    ),
    _Kind(
        ("-passw", "–passw", "-token", "–token", "-key", "-secret", "-pass", "-apikey", "-pw"),
        rf"(?i)(?:(?:--|–|{_ARGUMENT_START}-)[a-z-]{{0,24}}?{_KEY}|--(?:pass|pwd?)){_GAP}(?<!=)(?!pass:){_VALUE}",
        _is_option_secret,
    ),
    _Kind(("--pass=", "--pw"), rf"--(?:pass|pwd?)={_OPENING}{_VALUE}", _is_given),
)
_ADDRESS = _Kind(
    ("@",),
    r"(?<![\w.+%/\\@?$-])(?P<secret>\w[\w.+%-]{0,63}+@(?:[A-Za-z0-9-]{1,63}+\.){1,6}[A-Za-z]{2,12})(?![\w@(-]"
    r"|\.\w|[:/]\S)",
    _is_personal_address,
)
_CUES = tuple(dict.fromkeys(cue for kind in _KINDS for cue in kind.cues))
_KINDS_BY_CUE = tuple(tuple(place for place, kind in enumerate(_KINDS) if cue in kind.cues) for cue in _CUES)
_STRETCH, _LONGEST_CUE = 1 << 16, max(map(len, _CUES))
# Twelve letters and digits in a row, with both among them. Every key has such a run, and few words do.
_RUN = r"(?<![A-Za-z0-9])(?=[A-Za-z0-9]{12})(?:[A-Za-z]++[0-9]|[0-9]++[A-Za-z])"
_SHORTEST_KEY = 20
_PLAIN_VALUE = r"""[\w.,@+=!%*:\[\]{}"'-]{1,200}`?"""
# A Discord token has no fixed prefix. Starting at its first dot lets the search skip ahead quickly.
_DISCORD_TAIL = r"\.[\w-]{6}\.[\w-]{27}"
_DISCORD = _token("", r"[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}", _is_random)
_KEY_BLOCK = (
    r"(-----BEGIN [A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----)"
    r"((?:(?:[\s>]|\\n)*+(?:[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=(?:[\s>]|\\n){0,8}-----END)"
    r"|(?:Proc-Type|DEK-Info|Version|Comment): [^\n]{0,80}))++)"
)


def mask_secrets(text: str) -> str:
    """Hide all that is private. The lines stay as many, and masking twice changes nothing more."""
    text = mask_credentials(text)
    if "@" in text:
        text = "\n".join(_mask(_ADDRESS, line) if "@" in line else line for line in text.split("\n"))
    return _without_homes(text)


def is_unmasked(masked: str, text: str) -> bool:
    """Whether `text` is `masked` with its masks filled in, by plain values that can start no command or address."""
    old, new = (re.split(r"(\s+)", _without_homes(either)) for either in (masked, text))

    def fills(word: str, other: str) -> bool:
        parts = word.split(MASK)
        return 1 < len(parts) <= 3 and bool(re.fullmatch(_PLAIN_VALUE.join(map(re.escape, parts)), other))

    return len(old) == len(new) and all(a == b or fills(a, b) for a, b in zip(old, new, strict=True))


def _without_homes(text: str) -> str:
    return _compiled(_HOME).sub(_without_name, text) if "/" in text or "\\" in text else text


def _without_name(home: re.Match[str]) -> str:
    group = "posix" if home["posix"] else "windows"
    word = home.string[max(0, home.start() - 200) : home.start()]
    if home[group].lower() in _SHARED_HOMES or _compiled(_NOT_A_ROOT).search(word[word.rfind(" ") + 1 :]):
        return home[0]
    if word.endswith(":") and (mount := _compiled(_MOUNT).search(word)) and home[group] not in mount["near"]:
        return home[0]
    return home.string[home.start() : home.start(group)] + ANY_USER


def mask_credentials(text: str) -> str:
    """Replace each token, password and key by `MASK`."""
    return _without_credentials(text, only_keys=False)


def mask_keys(text: str) -> str:
    """Replace only what is a key beyond doubt: a known kind of token, or a long random value given as a secret."""
    return _without_credentials(text, only_keys=True)


def _without_credentials(text: str, *, only_keys: bool) -> str:
    if "PRIVATE KEY" in text:
        text = _compiled(_KEY_BLOCK).sub(lambda block: block[1] + re.sub(r"[^\s>][^\r\n]*", MASK, block[2]), text)
    if _compiled(_DISCORD_TAIL).search(text):
        text = _mask(_DISCORD, text)
    if not (cued := _cued_lines(text)):
        return text
    lines = text.split("\n")
    for number, places in cued.items():
        is_random = only_keys and _compiled(_RUN).search(lines[number])
        for kind in (_KINDS[place] for place in sorted(places)):
            if not only_keys or kind.in_published == "always":
                lines[number] = _mask(kind, lines[number])
            elif is_random and kind.in_published == "if random":
                lines[number] = _mask(kind, lines[number], only_keys=True)
    return "\n".join(lines)


@cache
def _cue_searcher() -> BytesAhoCorasick:
    return BytesAhoCorasick([cue.encode() for cue in _CUES], implementation=Implementation.DFA)


def _cued_lines(text: str) -> dict[int, set[int]]:
    """For each line that holds a cue, the places in `_KINDS` of those that it calls for."""
    lowered = text.encode("utf-8", "replace").lower()
    cued: dict[int, set[int]] = {}
    number = counted = 0
    for start in range(0, len(lowered), _STRETCH):  # The searcher lists every hit at once.
        stretch = lowered[start : start + _STRETCH + _LONGEST_CUE]
        for cue, _, end in _cue_searcher().find_matches_as_indexes(stretch, overlapping=True):
            if start + end >= counted:
                number += lowered.count(b"\n", counted, start + end)
                counted = start + end
                cued.setdefault(number, set()).update(_KINDS_BY_CUE[cue])
    return cued


def _is_key(value: str) -> bool:
    return len(value) >= _SHORTEST_KEY and " " not in value and bool(_compiled(_RUN).search(value))


def _mask(kind: _Kind, text: str, *, only_keys: bool = False) -> str:
    def masked(match: re.Match[str]) -> str:
        if (only_keys and not _is_key(match["secret"])) or not kind.is_secret(match):
            return match[0]
        return text[match.start() : match.start("secret")] + MASK + text[match.end("secret") : match.end()]

    return _compiled(kind.pattern).sub(masked, text)
