"""Advice for an undefined symbol of a well-known library: what to link with."""

import re
from functools import cache
from pathlib import Path

from msgspec import Struct

from knowledge.fixes import Fix, Reach
from knowledge.notes.packages.missing import Missing
from knowledge.notes.packages.paste import BuildContext

# A shared library that lacks a symbol was built against another version of what it uses, and no flag mends that.
_BUILT_AGAINST_ANOTHER = re.compile(r"\.so[\d.]*: (?:error: )?undefined reference|@@?[A-Z]+_\d")
_MINGW_FLAGS = {
    "-lglfw": "-lglfw3",
    "-lGLEW": "-lglew32",
    "-lGLU": "-lglu32",
    "-lglut": "-lfreeglut",
    "-lGL": "-lopengl32",
}
_FRAMEWORKS = {"-lGL": "OpenGL", "-lGLU": "OpenGL", "-lglut": "GLUT", "-lOpenCL": "OpenCL", "-lopenal": "OpenAL"}


class LinkedLibrary(Struct, frozen=True):
    where: str
    title: str
    flags: str
    symbols: str


def advise_symbol(missing: Missing, message: str, paste: BuildContext) -> Fix | None:
    setup = paste.setup
    symbol = re.sub(r"^_+imp__?(?=[A-Za-z_])", "", missing.name)
    on_windows = setup.system == "windows" or symbol != missing.name or paste.says("mingw")
    if (setup.system == "macos" or setup.toolchain == "msvc") and not symbol.startswith("__"):
        symbol = symbol.removeprefix("_")
    systems = ("any", "windows" if on_windows else "unix")
    library = next((each for each in _libraries() if each.where in systems and re.match(each.symbols, symbol)), None)
    if library is None or (library.where != "unix" and _BUILT_AGAINST_ANOTHER.search(message)):
        return None
    if setup.system == "macos" and library.where == "unix" and library.flags.startswith(("-l", "-p")):
        return None
    if setup.toolchain == "msvc":
        return _for_msvc(library, symbol)
    flags = _MINGW_FLAGS.get(library.flags, library.flags) if on_windows else library.flags
    if setup.system == "macos" and flags in _FRAMEWORKS:
        flags = f"-framework {_FRAMEWORKS[flags]}"
    name = re.split(r"\s+(?=-)", flags)[0].removeprefix("-l")
    built_with = rf"(?:lib{re.escape(name.lower())}[\w.-]*\.(?:a|so|dylib)\b|{re.escape(flags.split()[0].lower())}\b)"
    if flags.startswith("-l") and paste.says(built_with):
        text = (
            f"Put `{flags}` after the files and libraries that use it: the linker reads them in order. If it is there "
            "already, the library that is linked is another version or build than its headers."
        )
        return _advice(library, text, "general" if paste.has_build_system else "likely")
    text = _link_with(flags, f"`{symbol[:60]}` is in {library.title}.", paste)
    if paste.builds_for_another_machine:
        return _advice(library, text, "likely")
    if library.where != "any" and flags.startswith(("-l", "-p")) and flags != "-lstdc++fs":
        return _advice(library, text, "cure")
    if paste.is_built_by_hand and not symbol.startswith(("std::", "boost::system::")):
        return _advice(library, text, "cure")
    # A project's own build already links what it uses, so there the library is as often the wrong version.
    if library.where == "any":
        text = (
            f"Link with `{flags}`, after your own files{_in_cmake(flags, paste)}. If the build does so already, it has "
            f"mixed two versions of {library.title}: keep one, and build again from a clean folder."
        )
    return _advice(library, text, "likely")


def advise_dso(missing: Missing, paste: BuildContext) -> Fix:
    flags = "-pthread" if missing.name == "pthread" else f"-l{missing.name}"
    library = LinkedLibrary("any", f"lib{missing.name}", flags, "")
    return _advice(library, _link_with(flags, "A library that you use directly must be named, too.", paste), "cure")


def _link_with(flags: str, why: str, paste: BuildContext) -> str:
    return f"Link with `{flags}`, at the end of the link command after your own files{_in_cmake(flags, paste)}. {why}"


def _in_cmake(flags: str, paste: BuildContext) -> str:
    return " (in CMake, with `target_link_libraries`)" if paste.says("cmakefiles") and flags.startswith("-") else ""


def _for_msvc(library: LinkedLibrary, symbol: str) -> Fix:
    if library.where == "windows":
        file = f"{library.flags.removeprefix('-l')}.lib"
        text = (
            f"Link with `{file}`, which has `{symbol}`: add it under Linker > Input > Additional Dependencies, "
            f'or write `#pragma comment(lib, "{file}")` in your source.'
        )
        return _advice(library, text, "cure", ("windows",))
    text = (
        f"Add the `.lib` file of {library.title}, which has `{symbol}`, to Linker > Input > Additional Dependencies. "
        "It must be built for the same platform (x64 or x86) as your project."
    )
    return _advice(library, text, "likely", ("windows",))


def _advice(library: LinkedLibrary, text: str, reach: Reach, systems: tuple[str, ...] = ()) -> Fix:
    slug = re.sub(r"[^a-z0-9+]+", "-", library.title.lower().removeprefix("the "))
    title = f"Link with {library.title}"
    return Fix(key=f"id:package/link-{slug}", kind="package", title=title, text=text, reach=reach, systems=systems)


@cache
def _libraries() -> list[LinkedLibrary]:
    lines = Path(__file__).with_name("symbols.txt").read_text("utf-8").splitlines()
    return [LinkedLibrary(*line.split(" | ")) for line in lines if not line.startswith("#")]
