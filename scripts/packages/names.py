"""The names by which a build asks for a file."""

import re
from collections.abc import Iterator

from knowledge.notes.packages.table import Kind

_LIB = r"(?:usr/)?lib/(?:x86_64-linux-gnu/(?:(?:blas|lapack|pulseaudio)/)?)?"
_PYTHON = r"usr/lib/python3/dist-packages/"
_PATHS: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("library", re.compile(rf"{_LIB}lib([^/]+)\.(?:so|a)")),
    ("soname", re.compile(rf"{_LIB}(lib[^/]+\.so(?:\.\d+){{1,3}}|lib[^/]+\d\.so|libn[a-z]+[34]\.so)")),
    ("pkgconfig", re.compile(rf"(?:{_LIB}|usr/share/)pkgconfig/([^/]+)\.pc")),
    ("cmake", re.compile(r"usr/(?:lib|share)/(?:[^/]+/){1,4}([^/]+?)(?:Config|-config)\.cmake")),
    ("command", re.compile(r"(?:usr/)?s?bin/([^/]+)")),
    ("python", re.compile(rf"{_PYTHON}(\w+)(?:/__init__\.py|\.py|\.[\w.-]*so)")),
    ("perl", re.compile(r"usr/(?:share|lib/x86_64-linux-gnu)/perl(?:5(?:/5[\d.]+)?|/5[\d.]+)/([A-Za-z][\w/]+)\.pm")),
    ("r", re.compile(r"usr/lib/R/(?:site-)?library/([^/]+)/DESCRIPTION")),
    ("typelib", re.compile(rf"{_LIB}girepository-1\.0/([^/]+)\.typelib")),
    ("tex", re.compile(r"usr/share/tex(?:live/texmf-dist|mf)/tex/(?:latex|generic)/.*/([^/]+\.(?:sty|cls))")),
)
_HEADER = re.compile(r"usr/include/(?:x86_64-linux-gnu/)?(.+)")
_HEADER_NAME = re.compile(r".+\.(?:h|hh|hpp|hxx|H|cuh)|[A-Za-z]\w+")
_DISTRIBUTION = re.compile(rf"{_PYTHON}([\w.]+?)(?:-\d[^/]*)?\.(?:egg|dist)-info(?:/PKG-INFO|/METADATA)?")
# Debian keeps some libraries' headers in a folder that the compiler is told of with -I.
_INCLUDE_ROOT = re.compile(
    r"(?:qt[56]/Qt\w+(?=/[Qq][\w.]+$)|hdf5/serial|[^/]*\d[^/]*|cairo|harfbuzz|postgresql|mariadb|jsoncpp|opus|libdrm"
    r"|suitesparse|gdal|tirpc|nss|nspr|bullet|hidapi|taglib|webp|uuid|lirc|graphviz|superlu|ImageMagick|poppler)/"
)


def names_of(path: str) -> Iterator[tuple[Kind, str, str]]:
    """Each name's kind and spelling, and for a header the folder that needs -I, if any."""
    if header := _HEADER.fullmatch(path):
        name = header[1]
        if not _HEADER_NAME.fullmatch(name.rpartition("/")[2]) or name.count("/") > 5:
            return
        yield "header", name, ""
        for root in {found[0] for found in (_INCLUDE_ROOT.match(name), re.match(r"qt[56]/", name)) if found}:
            yield "header", name.removeprefix(root), f"/{path.removesuffix(name)}{root}".rstrip("/")
        return
    for kind, pattern in _PATHS:
        if match := pattern.fullmatch(path):
            yield kind, {"cmake": match[1].lower(), "perl": match[1].replace("/", "::")}.get(kind, match[1]), ""


def distribution_of(path: str) -> str | None:
    """The name that pip knows a package by, from its metadata's folder."""
    match = _DISTRIBUTION.fullmatch(path)
    return normalised(match[1]) if match else None


def normalised(distribution: str) -> str:
    return re.sub(r"[-_.]+", "-", distribution).lower()
