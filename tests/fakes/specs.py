"""The services' own schemas. They are not part of the project, so a check skips its test where they are absent."""

import json
import re
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "specs"


@cache
def _spec(name):
    if not FOLDER.is_dir():
        pytest.skip(f"nothing that the bot sends is checked against {name}, which is not here")
    return json.loads((FOLDER / name).read_bytes())


def _faults(validator, value):
    error = best_match(validator.iter_errors(value))
    return [f"{error.json_path}: {error.message[:200]}"] if error else []


def manifest_faults(manifest):
    return _faults(Draft202012Validator(_spec("slack-manifest.schema.json")), manifest)


@cache
def _operation(method, route):
    def shape(path):
        return re.sub(r"\{\w+\}", "{}", path)

    paths = _spec("discord-openapi.json")["paths"]
    return next((item.get(method.lower()) for path, item in paths.items() if shape(path) == shape(route)), None)


def _with_text_ids(body):
    """discord.py sends some ids as numbers, which Discord takes, though its schema has strings."""
    if isinstance(body, list):
        return [str(item) if isinstance(item, int) and item > 1 << 32 else _with_text_ids(item) for item in body]
    return dict(zip(body, _with_text_ids(list(body.values())), strict=True)) if isinstance(body, dict) else body


def discord_faults(method, route, body):
    """Of one request. `route` has its parameters in braces."""
    spec = _spec("discord-openapi.json")
    if not (operation := _operation(method, route)):
        return [f"Discord has no {method} {route}"]
    if body is None:
        return []
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    return _faults(Draft202012Validator(schema | {"components": spec["components"]}), _with_text_ids(body))
