"""Chooses the likeliest package for each name, and drops the names that a project could as well have made up."""

import re
import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from knowledge.notes.packages.table import Holder, Kind
from scripts.packages.debian import Package
from scripts.packages.names import distribution_of, names_of, normalised

_WELL_KNOWN = 50  # the uses granted to a package that was chosen by hand
_COMMON_FILE_NAME = 4  # a header that so many source packages have somewhere belongs to none of them
_TOP_OF_PIP = 3_000
_DEVELOPMENT_KINDS = ("header", "library", "pkgconfig", "cmake")


class Preferences(msgspec.Struct):
    """What preferences.toml holds; its comments say what each part is for."""

    ignored_packages: str
    renamed: dict[str, str]
    well_known: str
    ignored: dict[Kind, str]
    chosen: dict[Kind, dict[str, str]]
    pip: dict[str, str]
    pip_by_own_name: str


def load_preferences() -> Preferences:
    return msgspec.convert(tomllib.loads(Path(__file__).with_name("preferences.toml").read_text("utf-8")), Preferences)


class Chooser:
    def __init__(
        self,
        packages: Mapping[str, Package],
        later_packages: Mapping[str, Package],
        pip_ranks: Mapping[str, int],
        preferences: Preferences,
    ) -> None:
        self._packages = packages
        self._later = later_packages
        self._pip_ranks = pip_ranks
        self._preferences = preferences
        self._well_known = set(preferences.well_known.split())
        self._candidates: dict[tuple[Kind, str], list[tuple[str, str]]] = defaultdict(list)
        self._pkgconfig_names: dict[str, list[str]] = defaultdict(list)
        self._distributions: dict[str, set[str]] = defaultdict(set)
        self._sources_with_header: dict[str, set[str]] = defaultdict(set)

    def read(self, files: Iterable[tuple[str, list[str]]]) -> None:
        ignored = re.compile(self._preferences.ignored_packages, re.VERBOSE)
        usable = {name for name in self._packages if not ignored.search(name)}
        for path, holders in files:
            for package in usable.intersection(holders):
                if distribution := distribution_of(path):
                    self._distributions[package].add(distribution)
                for kind, name, folder in names_of(path):
                    self._candidates[kind, name].append((package, folder))
                    if kind == "pkgconfig":
                        self._pkgconfig_names[package].append(name)
                    elif kind == "header":
                        self._sources_with_header[name.rpartition("/")[2]].add(self._packages[package].source)

    def choose(self) -> dict[tuple[Kind, str], Holder]:
        holders = {}
        ignored = {(kind, name) for kind, names in self._preferences.ignored.items() for name in names.split()}
        ignored |= {("python", name) for name in sys.stdlib_module_names}
        for (kind, name), candidates in self._candidates.items():
            package, folder = max(candidates, key=lambda candidate: self._likelihood(kind, name, *candidate))
            holder = self._holder(kind, name, package, folder)
            if (kind, name) not in ignored and self._is_telling(kind, name, holder):
                holders[kind, name] = holder
        for kind, choices in self._preferences.chosen.items():
            for package, names in choices.items():
                for name in names.split():
                    held = [folder for holder, folder in self._candidates[kind, name] if holder == package]
                    holder = self._holder(kind, name, package, min(held, default=""))
                    holders[kind, name] = replace(holder, uses=max(holder.uses, _WELL_KNOWN))
        by_own_name = {name: normalised(name) for name in self._preferences.pip_by_own_name.split()}
        for module, distribution in (by_own_name | self._preferences.pip).items():
            if normalised(distribution) not in self._pip_ranks:
                raise KeyError(f"{distribution} is not among pip's most downloaded packages")
            holder = holders.get(("python", module), Holder("", distribution, 0))
            holders["python", module] = replace(holder, pip=distribution, uses=max(holder.uses, _WELL_KNOWN))
        return holders

    def _likelihood(self, kind: Kind, name: str, package: str, folder: str) -> tuple[bool, int, bool, int, str, str]:
        uses = self._uses(package)
        obvious = package == name if kind == "command" else not folder and uses >= 3
        return (obvious, uses, _stem(name) in package, -len(package), package, folder)

    def _uses(self, package: str) -> int:
        usual = self._usual_name(package)
        return max(self._packages[package].uses, self._packages[usual].uses, _WELL_KNOWN * (usual in self._well_known))

    def _usual_name(self, package: str) -> str:
        """`libboost-dev` for `libboost1.74-dev`: the name that works in every release."""
        for pattern, usual in self._preferences.renamed.items():
            if re.fullmatch(pattern, package):
                return usual
        plain = self._packages.get(re.sub(r"-?\d+(?:\.\d+)*(?=-dev$|$)", "", package))
        return plain.name if plain and package in plain.depends and "oldlibs" not in plain.section else package

    def _holder(self, kind: Kind, name: str, package: str, folder: str) -> Holder:
        held = self._packages[package]
        usual = package if kind == "soname" else self._usual_name(package)
        holder = Holder(usual, held.source, self._uses(package), held.linux_only, folder)
        if kind == "soname":
            return replace(holder, later_name=next((n for n in (f"{package}t64", package) if n in self._later), ""))
        if kind == "python":
            pip = self._distribution(name, package)
            popular = self._pip_ranks.get(pip, _TOP_OF_PIP) < _TOP_OF_PIP
            return replace(holder, pip=pip, uses=max(holder.uses, _WELL_KNOWN * popular))
        if kind in _DEVELOPMENT_KINDS:
            return replace(holder, pkgconfig=name if kind == "pkgconfig" else self._pkgconfig(name, package, folder))
        return holder

    def _pkgconfig(self, name: str, package: str, folder: str) -> str:
        """Of a package's .pc files, the one that is named like the file, its folder or the package."""
        names = sorted(self._pkgconfig_names[package], key=lambda found: (len(found), found))
        for stem in (_stem(name), _stem(folder.rpartition("/")[2]), _stem(package)):
            if alike := [found for found in names if _stem(found) == stem]:
                return alike[0]
        return names[0] if len(names) == 1 else ""

    def _distribution(self, module: str, package: str) -> str:
        known = self._distributions[package] & self._pip_ranks.keys()
        if normalised(module) in known:
            return normalised(module)
        return known.pop() if len(known) == len(self._distributions[package]) == 1 else ""

    def _is_telling(self, kind: Kind, name: str, holder: Holder) -> bool:
        stem = _stem(name)
        named_alike = len(stem) > 1 and any(stem in _letters(n) for n in (holder.package, holder.source, holder.pip))
        if kind == "command":
            return not self._packages[holder.package].essential and holder.uses >= (1 if len(name) > 3 else 4)
        if kind == "python":
            return holder.package.startswith("python3-") and holder.uses >= (0 if holder.pip and named_alike else 3)
        if kind != "header":
            return True
        if "/" in name:
            return named_alike or holder.uses >= (10 if holder.folder else 2)
        if holder.folder:
            root = _stem(holder.folder.rpartition("/")[2])
            return holder.uses >= 3 and (named_alike or name[0] == "Q" or (len(root) > 2 and stem.startswith(root)))
        if len(self._sources_with_header[name]) >= _COMMON_FILE_NAME:
            return holder.uses >= (3 if named_alike else 20)
        return (named_alike or holder.uses >= 2) if "." in name else named_alike and holder.uses >= 3


def _stem(name: str) -> str:
    """`gtk` for `gtk/gtk.h`, `gtk+-3.0` and `libgtk-3-dev`."""
    return _letters(re.sub(r"^lib(?=\w\w)|-dev$|[./].*", "", name))


def _letters(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.lower())
