"""The machine that a build runs on, and the machines that a piece of advice is for."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Literal, TypeVar

from msgspec import Struct

from knowledge.errors.patterns import compiled
from knowledge.text.ends import both_ends

System = Literal["linux", "macos", "windows", "bsd"]
Manager = Literal[
    "apt", "dnf", "pacman", "apk", "zypper", "emerge", "nix", "pkg", "brew", "macports", "msys2", "vcpkg", "conda"
]
Toolchain = Literal["gcc", "clang", "msvc", "mingw"]
_Name = TypeVar("_Name", bound=str)

# These run beside a system's own package manager, so they rule no other out.
_PORTABLE_MANAGERS = frozenset({"vcpkg", "conda"})
# A log names its machine in the banners at its start and in the paths around the error at its end.
_CHARS_READ_AT_EACH_END = 8_000


class Setup(Struct, frozen=True):
    """A machine as far as it is known: None stands for unknown."""

    system: System | None = None
    manager: Manager | None = None
    toolchain: Toolchain | None = None

    def updated_by(self, other: "Setup") -> "Setup":
        """This setup with what `other` knows put over it. Another system replaces it whole."""
        if _differ(self.system, other.system):
            return other
        manager = other.manager or (None if other.toolchain == "msvc" and self.manager == "msys2" else self.manager)
        return Setup(other.system or self.system, manager, other.toolchain or self.toolchain)


_LINUX, _MACOS, _WINDOWS, _BSD = Setup("linux"), Setup("macos"), Setup("windows"), Setup("bsd")
_APT, _DNF, _PACMAN = Setup("linux", "apt"), Setup("linux", "dnf"), Setup("linux", "pacman")
_APK, _ZYPPER, _EMERGE = Setup("linux", "apk"), Setup("linux", "zypper"), Setup("linux", "emerge")
_BREW, _MACPORTS = Setup("macos", "brew"), Setup("macos", "macports")
_MSYS2, _MSVC = Setup("windows", "msys2", "mingw"), Setup("windows", toolchain="msvc")

# How much a clue counts. Tools print the machine that they run on, while a name in prose may be a target or
# a machine on which the build works.
_MENTIONED, _STATED, _PRINTED, _DECISIVE = 1, 3, 4, 8

# Each clue is a pattern for lower-cased text. They are parted by spaces, so `\s` stands for a space.
_CLUES: tuple[tuple[Setup, int, str], ...] = (
    (_LINUX, _DECISIVE, r"wsl2?\b /mnt/[cd]/ windows\ssubsystem\sfor\slinux executor\sfailed\srunning"),
    (_LINUX, _DECISIVE, r"process\s\"/bin/sh\s-c command\s'/bin/sh\s-c /home/runner/ host:\s\w+-unknown-linux"),
    (_LINUX, _PRINTED, r"/home/\w /root/ /usr/lib64/ /usr/lib/gcc/ /usr/bin/ld\b /usr/include/c\+\+/\d"),
    (_LINUX, _PRINTED, r"cannot\sopen\sshared\sobject /lib/\w+-linux-gnu /lib64/ glibc(?:xx)?_\d linux-x86_64"),
    (_LINUX, _MENTIONED, r"linux\b libc\.so\.6"),
    (_APT, _STATED, r"apt(?:-get)?\s(?:-y\s)?(?:install|update) /usr/lib/\w+-linux-gnu /dist-packages/ dpkg\b"),
    (_APT, _STATED, r"/usr/lib/gcc/\w+-linux-gnu/ /usr/include/\w+-linux-gnu"),
    (_APT, _MENTIONED, r"ubuntu [kxl]ubuntu debian raspbian linux\smint raspberry\spi pop!?_os kali\b"),
    (_DNF, _STATED, r"dnf\s(?:-y\s)?install yum\s(?:-y\s)?install redhat-linux red\shat\s\d /opt/rh/"),
    (_DNF, _MENTIONED, r"fedora centos rhel red\s?hat rocky\slinux almalinux amazon\slinux"),
    (_PACMAN, _MENTIONED, r"arch\s?linux manjaro endeavouros on\sarch\b makepkg pacman\s-s\w*\s(?!.*mingw)"),
    (_APK, _MENTIONED, r"alpine\b apk\sadd"),
    (_ZYPPER, _MENTIONED, r"opensuse suse\b zypper sles\b"),
    (_EMERGE, _MENTIONED, r"gentoo /var/tmp/portage/"),
    (Setup("linux", "nix"), _MENTIONED, r"nixos /gnu/store/"),
    (_MACOS, _PRINTED, r"/users/(?<!:/users/)(?<!/[a-z]/users/)(?<!\w/users/)\w /applications/\w /library/\w"),
    (_MACOS, _PRINTED, r"dyld\b /var/folders/ /private/var/ xcrun\b xcode-select /volumes/\w zsh:\sbad\scpu"),
    (_MACOS, _MENTIONED, r"mac\s?os os\s?x\b macbook mac\b darwin apple-darwin apple\ssilicon xcode \.dylib"),
    (_MACOS, _MENTIONED, r"zsh:\s"),
    (Setup("macos", toolchain="clang"), _PRINTED, r"apple\s?clang apple\sllvm undefined\ssymbols\sfor\sarchitecture"),
    (Setup("macos", toolchain="clang"), _PRINTED, r"ld:\slibrary\s(?:'\S+'\s)?not\sfound ld:\sframework\s"),
    (_BREW, _STATED, r"/opt/homebrew/ /cellar/ brew\s(?:install|upgrade|update) homebrew"),
    (_MACPORTS, _STATED, r"macports /opt/local/(?:lib|include|bin)"),
    (_WINDOWS, _PRINTED, r"[c-h]:\\\\?\w [c-h]:/(?!/)\w is\snot\srecognized\sas\s winerror dll\sload\sfailed"),
    (_WINDOWS, _PRINTED, r"/cygdrive/ program\sfiles \\site-packages\\ \.dll\s(?:was\snot\sfound|is\smissing)"),
    (_WINDOWS, _MENTIONED, r"windows(?![./a-z_]) win\s?(?:7|8|10|11)\b powershell \.exe\b \.dll\b"),
    (_MSVC, _PRINTED, r"error\s(?:c|lnk|msb)\d{4} lnk[12]\d{3} \.vcxproj cl\.exe link\.exe microsoft\svisual\s"),
    (_MSVC, _MENTIONED, r"visual\sstudio(?!\scode) msvc\b vs\s?20[012]\d\b nmake\b"),
    (_MSYS2, _STATED, r"msys(?:2|64|32) mingw(?:64|32)\s[~/] ucrt64 mingw-w64-(?:x86_64|i686|ucrt)-"),
    (Setup("windows", toolchain="mingw"), _MENTIONED, r"mingw"),
    (Setup("bsd", "pkg"), _STATED, r"freebsd openbsd netbsd dragonfly\s?bsd"),
    (Setup(manager="vcpkg"), _STATED, r"vcpkg"),
    (Setup(manager="conda"), _MENTIONED, r"conda\b anaconda miniconda miniforge mambaforge micromamba \(base\)\s"),
    (Setup(toolchain="gcc"), _STATED, r"collect2 cc1plus identification\sis\sgnu compilation\sterminated"),
    (Setup(toolchain="gcc"), _MENTIONED, r"gcc\b g\+\+"),
    (Setup(toolchain="clang"), _STATED, r"clang(?:\+\+)?(?:-\d+)?:\s identification\sis\sclang errors?\sgenerated\."),
    (Setup(toolchain="clang"), _MENTIONED, r"clang\b"),
)
# What comes just before a system's name when it is the asker's own, and when it is not.
_OWN = re.compile(
    r"(?:\b(?:i'?m|i’m|i am|we are|we're) (?:on|using|running)|\bi (?:use|run)|\b(?:os|system|platform|host)\W{1,5}"
    r"|\b(?:on|my|under|using))\s*(?:an? |the |my )?\Z"
)
_NOT_OWN = re.compile(
    r"(?:\b(?:works?|worked|working|fine|ok|well|successfully|problems?) (?:on|in|under|with)|\bnot (?:on|using)"
    r"|\b(?:compil|build|built)\w* (?:(?:my|the|it|this) )?(?:\w+ )?(?:for|to)"
    r"|\btarget\w*\W*|\bunlike)\s*(?:an? |the |my )?"
    r"(?:(?:linux|windows|mac ?os|ubuntu)(?:, | and | or |/))*\Z"
)
_FAILS = re.compile(r"(?:\bnot|n't|n’t|\bnt|\bfails? to|\bstopped) work|\b(?:a|this|same|have|having) problem")

_ADVICE_CLUES: tuple[tuple[Setup, str], ...] = (
    (_APT, r"apt(?:-get|itude)?\s(?:-\S+\s)*(?:install|remove|purge|build-dep|upgrade) apt-repository dpkg\s-"),
    (_DNF, r"dnf\s(?:-\S+\s)*(?:group\s?)?install yum\s(?:-\S+\s)*(?:group\s?)?install"),
    (_PACMAN, r"pacman\s-[sr](?!.*mingw) yay\s-s"),
    (_MSYS2, r"pacman\s-[sr] msys2"),
    (_APK, r"apk\sadd"),
    (_ZYPPER, r"zypper\s"),
    (_EMERGE, r"emerge\s-"),
    (Setup("bsd", "pkg"), r"pkg\sinstall pkg_add"),
    (_BREW, r"brew\s(?:(?:re|un)?install|(?:un)?link|up(?:grade|date)|--prefix|switch|tap)"),
    (_MACPORTS, r"port\sinstall"),
    (_MACOS, r"xcode-select xcrun\s install_name_tool otool\s dyld_\w+_path xattr\s-"),
    (_LINUX, r"ld_library_path ld_preload ldconfig swapon\b"),
    (_MSVC, r"visual\sstudio(?!\scode) vcvars developer\scommand\sprompt native\stools\scommand"),
    (_MSVC, r"additional\s(?:dependencies|include\sdirectories|library\sdirectories)"),
    (_WINDOWS, r"choco\sinstall winget\sinstall scoop\sinstall setx\s regedit [cd]:\\\w vc_?redist"),
)


def read_setup(text: str) -> Setup:
    """The machine that a log was printed on, or that its writer says they use. Unknown where the signs are even."""
    text = both_ends(text, _CHARS_READ_AT_EACH_END).lower()
    votes = [
        (setup, max(_weigh(weight, text, start) for start in starts))
        for literal, pattern, setup, weight in _log_clues()
        if literal in text and (starts := _word_starts(pattern, text))
    ]
    system = _leader((setup.system, weight) for setup, weight in votes)
    votes = [(setup, weight) for setup, weight in votes if setup.system in (None, system)]
    manager = _leader((s.manager, weight) for s, weight in votes if s.manager not in _PORTABLE_MANAGERS)
    toolchain = _leader((setup.toolchain, weight) for setup, weight in votes)
    if system == "windows" and toolchain == "gcc":
        toolchain = "mingw"
    return Setup(system, manager or _leader((setup.manager, weight) for setup, weight in votes), toolchain)


def setups_for(text: str) -> tuple[Setup, ...]:
    """The setups that the commands in some advice need, any one of which will do. Empty if it is for anyone."""
    text = text.lower()
    found = (setup for literal, pattern, setup in _advice_clues() if literal in text and _word_starts(pattern, text))
    return tuple(dict.fromkeys(found))


def suits(setups: Iterable[Setup], asker: Setup) -> bool:
    """Whether advice for any of `setups` can be followed on the asker's machine, as far as that is known."""
    clashes = [_clash(setup, asker) for setup in setups]
    return not clashes or not all(clashes)


