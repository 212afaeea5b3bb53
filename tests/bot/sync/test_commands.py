"""`seenit sync` and `seenit sources`."""

import json

import pytest

from bot.sync.running import alone_on
from tests.fakes.discourse import HELP
from tests.fakes.github import TOKEN
from tests.fakes.sites import reply
from tests.samples import link_error

PASTE = link_error("quokka_hop")

pytestmark = pytest.mark.usefixtures("archive")


@pytest.fixture
def solved(forum):
    return forum.add("No quokka", f"```\n{PASTE}\n```", "Link libquokka.", accepted=2, category=HELP)


def listed(seenit):
    return {source["url"]: source for source in json.loads(seenit("sources", "--json").stdout)}


def best_title(seenit):
    matches = json.loads(seenit("ask", PASTE, "--json").stdout)["matches"]
    return matches[0]["title"] if matches else None


def test_one_command_takes_a_forums_address_to_an_answer(seenit, forum, solved):
    forum.add("Icons", "Where are they?")
    result = seenit("sync", f"{forum.url}/latest")
    assert (result.exit_code, result.stdout.splitlines()) == (
        0,
        [
            "Threads: 2 added, 0 changed, 0 unchanged, 0 skipped.",
            "With an error: 1. With an accepted fix: 1. With an inferred fix: 0.",
        ],
    )
    answer = json.loads(seenit("ask", PASTE, "--json").stdout)
    assert answer["matches"][0]["fix"]["url"] == f"{forum.url}/t/topic-about-{solved}/{solved}/2"


def test_with_no_address_every_source_is_brought_up_to_date(seenit, forum, github, solved):
    gone = forum.add("Spam", "Buy now.")
    seenit("sync", forum.url, f"{github.url}/issues")
    github.add_issue("New", "How?")
    forum.post(solved, "Thanks!")
    del forum.topics[gone]
    figures = json.loads(seenit("sync", "--json").stdout)
    assert figures.items() >= {"added": 1, "changed": 1, "removed": 1, "failed": []}.items()


def test_full_finds_an_edit_that_no_list_shows(seenit, forum, solved):
    seenit("sync", forum.url)
    forum.edit(solved, 2, "Link libquokka2.")
    assert "0 changed" in seenit("sync").stdout
    assert "1 changed" in seenit("sync", "--full").stdout


def test_one_source_that_fails_does_not_stop_the_others(seenit, forum, github):
    seenit("sync", forum.url, f"{github.url}/issues")
    github.add_issue("New", "How?")
    forum.fail(reply(200, b"<html>Log in</html>"))
    result = seenit("sync")
    assert result.exit_code == 1 and "1 added" in result.stdout
    assert f"Could not finish {forum.url}" in result.stderr and "HTML page" in result.stderr
    assert "then failed" in (table := seenit("sources").stdout) and "HTML page" in table
    assert listed(seenit)[f"{github.url}/issues"]["problem"] is None


def test_a_topic_that_cannot_be_read_is_named_and_the_rest_is_indexed(seenit, forum, solved):
    broken = forum.add("Broken", "How?")
    forum.fail(reply(500), f"/t/{broken}.json")
    result = seenit("sync", forum.url)
    assert result.exit_code == 1 and f"number {broken}: server error" in result.stderr
    assert best_title(seenit) == "No quokka"


def test_a_mistyped_address_is_not_stored(seenit, forum):
    result = seenit("sync", f"{forum.url}/froum")
    assert result.exit_code == 1 and "does not answer as a Discourse forum" in result.stderr
    assert listed(seenit) == {}


@pytest.mark.parametrize(("command", "status"), [("sync", 1), ("sources", 0)])
def test_with_no_source_it_says_how_to_add_one(seenit, command, status):
    result = seenit(command)
    assert result.exit_code == status and "`seenit sync URL`" in result.output


def test_two_syncs_of_one_source_get_a_clear_message(seenit, home, forum):
    with alone_on(home, forum.url):
        result = seenit("sync", forum.url)
    assert result.exit_code == 1 and "Another seenit is syncing" in result.stderr


def test_a_sync_beside_a_long_import_stores_its_threads(seenit, archive, forum, solved):
    with archive.indexer.writing():
        result = seenit("sync", forum.url)
    assert result.exit_code == 0 and "Another seenit is writing the index" in result.stderr
    assert archive.store.threads.count() == 1


def test_sources_shows_kind_threads_and_last_sync(seenit, forum, solved):
    seenit("sync", forum.url)
    source = listed(seenit)[forum.url]
    assert (source["kind"], source["threads"], source["problem"]) == ("discourse", 1, None)
    row = seenit("sources", "list").stdout.splitlines()[-1].split()
    assert row[:4] == [forum.url, "discourse", "1", source["synced_at"][:10]]


@pytest.mark.parametrize("keep", [False, True])
def test_a_removed_source_takes_its_threads_unless_told_otherwise(seenit, forum, solved, keep):
    seenit("sync", forum.url)
    assert seenit("sources", "remove", f"{forum.url}/", *["--keep-threads"] * keep).exit_code == 0
    assert listed(seenit) == {}
    assert (best_title(seenit) == "No quokka") == keep
    seenit("sync", forum.url)
    assert listed(seenit)[forum.url]["threads"] == 1


def test_a_thread_that_another_source_holds_too_stays(seenit, forum, solved):
    seenit("sync", f"{forum.url}/c/help", forum.url)
    assert "Threads removed: 0" in seenit("sources", "remove", forum.url).stdout
    assert [source["threads"] for source in listed(seenit).values()] == [1]


def test_a_repositorys_address_means_its_issues_and_its_discussions(seenit, github, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    seenit("sync", github.url)
    assert [source["kind"] for source in listed(seenit).values()] == ["github-discussions", "github-issues"]
    seenit("sources", "remove", github.url)
    assert listed(seenit) == {}


def test_removing_what_is_no_source_names_those_that_are(seenit, forum):
    seenit("sync", forum.url)
    result = seenit("sources", "remove", f"{forum.url}/other")
    assert result.exit_code == 1 and f"The sources are: {forum.url}." in result.stderr
