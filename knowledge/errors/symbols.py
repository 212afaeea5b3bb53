"""Brings each spelling of a C++ symbol, mangled or not, down to its qualified name.

Parameters and template arguments differ between compilers and standard libraries, so they are left out. That is also
why no full demangler is needed, and why a symbol that was cut short still reads.
"""

import re

from knowledge.errors.patterns import lazy

_MANGLED = lazy(
    # Markdown eats the leading underscores.
    r"(?<![\w?])(?:_{0,2}imp_)?(?:(?:_{1,2}Z|Z(?=NK?[1-9S]))(?P<itanium>(?:[A-Z\d]|n[wa]|d[la])\w+)"
    r"|\?(?P<msvc>\??[\w$?@]{1,400}?)@@[\w$?@]*)"
)
_LENGTH = lazy(r"\d{1,4}")
_SUBSTITUTION = lazy(r"[ST][0-9A-Z]{0,4}_|S[a-z]|L[a-z]n?\d+E|A\d+_")
_SPECIAL = lazy(r"T[VIST]|Thn?\d+_|GV|Z")
_TABLES = {"TV": "vtable for ", "TI": "typeinfo for "}
_STANDARD = {"St": "std", "Sa": "std::allocator", "Ss": "std::basic_string", "So": "std::basic_ostream"}
_TEMPLATE_ARGUMENTS = lazy(r"(?<=\w)(?<!operator) ?<(?![<= ])[^<>]*>")
_NOISE = lazy(
    r"\[abi:\w+\]|\b__(?:cxx11|1|ndk1)::|(?<=[a-z])_[\d_]+(?=::)|\(anonymous namespace\)::|__declspec\(\w+\)"
    r"|boost::(?:wrapexcept|exception_detail::\w+)<"  # the exception that matters is the one inside
)
_OPERATOR = lazy(r"\boperator\b.*")
_DECORATION = lazy(r"^_?_imp__?|^\.refptr\.|@.*")


def demangled(text: str) -> str:
    """Spell out the mangled symbols in a text."""
    if "Z" not in text and "@@" not in text:
        return text
    return _MANGLED.sub(lambda m: (_itanium(m["itanium"]) if m["itanium"] else _msvc(m["msvc"])) or m[0], text)


def without_template_arguments(text: str) -> str:
    text = _NOISE.sub("", text)
    for _ in range(12):
        if "<" not in text:
            break
        text, removed = _TEMPLATE_ARGUMENTS.subn("", text)
        if not removed:
            break
    return text


def qualified_name(symbol: str) -> str:
    """`public: void __cdecl a::B<int>::run(int) const`, `_ZN1a1BIiE3runEi` and `?run@B@a@@...` give `a::B::run`."""
    name = _OPERATOR.sub("operator", without_template_arguments(demangled(symbol)))
    words = re.split(r"[(<]", name, maxsplit=1)[0].removesuffix(" const").split()
    return _DECORATION.sub("", words[-1].strip("*&'\"`.,;:")) if words else ""


def linker_symbol(symbol: str) -> str:
    """The qualified name, and whether it is the class's table that is meant: that has another fix."""
    plain = demangled(symbol)
    table = next((table for table in _TABLES.values() if plain.startswith(table)), "")
    return table + qualified_name(plain)


def _itanium(code: str) -> str:
    special = _SPECIAL.match(code)
    place = special.end() if special else 0
    nested = code.startswith("N", place)
    parts: list[str] = []
    depth = 0  # inside template arguments
    place += nested
    while place < len(code):
        letter = code[place]
        if length := _LENGTH.match(code, place):
            place = length.end() + int(length[0])
            if not depth:
                parts.append(code[length.end() : place])
                if not nested:
                    break
        elif substitution := _SUBSTITUTION.match(code, place):
            place = substitution.end()
            if not depth and substitution[0] in _STANDARD:
                parts.append(_STANDARD[substitution[0]])
        elif depth or letter == "I":
            depth += (letter in "INXLFJ") - (letter == "E")
            place += 1
        elif letter == "B" and (tag := _LENGTH.match(code, place + 1)):
            place = tag.end() + int(tag[0])
        elif letter in "KVROL":
            place += 1
        else:
            if letter in "CD" and parts:
                parts.append("~" * (letter == "D") + parts[-1].rpartition(":")[2])
            elif letter.islower():
                parts.append("operator")
            break
    name = "::".join(part for part in parts if not re.fullmatch(r"h[0-9a-f]{16}|_GLOBAL__N_1", part))
    return name and _TABLES.get(code[:2], "") + name


def _msvc(code: str) -> str:
    special = code[1] if code.startswith("?") and len(code) > 2 and code[1] != "$" else ""
    scopes = code[2:] if special else code
    # A template's arguments stand between its name and the enclosing scopes.
    parts = re.sub(r"\?\$(\w+)@[\w$?]*", r"\1", scopes).split("@")
    if special:
        parts.insert(0, {"0": parts[0], "1": "~" + parts[0]}.get(special, "operator"))
    return "::".join(reversed(parts))
