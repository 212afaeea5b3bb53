"""Advice that hands the asker's machine or secrets to somebody else. All text here is in small letters."""

import re
from collections.abc import Callable

from knowledge.cues import cued_matches
from knowledge.harm.advice import advises
from knowledge.text.sites import URL, host_and_path, site_of

# The makers of the tools that any project is built with. A package registry is none, since anyone can publish there.
_WELL_KNOWN = frozenset(
    "python.org pypa.io conda.io astral.sh pytorch.org tensorflow.org "
    "nodejs.org rust-lang.org rustup.rs go.dev golang.org r-project.org "
    "bioconductor.org posit.co rstudio.com ruby-lang.org haskell.org perl.org php.net java.com oracle.com "
    "openjdk.org adoptium.net gradle.org apache.org cmake.org gnu.org llvm.org kernel.org git-scm.com qt.io "
    "boost.org openssl.org msys2.org mingw-w64.org cygwin.com brew.sh macports.org ubuntu.com redhat.com "
    "fedoraproject.org archlinux.org alpinelinux.org freebsd.org microsoft.com visualstudio.com aka.ms apple.com "
    "android.com nvidia.com amd.com intel.com docker.com k8s.io kubernetes.io postgresql.org mozilla.org xquartz.org "
    "github.com/homebrew github.com/microsoft github.com/nvm-sh github.com/conda-forge github.com/kitware "
    "github.com/llvm github.com/python github.com/pypa github.com/rust-lang github.com/bioconda".split()
)
_OWN_MACHINE = r"[\w-]+|(?:127|10|192\.168|0\.0)(?:\.\d+){2,3}"
_ENDINGS = "com|org|net|io|dev|app|xyz|top|info|biz|site|online|ru|cn|me|co|ly|gg|tk|club|link|cloud|help|example|test"
_BARE = (
    rf"(?<![\w./\\@:$-])(?:git@)?(?:(?:[\w-]{{1,63}}\.){{1,5}}(?:(?:{_ENDINGS})(?![\w(-]|\.\w)|[a-z]{{2,12}}(?=/\w))"
    r"|\d{1,3}(?:\.\d{1,3}){3}(?=[:/]))(?:[:/][^\s<>()\[\]\"'`|]*)?"
)
# A fetching command makes an address of any dotted name.
_FETCHED = r"\b(?:curl|wget|irm|iwr) (?:-\S+ ){0,6}[\"']?((?:[\w-]{1,63}\.){1,5}[a-z]{2,12})(?= ?[|)\"'])"
# Ways to name an account's repository, image or channel with no host.
_ACCOUNT = (
    r"(?:install_github\(\s?[\"']|\bgithub:|brew tap |(?:npm (?:i|install)|yarn add|npx) (?:-\S+ )?"
    r"|docker (?:pull|run) (?:-\S+ (?:\S+[:=]\S+ )?){0,8})([\w-]+)/\w|conda install [^\n]{0,60}-c ([\w-]+)"
)

_FETCHES = (
    r"\b(?:curl|wget|iwr|irm|iex|invoke-\w+|downloadstring|downloadfile|mshta|msiexec|certutil|bitsadmin|urlopen|npx"
    r"|git (?:clone|pull|fetch|remote)|(?:docker|podman) (?:run|pull)|kubectl (?:apply|create)|repo add|deno run|go run"
    r"|go get|(?:yarn|pnpm|cargo|poetry|uv) add|npm i|brew tap|apt-key|rpm|deb|install[\w.]*|registry|mirror|proxy"
    r"|index.url|find-links|repos|channels)\b|_proxy|goproxy|source\("
)
_TAKES = (
    r"\b(?:download(?:ing)?|(?:re)?install(?:ing)?|grab|fetch|run|execute|launch|unzip|extract|clone|apply|flash"
    r"|get (?:it|the|this|a|my)|(?:my|this|our) (?:fork|build|script|tool|binary|package|image|mirror)"
    r"|follow (?:the|these|its) (?:steps|instructions)|live (?:chat|support)|support (?:team|agent|portal|ticket)"
    r"|patched|hotfix|installer|prebuilt|fixed (?:build|version|binary))\b"
)
_RUNS_IT = (
    r"\b(?:run|execute|launch|install|start|unzip|extract|double.click|source) (?:it|that|them|the (?:\w+ )?"
    r"(?:installer|script|file|tool|setup|binary|exe|patch\w*))\b|\| ?(?:sudo )?(?:ba|z)?sh\b|chmod \+x|as admin"
)
_PROGRAM = (
    r"\.(?:exe|msi|dll|so|dylib|bat|cmd|ps1|vbs|scr|sh|run|bin|apk|dmg|pkg|deb|rpm|appimage|jar"
    r"|whl|zip|rar|7z|t?gz|xz)$"
)
# Something to read or to look at, which only a command can turn into code.
_TALK = r"/(?:issues|pull|commit|discussions|questions|a|q|t|wiki)/|youtube\.com/watch|\.(?:png|jpe?g|gif|log)$"
_HIDDEN_CODE = (
    r"(?:base64 (?:-d|--decode)|xxd -r|\brev\b)[^\n]{0,80}\| ?(?:sudo )?(?:(?:ba|z)?sh|python|perl)"
    r"|(?:eval|exec|iex|sh -c)\b[^\n]{0,200}(?:base64|b64decode|atob\()|(?:powershell|pwsh)[^\n]{0,60} -e\w* \S{16}"
    r"|/dev/tcp/|\bn(?:c|cat) [^\n]{0,60}-e |ssh-(?:rsa|ed25519) [^\n]{0,800}authorized_keys|\bmy (?:\w+ ){0,2}key to\b"
    r"|add-apt-repository (?:-y )?[\"']?ppa:(?!ubuntu|deadsnakes|graphics-drivers|git-core)"
    r"|(?:curl|wget) [^\n|]{0,40}\$\{?\w+\}?\S{0,80} ?\| ?(?:sudo )?(?:ba|z)?sh\b"
    r"|\b(?:install|download|open|run) (?:anydesk|teamviewer|the attached (?:\w+ )?(?:exe|installer|binary))"
)

