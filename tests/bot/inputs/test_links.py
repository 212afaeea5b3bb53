import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from yarl import URL

from bot.inputs import Inputs
from bot.inputs.links import ActionsRun, GistLink, PasteLink, links_in
from bot.settings.inputs import InputSettings
from knowledge.store.sources import Source
from tests.fakes.github import TOKEN
from tests.fakes.links import FakeFiles, FakeGitHubLogs
from tests.fakes.sites import dropped, reply
from tests.samples import SOLVED_PASTE, link_error

GIST = "aa5a315d61ae9438b18d"
SITES = ["https://paste.example/raw/{id}"]


@pytest.fixture
def site():
    with FakeFiles() as files:
        yield files


@pytest.fixture
def github(site, monkeypatch):
    with FakeGitHubLogs(site) as fake:
        monkeypatch.setenv("GITHUB_SERVER_URL", fake.origin)
        monkeypatch.delenv("GITHUB_API_URL", raising=False)
        monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
        yield fake


@pytest.fixture
def inputs(site, github):
    settings = InputSettings(paste_sites=(f"{site.origin}/raw/{{id}}",))
    return Inputs(settings, lambda: [Source(url=f"{github.origin}/Acme/Engine/issues", kind="github issues")])


def found(read):
    assert not read.remarks
    return read.errors[0].names[0]


def refusal(read):
    assert not read.errors
    return " ".join(read.remarks)


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("see <https://github.com/A/b/actions/runs/12|this>", ActionsRun("a/b", 12, None, None)),
        ("(https://github.com/a/b/actions/runs/12/job/34?pr=5#step:4:9).", ActionsRun("a/b", 12, None, 34)),
        ("https://www.github.com/a/b/actions/runs/12/attempts/2", ActionsRun("a/b", 12, 2, None)),
        ("https://github.com/a/b/runs/34?check_suite_focus=true", ActionsRun("a/b", None, None, 34)),
        (f"https://gist.github.com/jo/{GIST}#file-log", GistLink(GIST, "log")),
        (f"https://gist.github.com/{GIST}.", GistLink(GIST)),
        (f"https://gist.github.com/1234/{GIST}", GistLink(GIST)),
        (f"https://gist.githubusercontent.com/jo/{GIST}/raw/{'c' * 40}/log.txt", GistLink(GIST, "log.txt")),
        ("https://github.com/a/b/pull/5/checks?check_run_id=34", ActionsRun("a/b", None, None, 34)),
        (f"https://github.com/a/b/commit/{'c' * 40}/checks/34/logs", ActionsRun("a/b", None, None, 34)),
        ("https://github.com/a/b/pull/5/checks", None),
        ("http://www.paste.example/Ab3dE?x=1", PasteLink("https://paste.example/raw/Ab3dE")),
        ("https://paste.example/Ab3dE/raw", PasteLink("https://paste.example/raw/Ab3dE")),
        ("https://paste.example/", None),
        ("https://paste.example:8080/Ab3dE", None),
        ("https://paste.example@other.example/Ab3dE", None),
        ("https://github.com.other.example/a/b/actions/runs/12", None),
        ("https://github.com/a/b/issues/12", None),
    ],
)
def test_what_a_link_stands_for(text, target, monkeypatch):
    monkeypatch.delenv("GITHUB_SERVER_URL", raising=False)
    assert [link.target for link in links_in(text, SITES)] == [target]


@given(st.lists(st.sampled_from([*"/.@:?#%\\[é", "..", "%2F", "abc", "raw", "paste.example", "other.example"])))
def test_no_link_moves_a_request_off_the_operators_address(pieces):
    for link in links_in("https://paste.example" + "".join(pieces), SITES):
        assert link.target is None or URL(link.target.address).parent == URL("https://paste.example/raw")


async def test_a_run_gives_the_job_that_failed_first_and_the_token_stays_with_the_api(inputs, github, site):
    for _ in range(120):
        github.add_job(7, "All is well.", "success")
    github.add_job(7, link_error("first_one"))
    later = github.add_job(7, link_error("later_one"))
    github.runs[7].reverse()
    assert found(await inputs.read(f"any idea? {github.url}/actions/runs/7")) == "first_one"
    assert found(await inputs.read(f"{github.url}/actions/runs/7/job/{later}")) == "later_one"
    assert [seen.query for seen in site.requests] == [{"sig": "a+b="}] * 2
    assert not any("Authorization" in seen.headers for seen in site.requests)


async def test_of_a_long_job_the_end_is_read(inputs, github):
    github.add_job(7, "Compiling another file\n" * 5000 + SOLVED_PASTE)
    assert found(await inputs.read(f"{github.url}/actions/runs/7", max_mb=0.1)) == "dlopen"
    assert "up to 0.01 MB" in refusal(await inputs.read(f"{github.url}/actions/runs/7", max_mb=0.01))


