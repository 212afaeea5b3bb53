import random

import pytest

from knowledge.errors import FoundError, read_errors
from knowledge.notes.packages import advise
from knowledge.questions.setups import Setup, read_setup


def advice_for(text, setup=None):
    return advise(read_errors(text), text, setup or read_setup(text))


def gcc(header):
    return f"main.c:1:10: fatal error: {header}: No such file or directory\ncompilation terminated.\n"


def undefined(symbol):
    return f"/usr/bin/ld: main.o: in function `main':\nmain.c:(.text+0x9): undefined reference to `{symbol}'\n"


def python(module, file="/home/ann/run.py"):
    return (
        f'Traceback (most recent call last):\n  File "{file}", line 1, in <module>\n'
        f"ModuleNotFoundError: No module named '{module}'\n"
    )


def loader(soname):
    return f"./lamp: error while loading shared libraries: {soname}: cannot open shared object file: No such file"


def cmake(message):
    return (
        f"CMake Error at CMakeLists.txt:4 (find_package):\n  {message}\n\n-- Configuring incomplete, errors occurred!"
    )


CURES = [
    (gcc("uv.h"), "apt install libuv1-dev"),
    (gcc("Python.h"), "python3-dev"),
    (gcc("gtk/gtk.h"), "pkg-config --cflags gtk+-3.0"),
    (gcc("Eigen/Dense"), "libeigen3-dev"),
    ("/home/ann/vulkan/" + gcc("vulkan/vulkan.h"), "libvulkan-dev"),
    (
        cmake("The following required packages were not found:\n\n   - gtk4\n   - libnotify>=0.7\n"),
        "-dev libnotify-dev",
    ),
    (gcc("QApplication"), "qtbase5-dev"),
    ("With Qt 6:\n" + gcc("QApplication"), "qt6-base-dev"),
    ("main.c:1:10: fatal error: 'yaml.h' file not found", "libyaml-dev"),
    ("main.c:1:10: fatal error: zlib.h: 没有那个文件或目录", "zlib1g-dev"),
    ("/usr/bin/ld: cannot find -lXi\n/usr/bin/ld: cannot find -lXmu\n", "libxi-dev libxmu-dev"),
    ("ld.lld: error: unable to find library -lzstd", "libzstd-dev"),
    (loader("libasound.so.2"), "libasound2t64"),
    ("ImportError: libGL.so.1: cannot open shared object file: No such file or directory", "libgl1"),
    ("Package gtk+-3.0 was not found in the pkg-config search path.", "libgtk-3-dev"),
    ("configure: error: Package requirements (dbus-1) were not met:\n\nNo package 'dbus-1' found\n", "libdbus-1-dev"),
    (
        "-- Checking for module 'libdrm'\n--   No package 'libdrm' found\n"
        "CMake Error at FindPkgConfig.cmake:607 (message):\n  A required package was not found\n",
        "libdrm-dev",
    ),
    ('meson.build:9:0: ERROR: Dependency "libinput" not found, tried pkgconfig and cmake', "libinput-dev"),
    ("meson.build:9:0: ERROR: Program 'scdoc' not found or not executable", "apt install scdoc"),
    ("meson.build:9:0: ERROR: C shared or static library 'cap' not found", "libcap-dev"),
    ("error: failed to run custom build command\n  The system library `alsa` required by crate `a` was not", "asound2"),
    ("configure: error: readline library not found", "libreadline-dev"),
    ("configure: error: Cannot find libevent", "libevent-dev"),
    ("configure: error: no acceptable C compiler found in $PATH", "build-essential"),
    ("configure: error: header file <lz4.h> is required", "liblz4-dev"),
    (cmake("Could NOT find CURL (missing: CURL_LIBRARY CURL_INCLUDE_DIR)"), "libcurl4-openssl-dev"),
    (cmake("Could NOT find BISON (missing: BISON_EXECUTABLE)"), "apt install bison"),
    (cmake("Could NOT find PkgConfig (missing: PKG_CONFIG_EXECUTABLE)"), "apt install pkg-config"),
    (cmake('Could not find a package configuration file provided by "Qt5Svg" with any'), "libqt5svg5-dev"),
    ("bash: cmake: command not found", "apt install cmake"),
    ("/bin/sh: 1: cmake: not found", "apt install cmake"),
    ("./autogen.sh: 4: autoreconf: not found", "apt install autoconf"),
    ("make: g++: No such file or directory", "build-essential"),
    ("error: linker `cc` not found", "build-essential"),
    ("zsh: command not found: ninja", "brew install ninja"),
    ("gcc: fatal error: cannot execute ‘cc1plus’: execvp: No such file or directory", "build-essential"),
    (python("cv2"), "pip install opencv-python"),
    (python("sklearn"), "pip install scikit-learn"),
    (python("google.protobuf"), "pip install protobuf"),
    ("Can't locate XML/Parser.pm in @INC (you may need to install the XML::Parser module)", "libxml-parser-perl"),
    ("Error in library(dplyr) : there is no package called ‘dplyr’", 'install.packages("dplyr")'),
    ("ValueError: Namespace Gtk not available", "gir1.2-gtk-3.0"),
    ("! LaTeX Error: File `siunitx.sty' not found.", "texlive-science"),
    (undefined("SSL_new"), "-lssl"),
    (undefined("sqrt"), "-lm"),
    (undefined("pthread_create"), "-pthread"),
    (undefined("deflateInit_"), "`-lz`"),
    ("C:/w/main.o:main.c:(.text+0x9): undefined reference to `__imp_WSAStartup'", "-lws2_32"),
    ("main.obj : error LNK2019: unresolved external symbol __imp__closesocket@4 referenced in", "ws2_32.lib"),
    ("/usr/bin/ld: /lib/libX11.so.6: error adding symbols: DSO missing from command line", "-lX11"),
]
UNSURE = [
    (gcc("boost/asio/io_service.hpp"), "not in that version"),
    (gcc("cuda_runtime.h"), "nvcc"),
    ("I have already installed libssl-dev.\n" + gcc("openssl/ssl.h"), "libssl-dev"),
    (loader("libssl.so.1.1"), "Rebuild"),
    (loader("libtinfo.so.5"), "libtinfo5"),
    (loader("libcudart.so.11.0"), "CUDA Toolkit"),
    (python("pandas", "<console>"), "application's own Python"),
    (python("tkinter"), "python3-tk"),
    (python("_ctypes"), "libffi-dev"),
    ("cc main.c -lssl -o lamp\n" + undefined("SSL_new"), "after the files"),
    ("CMakeFiles/a.dir/a.cpp.o: undefined reference to `boost::filesystem::path::stem() const'", "two versions"),
    ("'cmake' is not recognized as an internal or external command,", "PATH"),
    ("Project ERROR: Unknown module(s) in QT: serialport", "libqt5serialport5-dev"),
    ("'pip' is not recognized as an internal or external command,", "py -m pip"),
    ("configure.ac:9: error: possibly undefined macro: AC_PROG_LIBTOOL", "apt install libtool`"),
    ("bash: cargo: command not found", "rustup"),
]
NOTHING = [
    gcc("config.h"),
    gcc("lantern/wick.h"),
    gcc("windows.h"),
    gcc("dmlc/logging.h"),
    "/src/lamp/third_party/fmt/test/a.cc:1:10: fatal error: fmt/core.h: No such file or directory",
    "/usr/include/openssl/ssl.h:20:11: fatal error: openssl/comp.h: No such file or directory",
    "aarch64-linux-gnu-gcc -c main.c\n" + gcc("zlib.h"),
    r"C:\a\main.c(1): fatal error C1083: Cannot open include file: 'unistd.h': No such file or directory",
    r"C:\a\main.c(1): fatal error C1083: Cannot open include file: 'X11/Xlib.h': No such file or directory",
    "/Users/ann/main.c:1:10: fatal error: 'libudev.h' file not found",
    cmake('Could NOT find Boost: Found unsuitable version "1.58.0", but required is at least "1.70"'),
    "-- Could NOT find Doxygen (missing: DOXYGEN_EXECUTABLE)\n" + "-- Detecting C compile features\n" * 9,
    "CheckSymbolExists.c:(.text+0x1b): undefined reference to `pthread_create'",
    "/usr/lib/libcurl.so: undefined reference to `SSL_new@OPENSSL_1_1_0'",
    "ImportError: /opt/lamp.so: undefined symbol: SSL_new",
    undefined("add_numbers"),
    python("lantern"),
    python("utils"),
    python("numpy._core"),
    "bash: ls: command not found",
    "bash: frobnicate: command not found",
]


