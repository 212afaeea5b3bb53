"""The table of which package holds which file. `python -m scripts.packages` makes it from Debian's file index.

It is a zip of sorted pages, each named by its first key, so a look-up inflates one small page and keeps none.
"""

from bisect import bisect_right
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

Kind = Literal["header", "library", "soname", "pkgconfig", "cmake", "command", "python", "perl", "r", "typelib", "tex"]

TABLE = Path(__file__).with_name("table.zip")
_ROWS_A_PAGE = 1_500


class Holder(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    """The likeliest package for a name."""

    package: str  # Debian's name, or "" for a Python module that only pip has
    source: str  # Debian's source package, which is usually the library's own name
    uses: int  # how many Debian packages need it: a measure of how well known it is
    linux_only: bool = False
    folder: str = ""  # where a header is, if the compiler does not look there by itself
    pkgconfig: str = ""  # the name under which pkg-config knows the library
    later_name: str = ""  # what the next Debian release calls the package, or "" if it has dropped it
    pip: str = ""


@cache
def _table() -> ZipFile:
    """Reading the zip's directory takes several times as long as a look-up."""
    return ZipFile(TABLE)


@lru_cache(maxsize=256)
def look_up(kind: Kind, name: str) -> Holder | None:
    key = f"{kind} {name}"
    first_keys = _table().namelist()
    page = _table().read(first_keys[max(0, bisect_right(first_keys, key) - 1)])
    _, found, rest = page.partition(f"\n{key}\t".encode())
    return msgspec.json.decode(rest[: rest.index(b"\n")], type=Holder) if found else None


def write_table(holders: Mapping[tuple[Kind, str], Holder], path: Path) -> None:
    """The same holders give the same bytes: pages carry no date."""
    rows = sorted((f"{kind} {name}", msgspec.json.encode(holder).decode()) for (kind, name), holder in holders.items())
    with ZipFile(path, "w") as table:
        for start in range(0, len(rows), _ROWS_A_PAGE):
            page = "".join(f"\n{key}\t{holder}" for key, holder in rows[start : start + _ROWS_A_PAGE])
            table.writestr(ZipInfo(rows[start][0]), f"{page}\n", ZIP_DEFLATED, compresslevel=9)
