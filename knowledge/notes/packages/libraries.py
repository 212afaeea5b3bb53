"""Advice for a C or C++ library that the compiler, the linker, the loader or a build script cannot find."""

import re
from collections.abc import Iterator

from knowledge.fixes import Fix, Reach
from knowledge.notes.packages.installing import WELL_KNOWN, elsewhere, installation, is_portable
from knowledge.notes.packages.missing import Missing
from knowledge.notes.packages.paste import BuildContext
from knowledge.notes.packages.table import Holder, Kind, look_up

# Projects mostly carry these in their own tree, so a missing one is a missing submodule or include folder.
_USUALLY_BUNDLED = re.compile(r"dmlc|dlpack|imgui|stb|glad|cutlass|tvm|xnnpack|cpuinfo|pthreadpool|onnx|lodepng")
_OFTEN_BUNDLED = re.compile(r"googletest|catch2|doctest|rapidjson|pybind11|miniupnpc|benchmark|abseil|cereal")
_BUNDLED_FOLDER = r"(?:3rd_?party|third[_-]?party|external|extern|vendor|deps|contrib|submodules|subprojects)[/\\]"
_FROM_NVIDIA = {
    "cuda": "NVIDIA's driver, or in Docker start the container with `--gpus all`.",
    "cudnn": "the version of cuDNN that the name gives, and add its `lib` folder to `LD_LIBRARY_PATH`.",
}
_QT_6 = r"qt ?6|qt/6\.|qmake6"
_WRONG_VERSION = re.compile(r"unsuitable version|but required is|not accepted|but version of|Invalid version|found but")
# These say nothing of their own without the compiler's error beside them.
_TOOLCHAIN_PACKAGES = ("build-essential", "gcc-multilib")


def advise_header(missing: Missing, paste: BuildContext) -> Fix | None:
    name = missing.name
    holder = _for_qt(look_up("header", name), name, paste)
    if holder is None or (paste.builds_for_another_machine and holder.package != "gcc-multilib"):
        return None
    if _is_bundled(name, holder, paste) or _is_own_or_installed(name, holder, paste):
        return None
    quoted = paste.says(rf'include\s*"{re.escape(name.lower())}"')
    if (quoted or not paste.may_be_linux) and holder.uses < WELL_KNOWN and not is_portable(holder):
        return None
    if not paste.may_be_linux and holder.package in (*_TOOLCHAIN_PACKAGES, "python3-dev", "libtirpc-dev"):
        return None
    if holder.package in _TOOLCHAIN_PACKAGES:
        return _advice("header", name, [holder], paste, f"It has `{name}`.", sure=False)
    if holder.source.startswith("boost"):  # whose headers come and go with its releases
        then = f"If Boost is there already, `{name}` is not in that version of it, or not on the include path."
        return _advice("header", name, [holder], paste, then, sure=False)
    then = f"It has `{name}`.{_how_to_include(holder, paste)}"
    return _advice(
        "header", name, [holder], paste, then, sure=name != "pyconfig.h" and not _names_a_version(holder, paste)
    )


def advise_library(missing: list[Missing], paste: BuildContext) -> Fix | None:
    found = [(each.name, holder) for each in missing if (holder := _library(each.name, paste))]
    if not found or found[0][0] != missing[0].name or paste.builds_for_another_machine:
        return None
    name, holder = found[0]
    if (holder.uses < WELL_KNOWN and not paste.may_be_linux) or _is_bundled(name, holder, paste):
        return None
    then = {
        "windows": f"Then add the folder that holds `{name}.lib` to the linker's library directories (`/LIBPATH`).",
        "macos": f'Then link with `-L"$(brew --prefix {elsewhere(holder).brew})/lib"`.'.replace(" )", ")"),
    }.get(
        paste.setup.system or "",
        f"`-l{name}` needs the development package, not only the library that programs run with.",
    )
    if paste.setup.toolchain == "mingw":
        then = f"If it is already there, pass the folder that holds `lib{name}.a` with `-L`."
    sure = len(found) == len(missing) and not paste.says(r"[ =]-static\b|library_path")
    return _advice("library", name, [holder for _, holder in found], paste, then, sure=sure)