@pytest.mark.parametrize(("text", "expected"), CURES)
def test_names_the_cure(text, expected):
    first = advice_for(text)[0]
    assert expected in first.text
    assert first.reach == "cure"
    assert len(first.text) < 300


@pytest.mark.parametrize(("text", "expected"), UNSURE)
def test_is_unsure_where_the_error_has_other_causes(text, expected):
    first = advice_for(text)[0]
    assert expected in first.text
    assert first.reach != "cure"
    assert len(first.text) < 300


@pytest.mark.parametrize("text", NOTHING)
def test_says_nothing_where_no_package_would_help(text):
    assert advice_for(text) == []


@pytest.mark.parametrize(
    ("setup", "expected"),
    [
        (Setup("linux", "apt"), "`sudo apt install zlib1g-dev`."),
        (Setup("linux", "dnf"), "dnf install 'pkgconfig(zlib)'"),
        (Setup("linux", "zypper"), "zypper install 'pkgconfig(zlib)'"),
        (Setup("linux", "apk"), "apk add pc:zlib"),
        (Setup("linux", "pacman"), "pacman -Fy zlib.h"),
        (Setup("linux", "nix"), "your distribution"),
        (Setup("macos"), "brew install zlib"),
        (Setup("windows", "msys2", "mingw"), "pacman -S $MINGW_PACKAGE_PREFIX-zlib"),
        (Setup("windows", toolchain="msvc"), "vcpkg install zlib"),
        (Setup("bsd", "pkg"), "pkg search zlib"),
    ],
)
def test_the_command_fits_the_machine(setup, expected):
    (advice,) = advice_for(gcc("zlib.h"), setup)
    assert expected in advice.text
    assert ("apt " in advice.text) == (setup.manager == "apt")
    assert (advice.key, advice.systems) == ("id:package/zlib1g-dev", (setup.system,))


