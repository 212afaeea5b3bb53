"""What the rest of a paste says about whether installing or linking something would help."""

import re
from functools import cached_property

from knowledge.errors import prose_of
from knowledge.fixes import Reach
from knowledge.questions.setups import Setup
from knowledge.text.ends import both_ends

_CHARS_READ_AT_EACH_END = 10_000
_WORDS_OF_A_PLAIN_QUESTION = 30

_OTHER_TARGET = re.compile(
    r"android-ndk|/ndk[/-]|linux-android|emscripten|emsdk|\bem(?:cc|\+\+|make|cmake)\b|wasm32|iphoneos|iphonesimulator"
    r"|cross[- ]?compil|-none-eabi|xtensa|\bavr-g|--sysroot|buildroot|yocto|[ =]-m32\b|skipping incompatible"
    r"|\b(?:aarch64|arm|mips|riscv|powerpc)\w*-(?:\w+-)?linux-\w+(?:-g(?:cc|\+\+)|/bin/ld)|-linux-musl|gcc-cross"
)
_ALREADY_THERE = re.compile(
    r"already (?:\w+ ){0,2}(?:installed|satisfied|the newest)"
    r"|(?:\bis|\bare|'ve|’ve|\bhave|\bi) (?:\w+ )?(?:re)?installed"
    r"|successfully installed|\bi (?:do )?have (?:it|the)\b|file (?:exists|is there)|installed (?:it|already)"
)
# Advice that tools print about installing, which is not the asker's word that they have done it.
_TOOL_ADVICE = re.compile(r"(?:sure|check|ensure|verify|whether|if)\b[^.]{0,160}?installed")
_OTHERS_BUILD = re.compile(r"cmakefiles[/\\]|make\[\d+\]|libtool|\.rlib|ninja: |\.vcxproj|meson|bazel")
_OWN_PROGRAM = re.compile(r"""function\W+main\b|/cc\w{6}\.o|\bmain\.(?:o|c|cpp|obj)\b|\b_main in """)


class BuildContext:
    """A question's text, lower-cased and bounded, and the machine that it came from."""

    def __init__(self, text: str, setup: Setup) -> None:
        self.text = both_ends(text, _CHARS_READ_AT_EACH_END).lower()
        self.setup = setup
        self._as_written = text

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.text) is not None

    def names(self, word: str) -> bool:
        return self.says(rf"(?<![\w-]){re.escape(word.lower())}(?![\w-])")

    @property
    def may_be_linux(self) -> bool:
        return self.setup.system in (None, "linux")

    @cached_property
    def builds_for_another_machine(self) -> bool:
        """The host's packages are no use to a cross-compiler."""
        return bool(_OTHER_TARGET.search(self.text)) or (self.setup.system == "linux" and "w64-mingw32" in self.text)

    @cached_property
    def has_build_system(self) -> bool:
        return bool(_OTHERS_BUILD.search(self.text))

    @cached_property
    def is_built_by_hand(self) -> bool:
        """Whether a small program of the asker's own is being linked, which has no list of libraries yet."""
        return not self.has_build_system and bool(_OWN_PROGRAM.search(self.text))

    @cached_property
    def tells_a_story(self) -> bool:
        """Someone who needs a paragraph to explain an error has seldom just forgotten to install something."""
        return len(prose_of(self._as_written).split()) > _WORDS_OF_A_PLAIN_QUESTION

    @cached_property
    def says_installed(self) -> bool:
        return bool(_ALREADY_THERE.search(_TOOL_ADVICE.sub("", self.text)))

    def reach_of_installing(self, package: str, *, sure: bool) -> Reach:
        """How far advice to install goes, given what the asker says that they have done."""
        if self.says(rf"install (?:\S+ ){{0,30}}?{re.escape(package.lower())}(?![\w-])") or self.says_installed:
            return "general" if self.says_installed and self.names(package) else "likely"
        return "cure" if sure else "likely"
