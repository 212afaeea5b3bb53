"""A project's own errors reach every reading in its home."""

import json

import pytest

from bot.core.archive import Archive
from bot.settings import load_settings
from index.extract.analyser import Analyser
from index.storage.analysis_workers import analysed
from knowledge.errors import read_errors
from knowledge.errors.teaching import Lessons, teach
from knowledge.notes.editing import delete_note, make_note, save_note
from knowledge.threads import Post, Thread

STUCK = "quokkad: chain is stuck at height 4120"
THREAD = Thread(id="t1", title="Help", posts=(Post(number=1, body=f"```\n{STUCK}\n```"),))
SETTINGS = '[errors]\ncauses = ["Chain is stuck at height *"]\nwrappers = ["task * did not finish"]\n'


def write_settings(home, text):
    home.create()
    home.settings_file.write_text(text)


def indexed_errors(archive):
    return [error.text for record in archive.index().records() if record.kind == "thread" for error in record.errors]


def test_the_settings_can_be_tried_on_a_log(home, seenit):
    log = f"Error: task sync did not finish\n{STUCK}\n"

    def roles():
        return [
            (error["line"], error["role"]) for error in json.loads(seenit("errors", "--json", log).stdout)["errors"]
        ]

    assert roles() == [(1, "cause")]
    write_settings(home, SETTINGS)
    assert roles() == [(2, "cause"), (1, "wrapper")]


@pytest.mark.parametrize(("pattern", "words"), [("*", "a word of three"), ("^(a+)+stuck.*$", "regular expression")])
def test_a_pattern_that_cannot_be_meant_is_refused(home, seenit, pattern, words):
    write_settings(home, f'[errors]\ncauses = ["{pattern}"]\n')
    result = seenit("errors", STUCK)
    assert (result.exit_code != 0, words in result.output) == (True, True)


def test_changing_the_settings_brings_the_index_up_to_date(home, archive):
    archive.store.threads.put([THREAD])
    archive.indexer.update()
    assert indexed_errors(archive) == []
    write_settings(home, SETTINGS)
    with Archive(home, load_settings(home.settings_file)) as later:
        later.encoder = archive.encoder
        later.indexer.catch_up()
        assert indexed_errors(later) == [STUCK]
        archive.indexer.catch_up()  # a bot that still runs with the old settings does not undo it
        assert indexed_errors(later) == [STUCK]


def test_worker_processes_are_taught_too():
    teach(Lessons(errors=("stuck at height",)))
    [(_, [analysis])] = analysed([(0, [THREAD])], Analyser(), workers=1)
    assert [error.text for error in analysis.record.errors] == [STUCK]


def test_a_note_makes_its_own_line_an_error(answerer):
    archive, asked = answerer.archive, "any ideas?\n```\nquokkad: chain is stuck at height 977\n```"
    archive.store.threads.put([THREAD])
    key = save_note(archive.store, make_note(title="", error=STUCK, fix=Post(number=2, body="Run `quokkad --resync`.")))
    assert archive.indexer.apply_edits()
    answer = answerer.ask(asked)
    assert (answer.verdict, answer.fixes[0].key) == ("answer", key)
    archive.indexer.catch_up()
    assert STUCK in indexed_errors(archive)
    delete_note(archive.store, key)
    archive.indexer.catch_up()
    assert (read_errors(asked), STUCK in indexed_errors(archive)) == ([], False)


def test_a_pattern_that_would_hang_a_backtracking_matcher_is_read():
    assert read_errors("aaa " * 700, lessons=Lessons(errors=("aaa*" * 70 + "b",))) == []
