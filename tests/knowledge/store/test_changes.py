import json
from contextlib import closing

import pytest

from bot.maintenance.importing import store_all
from knowledge.sources.files.jsonl import to_record
from knowledge.sources.files.reading import read_paths
from knowledge.sources.github_changes import to_rest_record
from knowledge.sources.model import ReadOptions
from knowledge.store import Store

REPOSITORY = "https://github.com/acme/engine"
QUOTING = "Fixes\n```\nmain.cc:3:1: error: 'floor' was not declared in this scope\n```"


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "store.sqlite")) as store:
        yield store


@pytest.fixture
def load(store, tmp_path):
    def load(*records, into=store, **options):
        (file := tmp_path / "records.json").write_text(json.dumps(records))
        return store_all(into, read_paths([file], ReadOptions(**options)), pytest.fail)

    return load


def pull(number=7, title="Include cmath", **fields):
    link = {"number": number, "html_url": f"{REPOSITORY}/pull/{number}", "title": title, "user": {"login": "ada"}}
    return link | {"state": "closed", "merged_at": "2024-03-10T09:00:00Z"} | fields


def release(tag, day, **fields):
    return {
        "html_url": f"{REPOSITORY}/releases/tag/{tag}",
        "tag_name": tag,
        "published_at": f"2024-03-{day:02}",
    } | fields


@pytest.mark.parametrize("path", ["/issues/7", "/pull/7", "/pull/7/files#diff-1"])
def test_a_pull_request_is_described_under_any_of_its_addresses(store, load, path):
    load(release("v1.0", 1), release("v1.1", 20, name="Spring"), release("v1.2", 25), pull())
    found = store.changes.describe("http://github.com/Acme/Engine" + path)
    assert (found.number, found.title, found.state, found.merged_at.day) == (7, "Include cmath", "merged", 10)
    assert (found.release.name, found.release.url, found.release.date.day) == (
        "Spring",
        release("v1.1", 1)["html_url"],
        20,
    )
    assert store.changes.describe("https://github.com/acme/other" + path) is None


@pytest.mark.parametrize(
    ("fields", "releases", "tag"),
    [
        ({}, [release("v2.1", 11, draft=True), release("v2.2", 12, prerelease=True), release("v2.3rc1", 13)], None),
        ({}, [release("v1.9.5", 11), release("v2.0.1", 12)], "v2.0.1"),
        ({"base": {"ref": "1.9.x"}}, [release("v2.0.1", 11), release("v1.9.5", 12)], "v1.9.5"),
        ({"base": {"ref": "release/v1.9"}}, [release("v2.0.1", 11)], None),
        ({"base": {"ref": "fix-1234"}}, [release("v2.0.1", 11)], "v2.0.1"),
        ({"title": "Fix it [release-v1.9]"}, [release("v2.0.1", 11), release("v1.9.5", 12)], "v1.9.5"),
        ({"title": "Use zlib (1.3)"}, [release("v2.0.1", 11)], "v2.0.1"),
        ({}, [release("v2.0.1", 9, target_commitish="v2.0"), release("v2.0.2", 11), release("v2.1", 12)], "v2.1"),
        ({"merged_at": None}, [release("v2.1", 11)], None),
    ],
)
def test_the_first_release_that_holds_it(store, load, fields, releases, tag):
    load(pull(**fields), release("v2.0.0", 1), *releases)
    found = store.changes.describe(f"{REPOSITORY}/pull/7").release
    assert (found and found.tag) == tag


def test_the_spellings_of_gh_and_of_the_list_of_issues(store, load):
    from_gh = {"number": 1, "title": "A", "state": "MERGED", "mergedAt": "2024-03-10T09:00:00Z", "baseRefName": "main"}
    listed = {"number": 2, "title": "B", "state": "closed", "pull_request": {"merged_at": None}}
    load(from_gh, listed, {"tagName": "v1", "publishedAt": "2024-03-11", "isDraft": False}, base_url=REPOSITORY)
    first, second = (store.changes.describe(f"{REPOSITORY}/pull/{number}") for number in (1, 2))
    assert (first.state, first.branch, first.release.tag, second.state) == ("merged", "main", "v1", "closed")


def test_an_older_file_does_not_undo_a_merge(store, load):
    load(pull(), pull(state="open", merged_at=None))
    assert store.changes.describe(f"{REPOSITORY}/pull/7").state == "merged"


def test_only_a_merged_one_that_quotes_an_error_is_a_thread_and_it_is_not_counted(store, load):
    summary = load(
        pull(1, body=QUOTING),
        pull(2, "Fix undefined reference to `dlopen'"),
        pull(3, body=QUOTING, merged_at=None),
        pull(4, "Add a missing check for failed reads"),
        pull(5, body=QUOTING, user={"login": "updater[bot]"}),
    )
    assert [(thread.id, thread.kind, thread.created_at.day) for thread in store.threads] == [
        ("1", "change", 10),
        ("2", "change", 10),
    ]
    assert (store.threads.count(), summary.outcomes.total()) == (0, 0)
    assert (summary.pull_requests, summary.pull_requests_with_error) == (5, 2)


def test_forgetting_covers_them_for_good(store, load):
    records = pull(1, body=QUOTING), pull(2), pull(3, user={"login": "bo"}), pull(4, user={"login": "bo"})
    load(*records)
    store.threads.forget_author("Ada")
    store.threads.forget_thread("github.com/acme/engine/issues/3")
    for _ in range(2):
        assert ([change.number for change in store.changes], list(store.threads)) == ([4], [])
        load(*records)


def test_an_export_reads_back(store, load, tmp_path):
    load(pull(body=QUOTING, base={"ref": "main"}), pull(8, merged_at=None), release("v1.1", 20))
    threads = [to_record(thread) for thread in store.threads]
    assert [record["kind"] for record in threads] == ["change"]
    with closing(Store(tmp_path / "other.sqlite")) as other:
        load(*threads, *map(to_rest_record, store.changes), into=other)
        assert (list(other.threads), list(other.changes)) == (list(store.threads), list(store.changes))
