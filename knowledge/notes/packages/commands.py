"""Advice for a command that the shell or a build tool cannot find."""

from knowledge.fixes import Fix
from knowledge.notes.packages.installing import WELL_KNOWN, elsewhere, installation, is_portable
from knowledge.notes.packages.missing import Missing
from knowledge.notes.packages.paste import BuildContext
from knowledge.notes.packages.table import look_up

_SPELLINGS = {"cc1plus": "g++", "f951": "gfortran", "Ninja": "ninja", "Unix Makefiles": "make", "CMake": "cmake"}
_SPELLINGS |= {"C": "gcc", "C++": "g++", "CMAKE_C": "gcc", "CMAKE_CXX": "g++", "CMAKE_Fortran": "gfortran"}
_MACROS = {"PKG_CHECK_MODULES": "pkg-config", "AM_GNU_GETTEXT": "msgfmt"}
_MACROS |= dict.fromkeys(("AC_PROG_LIBTOOL", "LT_INIT"), "libtoolize")
_RUSTUP = (
    "Install Rust with rustup (rustup.rs) and open a new terminal. If it is installed, add `~/.cargo/bin` to PATH."
)
# What their makers advise in place of a distribution's package: the tool's name, and the advice.
_FROM_THE_MAKERS = {
    **dict.fromkeys(("cargo", "rustc", "rustup"), ("Rust", _RUSTUP)),
    "nvcc": ("CUDA", "Install the CUDA Toolkit, and add its `bin` folder (`/usr/local/cuda/bin` on Linux) to PATH."),
    "yarn": ("Yarn", "Install Yarn: `npm install -g yarn`."),
    "pnpm": ("pnpm", "Install pnpm: `npm install -g pnpm`."),
    "tsc": ("TypeScript", "Install TypeScript in the project with `npm install -D typescript`, and run `npx tsc`."),
    "conan": ("Conan", "Install Conan: `python -m pip install conan`, in a virtual environment."),
}
_CALLED_OTHERWISE: dict[tuple[str | None, str], str] = {
    ("macos", "python"): "python3",
    ("macos", "pip"): "python3 -m pip",
    ("windows", "python"): "py",
    ("windows", "python3"): "py",
    ("windows", "pip"): "py -m pip",
    ("windows", "pip3"): "py -m pip",
}
_C_TOOLS = ("build-essential", "binutils")


def advise_command(missing: Missing, paste: BuildContext) -> Fix | None:
    name = (_SPELLINGS | _MACROS).get(missing.name, missing.name).removesuffix(".exe")
    if name.startswith(("aclocal-", "automake-")):
        name = "automake"
    if name in _FROM_THE_MAKERS:
        title, text = _FROM_THE_MAKERS[name]
        return Fix(key=f"id:package/{name}", kind="package", title=f"Install {title}", text=text, reach="likely")
    if other := _CALLED_OTHERWISE.get((paste.setup.system, name)):
        text = f"Run `{other}` in place of `{name}`. If that is not found either, install Python."
        return Fix(key="id:package/python3", kind="package", title=f"Run {other}", text=text, reach="likely")
    if name == "sudo":
        text = "Leave out `sudo` if you are root already, as in most containers. Otherwise run the command as root."
        return Fix(key="id:package/sudo", kind="package", title="Run it without sudo", text=text, reach="likely")
    holder = look_up("command", name)
    if holder is None:
        return None
    title = elsewhere(holder).title
    if not paste.may_be_linux and holder.package in _C_TOOLS:
        return _c_tools_elsewhere(name, paste)
    if (
        not paste.may_be_linux
        and not is_portable(holder)
        and (paste.setup.system == "windows" or holder.uses < WELL_KNOWN)
    ):
        return None
    how = installation("command", name, [holder], paste)
    if how is None:
        return None
    then = "" if name == title.lower() else f" It has the `{name}` command."
    if missing.name in _MACROS:
        then = f" It has the macro `{missing.name}`. Then run `autoreconf -fi` again."
    if name == "python":
        then = " Or run `python3` in its place."
    # A tool that version managers install is as often there already, but off this shell's PATH.
    on_path = holder.source not in ("nodejs", "npm", "golang-defaults", "java-common") and name == missing.name
    sure = how.exact and holder.uses >= WELL_KNOWN and (on_path or missing.name in _SPELLINGS)
    return Fix(
        key=f"id:package/{holder.package}",
        kind="package",
        title=f"Install {title}",
        text=f"Install {title}{how.words}.{then}",
        reach=paste.reach_of_installing(holder.package, sure=sure),
        systems=how.systems,
    )


def _c_tools_elsewhere(name: str, paste: BuildContext) -> Fix | None:
    system = paste.setup.system
    if system == "macos":
        text = f"Install Apple's command line tools, which have `{name}`: `xcode-select --install`."
    elif paste.setup.toolchain == "msvc":
        return None
    elif system == "windows" and name in ("make", "gmake"):
        text = "Install make in MSYS2 with `pacman -S make` and run it from that shell. MinGW calls it `mingw32-make`."
    elif system == "windows":
        text = (
            "Install MinGW-w64: in MSYS2, run `pacman -S $MINGW_PACKAGE_PREFIX-gcc`. Then add the `bin` folder that "
            f"holds `{name}.exe` to PATH and open a new terminal."
        )
    else:
        return None
    title = "Install a C and C++ toolchain"
    return Fix(
        key="id:package/build-essential", kind="package", title=title, text=text, reach="likely", systems=(system,)
    )