def advise_soname(missing: Missing, paste: BuildContext) -> Fix | None:
    name = missing.name
    if not paste.may_be_linux:
        return None
    stem = name.removeprefix("lib").partition(".so")[0]
    if stem in _FROM_NVIDIA:
        text = f"Install {_FROM_NVIDIA[stem]} It has `{name}`."
        return Fix(key=f"id:package/lib{stem}", kind="package", title=f"Install lib{stem}", text=text, reach="likely")
    holder = look_up("soname", name)
    if holder and holder.later_name:
        renamed = f" Newer releases call it `{holder.later_name}`." if holder.later_name != holder.package else ""
        renamed = renamed if paste.setup.manager in (None, "apt") else ""
        # An application that brings its own Qt or VTK has lost its way to it, and would not work with the system's.
        sure = not re.match(r"Qt\d|vtk|stdc|gcc|python|jpeg", stem) and not paste.says(
            r"i386|i686|32.bit|elfclass|steam"
        )
        return _advice("soname", name, [holder], paste, f"It has `{name}`.{renamed}", sure=sure)
    family = holder or look_up("library", stem)
    if family and family.source == "nvidia-cuda-toolkit":
        return _cuda("soname", name, paste)
    if family is None or (holder is None and family.uses < WELL_KNOWN):
        return None
    if name.endswith(".so"):
        return _advice("library", stem, [family], paste, f"It has `{name}`.", sure=False)
    if family.uses < WELL_KNOWN and holder:
        return _advice("soname", name, [holder], paste, f"It has `{name}`, in the releases that ship it.", sure=False)
    offer = f", or install `{holder.package}` if your release has it" if holder else ""
    text = (
        f"Rebuild the program on this machine, or get a build made for your release{offer}. `{name}` is one version of "
        f"{elsewhere(family).title}. If the file came with the program, add its folder to `LD_LIBRARY_PATH`."
    )
    title = f"Another version of lib{stem}"
    return Fix(key=f"id:package/lib{stem}-version", kind="package", title=title, text=text, reach="likely")


def advise_pkgconfig(missing: list[Missing], message: str, paste: BuildContext) -> Fix | None:
    found = [(each.name, holder) for each in missing if (holder := _pkgconfig(each.name))]
    if not found or paste.builds_for_another_machine or _WRONG_VERSION.search(message):
        return None
    name = found[0][0]
    then = f"It has `{name}.pc`. If it is installed elsewhere, add that file's folder to `PKG_CONFIG_PATH`."
    return _advice("pkgconfig", name, [holder for _, holder in found], paste, then, sure=len(found) == len(missing))


def advise_cmake(missing: Missing, message: str, paste: BuildContext) -> Fix | None:
    name = missing.name
    if paste.builds_for_another_machine or _WRONG_VERSION.search(message):
        return None
    if "Qt component" in message or "in QT:" in message:
        name = f"Qt6{name}" if "Qt component" in message or paste.says(_QT_6) else f"Qt5{name}"
    by_module = "Could NOT find" in message
    found = next(_candidates(name), None)
    if found is None or _is_bundled(name, found[1], paste):
        return None
    kind, holder = found
    if holder.uses < WELL_KNOWN and not (paste.may_be_linux or is_portable(holder)):
        return None
    if not paste.may_be_linux and (
        holder.source.startswith("python") or re.search(r"found (?:suitable )?version", message)
    ):
        return None
    if kind == "command" or not holder.package.endswith("-dev"):
        return _advice("command", name.lower().replace("pkgc", "pkg-c"), [holder], paste, "Then run CMake again.")
    if "in QT:" in message:
        return _advice("cmake", name, [holder], paste, "If Qt came from its own installer, add it there.", sure=False)
    then = "Then run CMake again. If it is installed elsewhere, pass its folder in `-DCMAKE_PREFIX_PATH`."
    if paste.setup.system == "macos" and (formula := elsewhere(holder).brew):
        variable = "OPENSSL_ROOT_DIR" if holder.source == "openssl" else "CMAKE_PREFIX_PATH"
        then = f'Then run CMake again with `-D{variable}="$(brew --prefix {formula})"`.'
    elif paste.setup.system == "windows" and paste.setup.manager != "msys2":
        then = (
            "Then configure a clean build with `-DCMAKE_TOOLCHAIN_FILE=VCPKG/scripts/buildsystems/vcpkg.cmake`. "
            "If it is installed elsewhere, pass its folder in `-DCMAKE_PREFIX_PATH`."
        )
    # A project that asks for a version or a config file often wants a build of its own, not the distribution's.
    sure = (by_module or kind == "cmake") and not re.search(r"requested\s+version|found (?:suitable )?version", message)
    return _advice("cmake", name, [holder], paste, then, sure=sure and holder.source not in ("vtk9", "insighttoolkit5"))


