"""The platforms, versions, source lines and days that a log names, which signatures and terms leave out."""

import re
from datetime import date

from msgspec import Struct

_PLATFORM_WORDS = {
    "windows": "windows win32 win64 win10 msvc msbuild mingw mingw32 mingw64 msys2 msys64 vcxproj exe dll lnk2019",
    "linux": "linux ubuntu debian fedora centos gentoo archlinux opensuse manjaro apt",
    "macos": "macos osx mac macosx macbook darwin xcode homebrew brew dylib dyld",
    "android": "android ndk apk armeabi",
    "ios": "ios iphone iphoneos",
    "bsd": "freebsd openbsd netbsd dragonflybsd",
    "web": "emscripten wasm emcc emsdk",
    "arm": "arm arm64 armv7 armv7l armv8 aarch64 armhf raspberry raspbian",
}
_PLATFORM_OF = {word: platform for platform, words in _PLATFORM_WORDS.items() for word in words.split()}
_WORD = re.compile(r"[a-z][a-z0-9]+")
_NUMBER = re.compile(r"(\d(?<![\d.]\d)\d?\.\d{1,3})(?:\.\d{1,5}){0,2}(?![\d%]|\.\d| ?(?:[kmg]i?b|ghz|[mc]m|m?s|sec)\b)")
_NAME_BEFORE = re.compile(r"([a-z][a-z+]+?)(?:-src)?(?: version)?(?::? ?v?|[-_=/]v?|==|\.so\.)\Z")
_NOT_A_NAME = frozenset(
    "about and are around at between by for from in is it of on or since than the to until use used using value "
    "version was with float line section step size took time".split()
)
_MAX_VERSIONS = 12
_SOURCE_FILE = r"(?<![\w+-])[\w+-]{1,60}\.(?:[ch](?:pp|xx|c)?|inl|[it]xx|py|rs|go|java|ts|js|cmake|txt)"
_PLACE = re.compile(rf'({_SOURCE_FILE})(?::|\(|", line )(\d{{1,5}})')
_DAY = re.compile(r"(20\d\d)-([01]\d|[A-Z][a-z]{2})-([0-3]\d)")
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_MAX_PLACES = 60


class VersionGap(Struct, frozen=True):
    """The paste and the thread name different versions of one thing."""

    name: str
    asked: str
    thread: str


def platforms_in(text: str) -> tuple[str, ...]:
    return tuple(sorted({_PLATFORM_OF[word] for word in _PLATFORM_OF.keys() & _WORD.findall(text.lower())}))


def versions_in(text: str) -> dict[str, list[str]]:
    """Major and minor versions by the name before them, as in "LLVM 15.0.7" or "tvm-0.8.dev0"."""
    text = text.lower()
    versions: dict[str, list[str]] = {}
    for number in _NUMBER.finditer(text):
        named = _NAME_BEFORE.search(text[max(0, number.start() - 32) : number.start()])
        if named and named[1] not in _NOT_A_NAME and (named[1] in versions or len(versions) < _MAX_VERSIONS):
            known = versions.setdefault(named[1], [])
            if number[1] not in known:
                known.append(number[1])
    return versions


def version_gaps(asked: dict[str, list[str]], thread: dict[str, list[str]]) -> list[VersionGap]:
    return [
        VersionGap(name, versions[0], thread[name][0])
        for name, versions in asked.items()
        if name in thread and set(versions).isdisjoint(thread[name])
    ]


def places_in(text: str) -> list[str]:
    """Source files with a line number, as terms."""
    return list(dict.fromkeys(f"{file.lower()}:{line}" for file, line in _PLACE.findall(text)))[:_MAX_PLACES]


def latest_day_in(text: str) -> date | None:
    """From time stamps and the names of nightly builds."""
    days = []
    for year, month, day in set(_DAY.findall(text)):
        try:
            days.append(date(int(year), int(month) if month.isdigit() else _MONTHS.index(month) + 1, int(day)))
        except ValueError:
            continue
    return max(days, default=None)