def _clash(needed: Setup, asker: Setup) -> bool:
    if _differ(needed.system, asker.system):
        return True
    if _differ(needed.manager, asker.manager) and not {needed.manager, asker.manager} & _PORTABLE_MANAGERS:
        return True
    return {needed.toolchain, asker.toolchain} == {"msvc", "mingw"}


def _differ(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and one != other


def _weigh(weight: int, text: str, start: int) -> int:
    if weight > _STATED:
        return weight
    before = text[max(0, start - 60) : start]
    if _NOT_OWN.search(before) and not _FAILS.search(before):
        return 0
    return _STATED if _OWN.search(before) else weight


def _leader(votes: Iterable[tuple[_Name | None, int]]) -> _Name | None:
    totals: Counter[_Name] = Counter()
    for name, weight in votes:
        if name and weight:
            totals[name] += weight
    best = totals.most_common(2)
    return best[0][0] if len(best) == 1 or (best and best[0][1] > best[1][1]) else None


def _word_starts(pattern: str, text: str) -> list[int]:
    """Where the first few matches begin that are not the tail of a longer word."""
    starts = []
    for match in compiled(pattern).finditer(text):
        start = match.start()
        if not (start and text[start].isalnum() and text[start - 1].isalnum()):
            starts.append(start)
            if len(starts) == 3:
                break
    return starts


def _with_literal(clue: str) -> tuple[str, str]:
    """A clue with its longest stretch of plain text, which is far quicker to look for than the pattern."""
    plain = re.sub(r"\(\?(?:[^()]|\([^()]*\))*\)|\[[^]]*\]|\\[bdwS]|\{\d+\}", "\0", clue.replace(r"\\", "\1"))
    plain = re.sub(r"\\?.[?*]|(?<!\\)\+", "\0", plain).replace(r"\s", " ").replace("\\", "").replace("\1", "\\")
    return max(plain.split("\0"), key=len), clue.replace(r"\s", " ")


@cache
def _log_clues() -> list[tuple[str, str, Setup, int]]:
    return [(*_with_literal(clue), setup, weight) for setup, weight, clues in _CLUES for clue in clues.split()]


@cache
def _advice_clues() -> list[tuple[str, str, Setup]]:
    return [(*_with_literal(clue), setup) for setup, clues in _ADVICE_CLUES for clue in clues.split()]