def advise_dependency(missing: Missing, paste: BuildContext) -> Fix | None:
    found = next(_candidates(missing.name), None)
    if found is None or found[1].uses < WELL_KNOWN or paste.builds_for_another_machine:
        return None
    kind, holder = found
    sure = not paste.says(r"configure: error:.*(?:>=|version|newer|too old|or later|at least)|set to notfound")
    kind = kind if holder.package.endswith("-dev") else "command"
    return _advice(kind, missing.name, [holder], paste, "Then run the build again.", sure=sure)


def _advice(
    kind: Kind, name: str, holders: list[Holder], paste: BuildContext, then: str, *, sure: bool = True
) -> Fix | None:
    holder = holders[0]
    if holder.source == "nvidia-cuda-toolkit":
        return _cuda(kind, name, paste)
    how = installation(kind, name, holders, paste)
    if how is None:
        return None
    title = elsewhere(holder).title
    what = title
    if holder.package.endswith("-dev") and paste.may_be_linux:
        what = f"the development files of {title}"
    if len({each.package for each in holders}) > 1 and "apt install" in how.words:
        what = "the development packages"
    sure = sure and how.exact and holder.uses >= WELL_KNOWN and not _OFTEN_BUNDLED.match(holder.source)
    # On Windows and macOS a library is as often there already, in a folder that the build does not look in.
    sure = sure and paste.may_be_linux and holder.package != "libgles-dev"  # a board's vendor ships its own GLES
    reach: Reach = paste.reach_of_installing(holder.package, sure=sure)
    return Fix(
        key=f"id:package/{holder.package}",
        kind="package",
        title=f"Install {title}",
        text=f"Install {what}{how.words}. {then}",
        reach=reach,
        systems=how.systems,
    )


def _cuda(kind: Kind, name: str, paste: BuildContext) -> Fix:
    """Debian has a CUDA Toolkit, but nearly everyone has NVIDIA's own, in a folder that no tool searches."""
    root = "%CUDA_PATH%" if paste.setup.system == "windows" else "/usr/local/cuda"
    libraries = f"{root}/lib/x64" if paste.setup.system == "windows" else f"{root}/lib64"
    step = {
        "header": f"Compile with `nvcc`, or add CUDA's include folder: `-I{root}/include`.",
        "library": f"Add CUDA's library folder to the linker's search: `{libraries}`, with `-L` or `/LIBPATH`.",
        "soname": f"Add the folder that holds `{name}`, usually `{libraries}`, to `LD_LIBRARY_PATH`.",
    }.get(kind, f"Run CMake again with `-DCUDAToolkit_ROOT={root}`, and put `{root}/bin` on PATH.")
    version = "the version of the CUDA Toolkit that the name gives" if kind == "soname" else "the CUDA Toolkit"
    text = f"{step} If it is not there, install {version}."
    return Fix(key="id:package/cuda-toolkit", kind="package", title="Point to CUDA", text=text, reach="likely")


