"""Says what is wrong in a settings file, and what to write instead. It never repeats a line, which may hold a token."""

import re
import tomllib
from difflib import get_close_matches

import msgspec
from msgspec import inspect

_SECRET = re.compile(r"token|secret|password|api_?key", re.IGNORECASE)
_HOW_TO_WRITE = (
    (r"[“”‘’]", "Use straight quotes."),
    (r'".*\\', "Put a path with backslashes in 'single quotes'."),
    (r"=\s*(?i:true|false|yes|no|on|off)\s*(?:#|$)", "Write true or false, in lower case."),
    (r"=\s*\d+,\d+\s*(?:#|$)", "Write a fraction with a point, as in 0.7, and a list in [brackets]."),
    (r"=\s*\d+[-/.]\d+[-/.]\d+", "Write a date as 2022-01-31."),
    (r"=\s*\[?\s*[A-Za-z/~.]", 'Put text in "quotes".'),
)


def syntax_mistake(problem: tomllib.TOMLDecodeError, text: str) -> str:
    cause = str(problem)
    if "twice" in cause or "overwrite" in cause:
        return f"{cause}. A table or a setting may stand only once: merge the two."
    place = re.search(r"at line (\d+)", cause)
    line = text.rstrip().split("\n")[int(place[1]) - 1 if place else -1 :][:1]
    advice = (advice for pattern, advice in _HOW_TO_WRITE if line and re.search(pattern, line[0][:500]))
    return f"{cause}. {next(advice, 'Each line is a [table], a name = value, or a # comment.')}"


def value_mistake(problem: msgspec.ValidationError, schema: type) -> str:
    cause, _, place = str(problem).partition(" - at `$.")
    place = place.rstrip("`")
    tables = {name: _fields(table) for name, table in _fields(inspect.type_info(schema)).items()}
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        return _unknown_name(unknown[1], place, tables)
    if place in tables and cause.startswith("Expected `object`"):
        return f"`{place}` is a table. Write [{place}] on a line of its own, with its settings below it."
    table, _, key = place.partition(".")
    return f"`{place}`: {cause}. {_what_it_takes(tables.get(table, {}).get(key))}"


def _fields(kind: inspect.Type) -> dict[str, inspect.Type]:
    return {field.name: field.type for field in kind.fields} if isinstance(kind, inspect.StructType) else {}


def _unknown_name(name: str, table: str, tables: dict[str, dict[str, inspect.Type]]) -> str:
    cause = f"[{table}] has no setting `{name}`." if table else f"There is no table `{name}`."
    if _SECRET.search(name):
        return f"{cause} Tokens never go into this file: remove it, and set it in the environment."
    if owners := [f"[{owner}]" for owner, keys in tables.items() if name in keys]:
        return f"`{name}` is in the wrong place. Move it under {' or '.join(owners)}."
    known = list(tables[table] if table else tables)
    if close := get_close_matches(name.lower(), known, n=1):
        return f"{cause} Did you mean `{close[0]}`?"
    return f"{cause} Remove it, or use one of: {', '.join(known)}."


def _what_it_takes(kind: inspect.Type | None) -> str:
    match kind:
        case inspect.Metadata(type=described):
            return _what_it_takes(described)
        case inspect.UnionType(types=(only, inspect.NoneType())):
            return _what_it_takes(only)
        case inspect.LiteralType(values=values):
            return "Write one of " + ", ".join(f'"{value}"' for value in values) + "."
        case inspect.VarTupleType():
            return "Write a list in [brackets], also for a single value."
        case inspect.BoolType():
            return "Write true or false."
        case inspect.DateType():
            return "Write a date as 2022-01-31."
    return "Correct it; docs/reference.md describes the settings."
