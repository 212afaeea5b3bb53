"""The command that installs a package on the asker's machine."""

import re
from functools import cache
from pathlib import Path

from msgspec import Struct

from knowledge.notes.packages.paste import BuildContext
from knowledge.notes.packages.table import Holder, Kind

WELL_KNOWN = 10  # so many Debian packages need a library that a stranger's build is likely to mean that one


class Elsewhere(Struct, frozen=True):
    """A library's own name, and its names outside Debian. Empty where none has been checked."""

    title: str
    brew: str = ""
    vcpkg: str = ""
    msys2: str = ""
    pacman: str = ""
    conda: str = ""


class Installation(Struct, frozen=True):
    words: str  # follows "Install X": ": `sudo apt install x`"
    exact: bool  # whether it is a command that installs it, not a way to search for one
    systems: tuple[str, ...] = ()


def elsewhere(holder: Holder) -> Elsewhere:
    if holder.package == "libomp-dev":
        return Elsewhere("OpenMP", brew="libomp")
    return _names_elsewhere().get(holder.source) or Elsewhere(_title(holder))


def installation(kind: Kind, name: str, holders: list[Holder], paste: BuildContext) -> Installation | None:
    """How to install the first holder, and with apt the others too. None where this system does not have it."""
    holder, setup = holders[0], paste.setup
    names = elsewhere(holder)
    if names.conda and kind != "command" and paste.says(r"-conda(?:_cos\d)?-linux-gnu"):
        return Installation(f": `conda install -c conda-forge {names.conda}`", True)
    if paste.may_be_linux:
        return _on_linux(kind, name, holders, paste)
    if holder.source in ("libglvnd", "mesa") and setup.system != "bsd":  # OpenGL comes with macOS and Windows
        return None
    if holder.linux_only and not (names.brew or names.vcpkg):
        return None
    if setup.system == "macos":
        if names.brew and setup.manager != "macports":
            return Installation(f": `brew install {names.brew}`", True, ("macos",))
        search = "port search" if setup.manager == "macports" else "brew search"
        return Installation(f" (`{search} {_search_word(holder)}` finds the package)", False, ("macos",))
    if setup.system == "windows":
        return _on_windows(kind, name, holder, paste)
    return Installation(f" (`pkg search {_search_word(holder)}` finds the package)", False, ("bsd",))


def _on_linux(kind: Kind, name: str, holders: list[Holder], paste: BuildContext) -> Installation:
    holder, manager, linux = holders[0], paste.setup.manager, ("linux",)
    names = elsewhere(holder)
    if manager in ("dnf", "zypper") and (capability := _rpm_capability(kind, name, holder)):
        return Installation(f": `sudo {manager} install {capability}`", True, linux)
    if manager == "apk" and (capability := _apk_capability(kind, name, holder)):
        return Installation(f": `apk add {capability}`", True, linux)
    if manager == "pacman":
        if names.pacman:
            return Installation(f": `sudo pacman -S {names.pacman}`", True, linux)
        return Installation(f" (`sudo pacman -Fy {_file(kind, name, holder)}` names the package)", False, linux)
    if manager not in (None, "apt", "conda", "vcpkg"):
        return Installation(" from your distribution's packages", False, linux)
    command = f"`sudo apt install {' '.join(dict.fromkeys(each.package for each in holders))}`"
    if manager == "apt":
        return Installation(f": {command}", True, linux)
    others = f", `brew install {names.brew}` on macOS" if names.brew and paste.setup.system is None else ""
    if kind == "soname":
        others = ""
    return Installation(f": {command} on Debian or Ubuntu{others}", True, linux if paste.setup.system else ())


def _on_windows(kind: Kind, name: str, holder: Holder, paste: BuildContext) -> Installation | None:
    names, windows = elsewhere(holder), ("windows",)
    if re.match(r"libx(?!ml|slt)|xcb|xorg|ncurses|libice|libsm", holder.source):
        return None
    if paste.setup.manager == "msys2" or (names.msys2 and paste.setup.toolchain == "mingw" and kind != "command"):
        if names.msys2:
            return Installation(f" in MSYS2: `pacman -S $MINGW_PACKAGE_PREFIX-{names.msys2}`", True, windows)
        return Installation(f" (in MSYS2, `pacman -Fy {_file(kind, name, holder)}` names the package)", False, windows)
    if kind == "command":
        return Installation(", add its folder to PATH and open a new terminal", False, windows)
    if names.vcpkg:
        return Installation(f": `vcpkg install {names.vcpkg}`", True, windows)
    return Installation(f" (`vcpkg search {_search_word(holder)}` finds the port)", False, windows)


def _rpm_capability(kind: Kind, name: str, holder: Holder) -> str | None:
    if holder.package == "python3-dev":
        return "python3-devel"
    if holder.pkgconfig:
        return f"'pkgconfig({holder.pkgconfig})'"
    return {
        "header": f"'/usr/include/{name}'" if not holder.folder and "." in name else None,
        "library": f"'/usr/lib64/lib{name}.so'",
        "soname": f"'{name}()(64bit)'",
        "command": f"/usr/bin/{name}",
        "perl": f"'perl({name})'",
        "tex": f"'tex({name})'",
    }.get(kind)


def _apk_capability(kind: Kind, name: str, holder: Holder) -> str | None:
    if holder.pkgconfig:
        return f"pc:{holder.pkgconfig}"
    return {"soname": f"so:{name}", "command": f"cmd:{name}"}.get(kind)


def _file(kind: Kind, name: str, holder: Holder) -> str:
    if kind in ("pkgconfig", "cmake") and holder.pkgconfig:
        return f"{holder.pkgconfig}.pc"
    files = {"library": f"lib{name}.so", "cmake": f"{name}Config.cmake", "perl": f"{name.rpartition(':')[2]}.pm"}
    return files.get(kind, name.rpartition("/")[2])


def _title(holder: Holder) -> str:
    """Most source packages bear the library's name, but some hold many things: `uuid.h` comes from util-linux."""
    if holder.source.removeprefix("lib") in holder.package:
        return holder.source
    return re.sub(r"^default-|[\d.-]*(?:-dev)?$", "", holder.package)


def _search_word(holder: Holder) -> str:
    return re.sub(r"^lib(?=\w{3})|[\d.-]+$", "", _title(holder))


@cache
def _names_elsewhere() -> dict[str, Elsewhere]:
    lines = Path(__file__).with_name("elsewhere.txt").read_text("utf-8").splitlines()
    rows = (line.split("|") for line in lines if not line.startswith("#"))
    return {source: Elsewhere(*names) for source, *names in rows}


def is_portable(holder: Holder) -> bool:
    return not holder.linux_only and holder.source in _names_elsewhere()