def _how_to_include(holder: Holder, paste: BuildContext) -> str:
    setup = paste.setup
    if setup.system == "macos":
        return f' Then compile with `-I"$(brew --prefix {elsewhere(holder).brew})/include"`.'.replace(" )", ")")
    if setup.system == "windows" and setup.toolchain == "mingw":
        return " If it is already there, pass its `include` folder with `-I`."
    if setup.system == "windows":
        return " Then run `vcpkg integrate install`, or add its `include` folder to the project's include directories."
    if holder.package == "python3-dev":
        return " For a Python other than the system's, install that version's own, such as `python3.12-dev`."
    if holder.package == "default-jdk":
        return " Compile with `-I$JAVA_HOME/include -I$JAVA_HOME/include/linux`."
    if holder.package == "libopenmpi-dev":
        return " Compile with `mpicc` or `mpicxx`."
    if not holder.folder:
        return ""
    flag = f"$(pkg-config --cflags {holder.pkgconfig})" if holder.pkgconfig else f"-I{holder.folder}"
    return f" The compiler also needs `{flag}` to find it."


def _is_bundled(name: str, holder: Holder, paste: BuildContext) -> bool:
    stem = re.escape(re.split(r"[/.]", name.lower())[0])
    if _USUALLY_BUNDLED.match(holder.source.removeprefix("lib")):
        return True
    if paste.says(rf"\b(?:{stem}|{re.escape(elsewhere(holder).title.lower())})\w{{0,3}}-(?:build|prefix)\b|superbuild"):
        return True
    if _OFTEN_BUNDLED.match(holder.source) and paste.says(r"recursive|git clone"):
        return True
    return paste.says(rf"{_BUNDLED_FOLDER}(?:lib)?{stem}\b") or (paste.says("submodule") and holder.uses < 100)


def _names_a_version(holder: Holder, paste: BuildContext) -> bool:
    return paste.says(rf"\b{re.escape(elsewhere(holder).title.lower())}[ _-]v?\d+[._]\d")


def _is_own_or_installed(name: str, holder: Holder, paste: BuildContext) -> bool:
    """Whether the log shows files of the same library: it is the project itself, or is there in another version."""
    folder = re.split(r"[/.]", name.lower())[0]
    if folder in ("gl", "x11", "xcb", "sys", "security", "gles2", "egl"):  # shared by many packages
        return False
    # People also name their own folder after the well-known library that they are trying out, as in ~/vulkan/main.c.
    below = r"(?:\.[hi]\w*|[/\\][\w.+-]+)" if holder.uses >= WELL_KNOWN else ""
    inside = rf"[/\\](?:lib)?{re.escape(folder)}(?:[-_][\d._]+|-master|-src)?[/\\](?!src[/\\]main)"
    return paste.says(rf"{inside}[\w/\\.+-]{{1,200}}{below}[:(]\d")


def _for_qt(holder: Holder | None, name: str, paste: BuildContext) -> Holder | None:
    """Qt 5 and Qt 6 have the same headers, so the log decides."""
    module = re.search(r"/qt5(?:/Qt(\w+))?$", holder.folder) if holder else None
    if module and paste.says(_QT_6):
        return look_up("pkgconfig", f"Qt6{module[1] or name.partition('/')[0].removeprefix('Qt')}")
    return holder


def _library(name: str, paste: BuildContext) -> Holder | None:
    if paste.setup.system == "windows":
        name = re.sub(r"^lib|_?static$|_a$", "", name)
        return look_up("library", name) or look_up("cmake", name.lower())
    return look_up("library", name)


def _pkgconfig(name: str) -> Holder | None:
    return look_up("pkgconfig", name) or (look_up("cmake", name.lower()) if name[0].isupper() else None)


def _candidates(name: str) -> Iterator[tuple[Kind, Holder]]:
    """What a build script may mean by a name such as LibXml2, the likeliest first."""
    lower = name.lower()
    plain = lower.removeprefix("lib")
    spellings: tuple[tuple[Kind, str], ...] = (
        ("cmake", lower),
        ("pkgconfig", name),
        ("pkgconfig", lower),
        ("pkgconfig", f"lib{plain}"),
        ("library", plain),
        ("library", name.removeprefix("lib")),
        ("pkgconfig", plain),
        ("command", lower),
    )
    found = [(kind, holder) for kind, spelling in spellings if (holder := look_up(kind, spelling))]
    yield from sorted(found, key=lambda each: (each[0] == "command", each[1].uses < WELL_KNOWN))
