import pytest

from tests.fakes.sites import reply

QUOTING = "Fixes\n```\nmain.cc:3:1: error: 'floor' was not declared in this scope\n```"


@pytest.fixture
def describe(github, sync):
    return lambda number: sync.archive.store.changes.describe(f"{github.url}/issues/{number}")


def test_a_pull_request_is_followed_from_opening_to_release(github, sync, describe):
    number = github.add_pull("Include cmath", QUOTING, merged=False)
    sync(github.url)
    assert (describe(number).state, sync.numbers()) == ("open", [])
    github.merge(number)
    sync(github.url)
    assert (describe(number).state, describe(number).release) == ("merged", None)
    assert sync.thread(f"{github.url}/pull/{number}").kind == "change"
    github.add_release("v2.0-rc1", prerelease=True)
    github.add_release("v2.0")
    summary = sync(github.url)
    assert (describe(number).release.name, summary.releases, summary.outcomes.total()) == ("v2.0", 1, 0)
    assert sync.archive.store.sources.thread_count(f"{github.url}/issues") == 0


def test_each_branch_has_its_own_release(github, sync, describe):
    github.per_page = 2
    github.add_release("v1.4.0")
    github.add_pull("Earlier backport", branch="release-1.4")
    on_main, backport = github.add_pull("Fix"), github.add_pull("Fix", branch="release-1.4")
    for tag in ("v1.4.1", "v1.5.0", "v1.4.2"):
        github.add_release(tag)
    sync(github.url)
    assert [describe(number).release.tag for number in (on_main, backport)] == ["v1.5.0", "v1.4.1"]


def test_with_nothing_new_it_costs_one_request(github, sync):
    github.per_page = 2
    for minor in range(5):
        github.add_pull("Fix")
        github.add_release(f"v1.{minor}")
    sync(github.url)
    github.requests.clear()
    sync(github.url)
    assert (len(github.paths("/releases")), github.paths("/pulls")) == (1, [])
    github.add_pull("One more")
    sync(github.url)
    assert len(github.paths("/pulls")) == 1


def test_what_github_deletes_or_edits_away_goes(github, sync, describe):
    deleted, edited = github.add_pull("Spam", QUOTING), github.add_pull("Include cmath", QUOTING)
    github.add_release("v1.0")
    sync(github.url)
    del github.issues[deleted], github.branches[deleted], github.releases[0]
    github.issues[edited]["body"] = "Tidier."
    sync(github.url, full=True)
    assert (describe(deleted), describe(edited).release, sync.numbers()) == (None, None, [])


@pytest.mark.parametrize("keep", [True, False])
def test_they_go_with_their_source(github, sync, keep):
    github.add_pull("Include cmath", QUOTING)
    github.add_release("v1.0")
    sync(github.url)
    sync.archive.store.sources.remove(f"{github.url}/issues", keep_threads=keep)
    assert (len(list(sync.archive.store.changes)), len(sync.numbers())) == ((2, 1) if keep else (0, 0))


def test_a_token_that_may_read_only_issues_still_syncs_them(github, sync, caplog):
    github.add_issue("Crash", "It crashes")
    github.fail(reply(403, b'{"message": "Resource not accessible"}'), "/releases")
    sync(github.url)
    assert sync.numbers() == [1]
    assert "cannot name the release" in caplog.text


@pytest.mark.parametrize(("most_listed", "pages"), [(6, 4), (1000, 10)])
def test_releases_past_the_end_of_the_list_neither_fail_a_sync_nor_are_lost(github, sync, most_listed, pages):
    github.per_page, github.most_listed_releases = 2, most_listed
    github.add_release("v1.0")
    sync(github.url)
    for night in range(30):
        github.add_release(f"nightly-{night}", prerelease=True)
    github.add_release("v2.0")
    github.requests.clear()
    sync(github.url, full=True)
    assert sync.archive.store.changes.release_tags(f"{github.url}/issues") == {"v1.0", "v2.0"}
    assert len(github.paths("/releases")) == pages


def test_old_pre_releases_are_not_read_again(github, sync):
    github.per_page = 2
    for night in range(9):
        github.add_release(f"nightly-{night}", prerelease=True)
    sync(github.url)
    github.requests.clear()
    sync(github.url)
    assert len(github.paths("/releases")) == 1
