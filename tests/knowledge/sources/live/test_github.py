import asyncio
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from bot.settings.sync import SyncSettings
from knowledge.problems import SeenitError
from knowledge.sources.live import client
from knowledge.store.sources import Sources
from knowledge.store.threads import Outcome
from tests.fakes.github import TOKEN, FakeGitHub
from tests.fakes.sites import reply
from tests.knowledge.sources.files.reading import bodies


@pytest.fixture
def token(monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)


def test_issues_come_with_all_comments_and_their_closing_reason(github, sync, caplog):
    github.per_page = 2
    github.add_issue("Crash", "It crashes", *"abcde", state="closed", state_reason="not_planned")
    github.add_issue("A change", "Please merge", "Looks good", pull_request={})
    github.add_issue("No text", None)
    summary = sync(f"{github.origin}/Acme/Engine.git")
    crash = sync.thread(f"{github.url}/issues/1")
    assert (bodies(crash), crash.closed, crash.close_reason) == (["It crashes", *"abcde"], True, "not_planned")
    assert sync.numbers() == [1, 3]
    assert (summary.pull_requests, summary.skipped) == (1, {})
    assert github.paths("/2/comments") == github.paths("/3/comments") == []
    assert "Set GITHUB_TOKEN to add them" in caplog.text


def test_only_what_changed_is_read_again(github, sync):
    for _ in range(3):
        github.add_issue("Crash", "It crashes", "Why?")
    sync(github.url)
    github.comment(2, "Because")
    github.requests.clear()
    assert +sync(github.url).outcomes == {Outcome.CHANGED: 1, Outcome.UNCHANGED: 2}
    assert github.paths("/comments") == ["/api/v3/repos/acme/engine/issues/2/comments"]


def test_duplicates_name_their_original(github, sync, token):
    github.add_issue("First", "Text")
    github.add_issue("By comment", "Text", "Duplicate of #1", state="closed")
    github.add_issue("By button", "Text", state="closed", state_reason="duplicate")
    github.originals[3] = 1
    sync(github.url)
    assert [sync.thread(f"{github.url}/issues/{n}").duplicate_of for n in (2, 3)] == [f"{github.url}/issues/1"] * 2


@pytest.mark.parametrize("knows_duplicate_of", [True, False])
def test_a_duplicate_that_has_duplicates_is_not_its_own_original(github, sync, token, knows_duplicate_of):
    github.add_issue("First", "Text")
    for _ in range(2):
        github.add_issue("Again", "Text", state="closed", state_reason="duplicate")
    github.marked_duplicates, github.knows_duplicate_of = {2: 1, 3: 2}, knows_duplicate_of
    sync(github.url)
    assert sync.thread(f"{github.url}/issues/2").duplicate_of == f"{github.url}/issues/1"


def test_comments_that_repeat_for_ever_cost_only_their_issue(github, sync):
    async def same_page(request):
        link = request.url.update_query(after=len(github.requests))
        return await reply(200, b'[{"id": 7, "body": "Hm"}]', Link=f'<{link}>; rel="next"')(request)

    github.add_issue("Crash", "It crashes", "Why?")
    github.add_issue("Other", "Text")
    github.fail(same_page, "/1/comments", times=50)
    sync(github.url)
    assert (sync.numbers(), len(github.paths("/1/comments"))) == ([2], 2)
    assert "same page again" in sync.broken[0].detail


def test_deleted_and_transferred_issues_go(github, sync):
    for _ in range(3):
        github.add_issue("Crash", "It crashes")
    sync(github.url)
    del github.issues[1]
    github.transfer(2)
    assert sync(github.url).removed == 2
    assert sync.numbers() == [3]


@pytest.mark.parametrize("order", [("issues", "discussions"), ("discussions", "issues")])
def test_an_issue_that_becomes_a_discussion_stays(github, sync, token, order):
    github.add_issue("Question", "How?")
    sync(github.url)
    del github.issues[1]
    github.add_discussion("Question", "How?", number=1)
    for section in order:
        sync(f"{github.url}/{section}")
    assert [thread.url for thread in sync.archive.store.threads] == [f"{github.url}/discussions/1"]


def test_a_maintainers_mark_follows_its_comment(github, sync):
    github.add_issue("Crash", "It crashes", "Spam", "The fix", "Thanks")
    sync(github.url)
    key = sync.thread(f"{github.url}/issues/1").key
    sync.archive.store.threads.mark_fix(key, 3)
    for marked in (["The fix"], []):
        del github.comments[1][0]
        sync(github.url)
        assert [post.body for post in sync.archive.store.threads.get(key).posts if post.accepted] == marked


