from zipfile import ZipFile

import pytest

from knowledge.notes.packages.table import TABLE, look_up
from scripts.packages.choosing import Chooser, Preferences
from scripts.packages.debian import Package


@pytest.mark.parametrize(
    ("kind", "name", "package"),
    [
        ("header", "jpeglib.h", "libjpeg-dev"),
        ("header", "boost/asio.hpp", "libboost-dev"),
        ("header", "libxml/parser.h", "libxml2-dev"),
        ("header", "sys/capability.h", "libcap-dev"),
        ("library", "boost_system", "libboost-system-dev"),
        ("soname", "libnss3.so", "libnss3"),
        ("pkgconfig", "gobject-introspection-1.0", "libgirepository1.0-dev"),
        ("command", "gdb", "gdb"),
        ("command", "sudo", "sudo"),
        ("command", "makeinfo", "texinfo"),
    ],
)
def test_the_table_has_the_package_that_people_install(kind, name, package):
    assert look_up(kind, name).package == package


def test_the_first_and_last_row_of_a_page_are_found():
    with ZipFile(TABLE) as table:
        pages = table.namelist()
        for page in (pages[0], pages[len(pages) // 2], pages[-1]):
            rows = table.read(page).decode().strip().split("\n")
            for row in (rows[0], rows[-1]):
                assert look_up(*row.partition("\t")[0].split(" "))
    assert look_up("cmake", "") is None
    assert look_up("typelib", "~") is None


def test_the_table_stays_small():
    assert TABLE.stat().st_size < 5_000_000


def test_the_script_chooses_the_most_used_holder_and_only_known_python_packages():
    def package(name, uses, depends=()):
        return Package(name, name, "libdevel", False, list(depends), [], [], uses=uses)

    packages = [
        package("libwick2-dev", 1),
        package("libwick-dev", 40, ["libwick2-dev"]),
        package("libwick-fork-dev", 3),
        package("python3-lamp", 9),
        package("python3-oil", 9),
    ]
    preferences = Preferences("^$", {}, "", {}, {}, {}, "")
    chooser = Chooser({each.name: each for each in packages}, {}, {"pylamp": 1}, preferences)
    chooser.read(
        [
            ("usr/include/wick.h", ["libwick-fork-dev", "libwick2-dev"]),
            ("usr/include/wick-2/settings.h", ["libwick2-dev"]),
            ("usr/lib/python3/dist-packages/lamp/__init__.py", ["python3-lamp"]),
            ("usr/lib/python3/dist-packages/PyLamp-1.0.dist-info/METADATA", ["python3-lamp"]),
            ("usr/lib/python3/dist-packages/oil.py", ["python3-oil"]),
            ("usr/lib/python3/dist-packages/oil-1.0.egg-info", ["python3-oil"]),
        ]
    )
    holders = chooser.choose()
    assert holders["header", "wick.h"].package == "libwick-dev"
    assert ("header", "settings.h") not in holders
    assert (holders["python", "lamp"].pip, holders["python", "oil"].pip) == ("pylamp", "")