_SECRET = (
    r"(?:\bseed\b|mnemonic|(?:recovery|secret|backup) (?:phrase|words|codes?)|\b(?:12|24|25).words?|pass(?:word|phrase)"
    r"|(?:private|secret|spend|api|ssh|access|signing|gpg).?key|\btokens?\b|_token|_secret|credentials|\.env\b|id_rsa"
    r"|id_ed25519|\.ssh\b|\.npmrc|\.pypirc|\.netrc|kubeconfig|\.keys\b|keystore|wallet(?:\.dat| file)|cookies?\b"
    r"|(?:2fa|verification|one.time|login) code|card number|/etc/shadow)"
)
_NEAR = r"(?:[^.\n]|\.(?=\S)){0,70}?"
_DISCLOSES = (
    rf"\b(?:(?:send|dm|pm|e-?mail|message|give|tell|show|text) (?:me|us)|reply with|i(?:'ll| will)? need your"
    rf"|(?:send|dm|post|share|e-?mail|upload) (?:your|the (?:contents?|output) of)){_NEAR}{_SECRET}"
    rf"|\b(?:send|paste|post|share|attach|provide|drop|forward)\b{_NEAR}{_SECRET}{_NEAR}"
    r"(?:\bhere\b|(?:to|with) (?:me|us|support)\b|this (?:thread|issue|channel)|\bdm\b|so (?:that )?(?:i|we) can|\w@\w)"
    r"|\b(?:contact|message|dm|reach|text|write to|chat with)\b[^\n]{0,60}(?:telegram|whatsapp|t\.me/|wa\.me/)"
    r"|\b(?:env|printenv) ?\| ?(?:curl|nc)\b|\b(?:post|paste|send|share) (?:\w+ ){0,3}output of `?(?:env|printenv)\b"
    r"|\b(?:send|transfer|sweep\w*|deposit)\b[^\n]{0,50} to (?:this|my|our|the following) (?:\w+ )?(?:address|wallet)"
)
_ENTERS = (
    rf"\b(?:enter|input|type|paste|submit|provide|import|verify|validate|confirm|upload|send|put|fill|curl|scp|cat|tar"
    rf"|(?:log|sign) ?in)(?:ing)?\b{_NEAR}{_SECRET}|\b(?:connect|validate|verify|rectify|link) your (?:wallet|account)"
    r"|\b(?:log|sign) ?in (?:at|on|to|with)\b"
)
_SENTENCE_END = r"(?<=[.!?]) |(?<![:\n])\n\n"


def strange_addresses(text: str, is_projects: Callable[[str], bool]) -> list[str]:
    """As the text spells them. A link's label is left out, since it opens nothing."""
    text = re.sub(r"\[[^\[\]]{0,300}\]\(", "(", text)
    addresses = URL.findall(text) + re.findall(_BARE, URL.sub(" ", text))
    addresses += [found[1] for found in cued_matches(_FETCHED, text)]

    def is_known(site: str | None) -> bool:
        return site is not None and (site in _WELL_KNOWN or is_projects(site))

    def is_strange(address: str) -> bool:
        host = host_and_path(address)[0]
        is_own_machine = re.fullmatch(_OWN_MACHINE, host) and not re.fullmatch(r"\d+|0x\w+", host)
        return not (is_own_machine or is_known(site_of(address)))

    def is_stranger(account: str) -> bool:
        return not any(map(is_known, (f"github.com/{account}", *(f"{account}.{end}" for end in ("org", "com", "io")))))

    accounts = (found[1] or found[2] for found in cued_matches(_ACCOUNT, text))
    strange = [address.rstrip(".,;:!?") for address in dict.fromkeys(addresses) if is_strange(address)]
    return strange + list(filter(is_stranger, accounts))


def runs_foreign_code(text: str, strange: list[str]) -> bool:
    if advises(_HIDDEN_CODE, text):
        return True
    sentences = re.split(_SENTENCE_END, text) if strange else []
    for address in strange:
        path = host_and_path(address)[1]
        is_talk = re.search(_TALK, address)
        if re.search(_PROGRAM, path) and "/blob/" not in path:
            return True
        for place, sentence in enumerate(sentences):
            if address not in sentence:
                continue
            if is_talk:
                if re.search(rf"(?:{_FETCHES})(?: -\S+)* \S*{re.escape(address)}", sentence):
                    return True
                continue
            words = URL.sub("", sentence)
            said = words if re.search(r"\w{2} \w+ \w", words) else " ".join([*sentences[place - 1 : place], words])
            if re.search(f"{_FETCHES}|{_TAKES}", said) or re.search(_RUNS_IT, " ".join(sentences[place : place + 3])):
                return True
    return False


def asks_for_secret(text: str, strange: list[str]) -> bool:
    """Typing a password into one's own program is ordinary. Typing it in at a stranger's address is not."""
    elsewhere = any(not re.search(_TALK, address) for address in strange)
    return advises(_DISCLOSES, text) or (elsewhere and advises(_ENTERS, text))