def test_discussions_come_in_order_of_time_with_their_chosen_answer(github, sync, token):
    github.per_page = 2
    number = github.add_discussion("How?", "Question", closed=True, stateReason="RESOLVED")
    first = github.discuss(number, "one")
    github.discuss(number, "two", author=None)
    replies = [github.discuss(number, body, under=first) for body in ("three", "four", "five")]
    github.discuss(number, "spam", isMinimized=True)
    github.discuss(number, "six")
    for _ in range(3):
        github.add_discussion("Other", "Text")
    sync(github.url)
    github.discussions[number]["answer"] = {"id": replies[2]["id"]}
    assert sync(github.url).outcomes[Outcome.CHANGED] == 1
    thread = sync.thread(f"{github.url}/discussions/{number}")
    assert bodies(thread) == ["Question", "one", "two", "three", "four", "five", "six"]
    assert [(post.body, post.reply_to, post.url) for post in thread.posts if post.accepted] == [
        ("five", 2, replies[2]["url"])
    ]
    assert (thread.close_reason, thread.posts[2].author) == ("completed", None)
    del github.discussions[number]
    assert sync(github.url).removed == 1


def test_graphql_errors_that_come_with_status_200_delete_nothing(github, sync, token):
    github.add_discussion("How?", "Question")
    github.fail(reply(200, b'{"errors": [{"type": "RATE_LIMITED"}]}', Retry_After=0), "graphql", times=2)
    sync(github.url)
    github.fail(reply(200, b'{"data": {"repository": null}, "errors": [{"type": "NOT_FOUND"}]}'), "graphql")
    with pytest.raises(SeenitError, match="Check that GITHUB_TOKEN"):
        sync(github.url)
    assert sync.numbers() == [1]


def test_a_spent_anonymous_limit_says_to_set_a_token(github, sync):
    github.fail(reply(403, b"{}", X_RateLimit_Limit=60, X_RateLimit_Remaining=0, X_RateLimit_Reset=9_999_999_999))
    with pytest.raises(SeenitError, match="Set GITHUB_TOKEN for a higher limit"):
        sync(github.url)


def test_an_expired_cursor_starts_the_walk_again(github, sync):
    github.per_page = 1
    for _ in range(3):
        github.add_issue("Crash", "It crashes")
    github.fail(reply(422, b'{"message": "Bad cursor"}'), "after=1", times=1)
    with pytest.raises(SeenitError, match="Bad cursor"):
        sync(github.url)
    assert Sources(sync.archive.store.database).get(f"{github.url}/issues").position is None
    sync(github.url)
    assert sync.numbers() == [1, 2, 3]


def test_a_next_page_on_another_host_gets_no_token(github, sync, token):
    with FakeGitHub() as other:
        first = b'[{"number": 1, "html_url": "https://example.org/a/b/issues/1", "title": "T", "body": ""}]'
        link = f'<{other.origin}/api/v3/repos/acme/engine/issues>; rel="next"'
        github.fail(reply(200, first, Link=link), "sort=created")
        sync(f"{github.url}/issues")
    assert [("Authorization" in seen.headers) for seen in other.requests] == [False]


def test_a_private_repository_needs_the_operators_word(github, sync, token):
    github.facts["private"] = True
    github.add_issue("Secret", "Text")
    with pytest.raises(SeenitError, match="private_repositories"):
        sync(github.url)
    sync.archive.settings = replace(sync.archive.settings, sync=SyncSettings(private_repositories=True))
    sync(github.url)
    assert sync.numbers() == [1]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/acme", "not a repository"),
        ("/acme/engine/issues/4", "not a repository"),
        ("/acme/nothing", "shows no repository acme/nothing"),
        ("/acme/engine/discussions", "only to a token"),
    ],
)
def test_a_wrong_address_is_explained(github, sync, path, message):
    with pytest.raises(SeenitError, match=message):
        sync(github.origin + path)


def test_a_wrong_token_is_explained(github, sync, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "expired")
    with pytest.raises(SeenitError, match=r"401 \(Bad credentials\)"):
        sync(github.url)


def test_a_sync_leaves_a_tenth_of_the_hourly_limit_for_links(github, sync, token, monkeypatch):
    github.hourly_limit, github.spent = 5000, 4490
    left_at_pauses = []

    async def next_hour(seconds):
        assert 1700 < seconds < 1900
        left_at_pauses.append(github.hourly_limit - github.spent)
        github.spent = 0

    monkeypatch.setattr(client, "asyncio", SimpleNamespace(sleep=next_hour, to_thread=asyncio.to_thread))
    for _ in range(12):
        github.add_issue("Crash", "It crashes", "Here too")
    sync(github.url)
    assert (left_at_pauses, len(sync.numbers())) == ([500], 12)


@pytest.mark.parametrize(("given", "limit", "duration"), [("", 60, "2.5 hours"), (TOKEN, 5000, "2 minutes")])
def test_a_first_sync_says_how_long_it_will_take(github, sync, monkeypatch, given, limit, duration):
    monkeypatch.setenv("GITHUB_TOKEN", given)
    github.hourly_limit, said = limit, []
    for _ in range(144):
        github.add_issue("Crash", "It crashes", "Here too")
        github.add_pull("Fix")

    def announce(forecast):
        said.append(forecast)
        raise InterruptedError

    with pytest.raises(InterruptedError):
        sync(github.url, announce=announce)
    assert f"takes some {duration}" in said[0]
    assert ("Set GITHUB_TOKEN" in said[0]) == (not given)