async def test_runs_that_may_not_be_read_say_why(inputs, github, site, monkeypatch):
    github.add_job(7, SOLVED_PASTE)
    github.add_job(8, "Fine.", "success")
    assert "that I follow" in refusal(await inputs.read(f"{github.origin}/acme/other/actions/runs/7"))
    assert not github.requests
    assert "has failed" in refusal(await inputs.read(f"{github.url}/actions/runs/8"))
    assert "gone" in refusal(await inputs.read(f"{github.url}/actions/runs/9"))
    github.facts["private"] = True
    assert "private" in refusal(await inputs.read(f"{github.url}/actions/runs/7"))
    github.facts["private"] = False
    monkeypatch.delenv("GITHUB_TOKEN")
    assert "GITHUB_TOKEN" in refusal(await inputs.read(f"{github.url}/actions/runs/7"))
    assert not site.requests


async def test_a_log_is_not_fetched_from_an_unsafe_address(inputs, github):
    github.add_job(7, SOLVED_PASTE)
    github.fail(reply(302, Location="/1"), "/logs")
    assert "not safe" in refusal(await inputs.read(f"{github.url}/actions/runs/7"))


@pytest.mark.parametrize("padding", [0, 60_000], ids=["short", "truncated"])
async def test_a_gist_is_read_whole(inputs, github, padding):
    github.add_gist(GIST, "Compiling another file\n" * padding + SOLVED_PASTE)
    assert found(await inputs.read(f"{github.origin}/gist/jo/{GIST}")) == "dlopen"


async def test_a_paste_is_fetched_by_its_id_with_no_token(inputs, site):
    site.texts["/raw/Ab3dE"] = SOLVED_PASTE
    assert found(await inputs.read(f"make: *** [all] Error 2\nlog: {site.origin}/view/Ab3dE?next=/x")) == "dlopen"
    (seen,) = site.requests
    assert (seen.path, seen.query, "Authorization" in seen.headers) == ("/raw/Ab3dE", {}, False)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (reply(302, Location="/raw/Other"), "leads elsewhere"),
        (reply(200, b"<html>Are you human?", Content_Type="text/html"), "not the plain text"),
        (reply(200, b"x" * (2 << 20)), "up to 1 MB"),
        (reply(500), "answered 500"),
        (dropped, "did not answer"),
    ],
)
async def test_a_paste_site_that_misbehaves_becomes_a_remark(inputs, site, fault, cause):
    site.texts["/raw/Other"] = SOLVED_PASTE
    site.fail(fault, "Ab3dE")
    assert cause in refusal(await inputs.read(f"{site.origin}/Ab3dE", max_mb=1))
    assert not site.paths("Other")


async def test_other_links_are_named_and_not_opened(site, github):
    inputs = Inputs(InputSettings(github_links=False), list)
    for link in (f"{site.origin}/raw/Ab3dE", f"{github.origin}/gist/{GIST}"):
        assert "I did not open the link to 127.0.0.1." in refusal(await inputs.read(link))
    assert not site.requests and not github.requests


async def test_a_link_beside_a_real_error_is_left_alone(inputs, site):
    assert found(await inputs.read(f"{SOLVED_PASTE}\n{site.origin}/Ab3dE")) == "dlopen"
    assert not site.requests


async def test_links_have_an_hourly_limit(site):
    inputs = Inputs(InputSettings(paste_sites=(f"{site.origin}/raw/{{id}}",)), list)
    refusals = [refusal(await inputs.read(f"{site.origin}/Abc{number}")) for number in range(201)]
    assert ["too many links" in text for text in refusals] == [False] * 200 + [True]
    assert len(site.requests) == 200


def test_the_terminal_opens_a_run_of_a_followed_repository(seenit, archive, github):
    github.add_job(7, SOLVED_PASTE)
    link = f"{github.url}/actions/runs/7"
    assert "that I follow" in seenit("errors", link).stderr
    archive.store.sources.add(f"{github.url}/issues", "github issues")
    assert "dlopen" in json.loads(seenit("errors", "--json", link).stdout)["errors"][0]["text"]


@pytest.mark.parametrize("site", ["paste.example/{id}", "https://paste.example/raw", "https://{id}.example/"])
def test_a_paste_site_needs_its_id_in_the_path(site):
    with pytest.raises(ValueError, match=r"\{id\} in its path"):
        InputSettings(paste_sites=(site,))


@pytest.mark.parametrize("ending", ["#file-my-build-log", "#file-my-build-log-L3-L9", "/raw/My%20build.log"])
async def test_a_link_to_one_file_of_a_gist_reads_that_file(inputs, github, ending):
    for number in range(6):
        github.add_gist(GIST, link_error("sqrt"), f"{number}.log")
    github.add_gist(GIST, SOLVED_PASTE, "My build.log")
    assert found(await inputs.read(f"{github.origin}/gist/jo/{GIST}{ending}")) == "dlopen"
    assert found(await inputs.read(f"{github.origin}/gist/jo/{GIST}#file-renamed-log")) == "sqrt"


async def test_a_spent_limit_is_not_blamed_on_the_tokens_permissions(inputs, github, caplog):
    github.hourly_limit = github.spent = 5000
    assert "limit" in refusal(await inputs.read(f"{github.url}/actions/runs/7"))
    assert "may read Actions" not in caplog.text