def test_a_conda_compiler_needs_a_conda_package():
    assert "conda install -c conda-forge zlib" in advice_for("x86_64-conda-linux-gnu-cc a.c\n" + gcc("zlib.h"))[0].text


def test_each_package_is_named_once_for_the_first_error_that_needs_it():
    advice = advice_for(gcc("openssl/ssl.h") + gcc("openssl/evp.h") + gcc("uv.h"))
    assert [(each.key, each.error_place) for each in advice] == [
        ("id:package/libssl-dev", 0),
        ("id:package/libuv1-dev", 2),
    ]


def test_mangled_errors_never_break_the_advice_or_its_markdown():
    chance = random.Random(7)
    setups = [Setup(), Setup("linux", "dnf"), Setup("macos"), Setup("windows"), Setup("windows", "msys2", "mingw")]
    answered = 0
    for _ in range(600):
        text = chance.choice(CURES + UNSURE)[0]
        cut = chance.randrange(len(text))
        text = text[:cut] + chance.choice(["", "`", "@everyone", "(", "\\", "\n", "é", "*["]) + text[cut:]
        error = FoundError(line=1, text=text, message=text, tool="", signature="")
        for advice in advise([error], text, chance.choice(setups)):
            answered += 1
            assert advice.text.count("`") % 2 == 0
            assert "@everyone" not in advice.text
            assert len(advice.text) < 300
    assert answered > 200
