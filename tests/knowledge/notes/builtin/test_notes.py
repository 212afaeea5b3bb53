import json
import re
import tomllib
from pathlib import Path
from typing import get_args

import pytest

from knowledge.cues import cues_of
from knowledge.errors import read_errors
from knowledge.notes.builtin import advise, builtin_threads
from knowledge.notes.builtin.catalog import builtin_notes, phrases
from knowledge.notes.builtin.cues import cue_table
from knowledge.notes.builtin.matching import names_in_example
from knowledge.notes.builtin.patterns import PLACEHOLDER, compiled
from knowledge.notes.builtin.wording import worded
from knowledge.questions.setups import Manager, Setup, System, Toolchain, read_setup
from scripts.builtin.__main__ import CAPTURES
from scripts.builtin.cues import make_cue_table
from scripts.builtin.recipes import load_recipes

NOTES = {note.slug: note for note in builtin_notes()}
CAPTURED = json.loads(CAPTURES.read_text(encoding="utf-8"))
ROOT = Path(__file__).parents[4]
EXAMPLES = ROOT / "examples"


def first_slug(text):
    found = advise(read_errors(text), text, read_setup(text))
    return found[0].key.removeprefix("id:builtin/") if found else None


def test_no_slug_is_used_twice():
    assert len(NOTES) == len(builtin_notes()) >= 200


def test_the_cue_table_is_up_to_date():
    assert cue_table() == make_cue_table(), "run python -m scripts.builtin.cues"


def test_reading_notes_one_by_one_misses_none():
    paths = sorted((ROOT / "knowledge/notes/builtin/notes").glob("*.toml"))
    assert [slug for path in paths for slug in tomllib.loads(path.read_text("utf-8"))] == list(NOTES)


def test_an_unchecked_note_is_never_a_cure():
    unchecked = [note for slug, note in NOTES.items() if slug not in CAPTURED and not note.source]
    assert [note.slug for note in unchecked if note.reach == "cure" or note.cure_when] == []


def test_the_docs_count_how_each_family_was_checked():
    docs = (ROOT / "benchmarks/README.md").read_text("utf-8")
    for tool in {note.tool for note in NOTES.values()}:
        family = [note for note in NOTES.values() if note.tool == tool]
        proved = sum(note.slug in CAPTURED for note in family)
        compared = sum(note.slug not in CAPTURED and bool(note.source) for note in family)
        assert re.search(rf"`{tool}` .*\| {proved} \| {compared} \| {len(family) - proved - compared} \|", docs), tool


def test_no_note_turns_off_a_safeguard_or_wipes_data():
    risky = (
        r"--trusted-host|sslVerify|strict-ssl|verify=False|--insecure|curl -k|sudo (pip|npm|rm)|rm -rf|chmod (-R )?777"
        r"|chown -R|reset --hard|push (-f|--force)|git clean|system prune"
    )
    assert [slug for slug, note in NOTES.items() if re.search(risky, " ".join([note.fix, *note.on.values()]))] == []


def test_a_thread_is_worded_with_the_names_in_its_example():
    for slug, note in NOTES.items():
        assert set(PLACEHOLDER.findall(note.fix)) <= names_in_example(note).keys(), slug
    [fix] = [thread.posts[1].body for thread in builtin_threads() if thread.id == "builtin/git-remote-exists"]
    assert fix.startswith("For example, where the error names `origin`: ")
    assert "set-url origin URL" in fix


def test_each_example_gets_its_own_note():
    assert {slug: got for slug, note in NOTES.items() if (got := first_slug(note.example)) != slug} == {}


def test_what_the_real_tools_printed_gets_its_own_note():
    got = [(slug, first_slug(capture["output"])) for slug, captures in CAPTURED.items() for capture in captures]
    assert [pair for pair in got if pair[0] != pair[1]] == []


def test_every_recipe_has_been_proved_as_it_stands():
    recipes = load_recipes()
    assert CAPTURED.keys() == {recipe.slug for recipe in recipes}, "run python -m scripts.builtin"
    for recipe in recipes:
        for case, capture in zip(recipe.cases, CAPTURED[recipe.slug], strict=True):
            assert capture["command"] == case.run
            assert case.shows in capture["output"]


def test_every_pattern_compiles_and_has_cues_worth_looking_for():
    for note in NOTES.values():
        for pattern in filter(None, (*note.match, note.when, note.unless, note.cure_when)):
            compiled(pattern)
        assert all(len(cue) >= 4 for pattern in note.match for cue in cues_of(pattern)), note.slug


def test_a_fix_uses_only_names_that_its_patterns_can_give():
    for note in NOTES.values():
        given = {name for pattern in note.match for name in compiled(pattern).groupindex}
        used = set(PLACEHOLDER.findall(" ".join([note.fix, *note.on.values()])))
        assert used <= given | ({"value"} if note.values else set()), note.slug


def test_variants_are_for_platforms_that_exist():
    known = {*get_args(System), *get_args(Manager), *get_args(Toolchain)}
    assert {key for note in NOTES.values() for key in note.on} <= known
    assert {key for phrase in phrases().values() for key in phrase} <= known | {"usual", "other"}


@pytest.mark.parametrize("setup", [Setup(), Setup("macos"), Setup("windows", toolchain="msvc")], ids=str)
def test_fixes_fit_a_phone_screen(setup):
    texts = {slug: worded(note, {}, setup) for slug, note in NOTES.items()}
    assert [slug for slug, text in texts.items() if len(text) > 420 or text.count("`") % 2] == []


def test_a_note_is_a_solved_thread_that_nobody_wrote():
    for thread in builtin_threads():
        question, fix = thread.posts
        assert (thread.kind, thread.url, fix.accepted) == ("builtin", None, True)
        assert NOTES[thread.id.removeprefix("builtin/")].example.strip() in question.body
        assert not PLACEHOLDER.search(fix.body)
        assert not any(post.author or post.created_at for post in thread.posts)


def test_output_holds_nothing_of_the_machine_that_captured_it():
    text = "\n".join(capture["output"] for captures in CAPTURED.values() for capture in captures)
    top_folders = set(re.findall(r"(?<![\w./+-])/(home/\w+|(?!home)\w+(?=/))", text))
    assert top_folders <= {"home/user", "usr", "bin", "lib", "tmp", "project", "rustc"}  # TVM and Rust were built there
    assert set(re.findall(r"https?://([^/\s]+)", text)) <= {
        "pip.pypa.io",
        "cwiki.apache.org",
        "docs.python.org",
        "doc.rust-lang.org",
        "numpy.org",
        "127.0.0.1:8443",
    }  # manuals, a case's server
    assert "\x1b" not in text


def test_the_example_log_gets_the_math_note():
    assert first_slug((EXAMPLES / "link-error.log").read_text()) == "ld-math-library"
