"""Advice for a missing module of Python, Perl, R, GObject or LaTeX. A name that is not in the table gets none."""

import re

from knowledge.fixes import Fix, Reach
from knowledge.notes.packages.installing import WELL_KNOWN, installation
from knowledge.notes.packages.missing import Missing
from knowledge.notes.packages.paste import BuildContext
from knowledge.notes.packages.table import Holder, Kind, look_up

# An application's own Python: its console, or a library folder that no Python installer lays out.
EMBEDDED_PYTHON = (
    r'file "<(?:console|blender_console|maya console)>"|python (?:console|interactor)|\.app/contents/|pyinstaller'
    r"|[/\\]lib[/\\]+python[/\\]|[/\\]_mei\d|pyimod\d|python_embed|scripted-?modules|[/\\](?:addons|plugins|extensions-\d+)[/\\]"
)
# Parts of the standard library that are left out when Python is built without their headers.
_BUILT_WITH = {
    "_bz2": "libbz2-dev",
    "_ctypes": "libffi-dev",
    "_curses": "libncurses-dev",
    "_lzma": "liblzma-dev",
    "_sqlite3": "libsqlite3-dev",
    "_ssl": "libssl-dev",
    "zlib": "zlib1g-dev",
}
_BARE_ERROR_CHARS = 200
# pip cannot give these, or only by compiling them.
_FROM_THE_SYSTEM = ("tkinter", "_tkinter", "ensurepip", "pip", "gi", "apt", "apt_pkg", "dbus")


def advise_python(missing: Missing, paste: BuildContext) -> Fix | None:
    name = missing.name
    uses_apt = paste.may_be_linux and paste.setup.manager in (None, "apt")
    if name in _BUILT_WITH and uses_apt:
        text = (
            f"Install `{_BUILT_WITH[name]}` (on Debian or Ubuntu), then build this Python again. "
            f"It was built without that library, so it has no `{name}`."
        )
        return _advice(_BUILT_WITH[name], text, "likely")
    # A dotted name means that the package is there in another version, except for those that the table has.
    holder = look_up("python", name)
    if holder is None or paste.says(rf"(?<!packages)[/\\]{re.escape(name.lower())}[/\\][\w/\\]{{1,200}}\.py\b"):
        return None
    embedded = paste.says(EMBEDDED_PYTHON)
    if name in _FROM_THE_SYSTEM or not holder.pip:
        if embedded or not uses_apt:
            return None
        text = (
            f"Install `{name}` for the system's Python: `sudo apt install {holder.package}` on Debian or Ubuntu. "
            "Another Python, or a virtual environment, may not see it."
        )
        return _advice(holder.package, text, "likely", ("linux",))
    package = "'setuptools<81'" if name == "pkg_resources" else holder.pip
    if embedded:
        text = (
            f"Install `{holder.pip}` into the application's own Python: run that interpreter with "
            f"`-m pip install {package}`. It does not see the packages of any other Python."
        )
        return _advice(holder.pip, text, "general" if paste.says_installed else "likely")
    if paste.says(r"pip-build-env|getting requirements to build"):
        text = (
            f"Run `python -m pip install {package}`, then repeat your install with `--no-build-isolation`. "
            f"The package needs `{name}` to build, and pip's isolated build does not see yours."
        )
        return _advice(holder.pip, text, "likely")
    python = "python" if paste.setup.system == "windows" or paste.setup.manager == "conda" else "python3"
    differs = (
        f"`{name}` comes in the package `{holder.pip}`. "
        if holder.pip.lower() != name.lower().replace("_", "-")
        else ""
    )
    text = (
        f"Run `{python} -m pip install {package}`. {differs}"
        "Use the same Python, or activate the same environment, that runs your program."
    )
    # Where the paste does not show a program that the asker ran, some other Python may be the one that lacks it.
    own_run = paste.says("modulenotfounderror") and (paste.says("traceback") or len(paste.text) < _BARE_ERROR_CHARS)
    sure = own_run and holder.uses >= WELL_KNOWN and not paste.has_build_system and not paste.tells_a_story
    return _advice(holder.pip, text, paste.reach_of_installing(holder.pip, sure=sure))


def advise_perl(missing: Missing, paste: BuildContext) -> Fix | None:
    name = missing.name.replace("/", "::")
    holder = look_up("perl", name)
    if holder is None:
        return None
    if not paste.may_be_linux:
        return _advice(holder.package, f"Install the Perl module: `cpan {name}`.", "likely")
    return _from_distribution("perl", name, holder, paste, f"the Perl module `{name}`", f" Or run `cpan {name}`.")


def advise_r(missing: Missing, paste: BuildContext) -> Fix | None:
    name = missing.name
    holder = look_up("r", name)
    if holder is None or not holder.package.startswith(("r-cran-", "r-bioc-")):
        return None
    function = "BiocManager::install" if holder.package.startswith("r-bioc-") else "install.packages"
    text = f'Install it in R: `{function}("{name}")`.'
    return _advice(holder.package, text, paste.reach_of_installing(name, sure=True))


def advise_typelib(missing: Missing, paste: BuildContext) -> Fix | None:
    name, *_, last = missing.name.split()
    versions = [last] if last[0].isdigit() else ["3.0", "1.0", "2.0", "4.0", "4.1", "0.1", "0.7", "1", "4", "2.91"]
    for version in versions if paste.may_be_linux else ():
        if holder := look_up("typelib", f"{name}-{version}"):
            return _from_distribution("typelib", f"{name}-{version}.typelib", holder, paste, f"the bindings of {name}")
    return None


def advise_tex(missing: Missing, paste: BuildContext) -> Fix | None:
    holder = look_up("tex", missing.name)
    if holder is None or not paste.may_be_linux:
        return None
    return _from_distribution("tex", missing.name, holder, paste, f"the package with `{missing.name}`")


def _from_distribution(
    kind: Kind, name: str, holder: Holder, paste: BuildContext, what: str, then: str = ""
) -> Fix | None:
    how = installation(kind, name, [holder], paste)
    if how is None:
        return None
    reach = paste.reach_of_installing(holder.package, sure=how.exact and holder.uses >= WELL_KNOWN)
    return _advice(holder.package, f"Install {what}{how.words}.{then}", reach, how.systems)


def _advice(package: str, text: str, reach: Reach, systems: tuple[str, ...] = ()) -> Fix:
    key = f"id:package/{package.lower()}"
    return Fix(key=key, kind="package", title=f"Install {package}", text=text, reach=reach, systems=systems)
