import pytest

from knowledge.fixes import Fix
from knowledge.fixes.quoting.pointers import MAX_HOPS, follow, link_numbers, pointer_in
from tests.knowledge.fixes.conversations import FORUM_URL, TRACKER_URL, thread_of

TOPIC = "https://forum.example.org/t/dlopen/77"
ISSUE = "https://github.com/acme/rocket/issues/7"


@pytest.mark.parametrize(
    ("url", "body", "target"),
    [
        (FORUM_URL, f"See {TOPIC}.", TOPIC),
        (FORUM_URL, f"This was answered [here]({TOPIC}/3)", f"{TOPIC}/3"),
        (FORUM_URL, f"Add `-ldl`, as in {TOPIC}", None),
        (FORUM_URL, f"As I said in {FORUM_URL}/2", None),
        (FORUM_URL, "See https://stackoverflow.com/questions/1/x", None),
        (FORUM_URL, "See #7", None),
        (TRACKER_URL, "Duplicate of #7", ISSUE),
        (TRACKER_URL, "Same as #7.", ISSUE),
        (TRACKER_URL, "Fixed by #7", None),
        (TRACKER_URL, "#7", None),
        (TRACKER_URL, "See https://github.com/acme/rocket/pull/7", None),
        (TRACKER_URL, "See https://github.com/acme/rocket/commit/1a2b3c4d", None),
    ],
)
def test_what_is_a_pointer(url, body, target):
    assert pointer_in(body, thread_of(url=url)) == target


def test_numbers_become_links_on_a_tracker():
    assert link_numbers("Fixed by #7.", thread_of(url=TRACKER_URL)) == f"Fixed by [#7]({ISSUE})."


@pytest.mark.parametrize(
    "text",
    ["`#7`", "```\n#7 main\n```", "[#7](https://a.b/7)", "https://a.b/c#7", "other/repo#7", "frame #7", "#7 0x4f"],
)
def test_other_numbers_stay(text):
    assert link_numbers(text, thread_of(url=TRACKER_URL)) == text


def fix(points_to=None):
    return Fix(
        post_number=2, text=points_to or "Add -ldl.", key="k", kind="thread", title="", chance=0.9, points_to=points_to
    )


def chain(hops):
    links = {f"https://a.b/t/{hop}": fix(f"https://a.b/t/{hop + 1}") for hop in range(1, hops)}
    return links | {f"https://a.b/t/{hops}": fix()}


@pytest.mark.parametrize("hops", [1, MAX_HOPS])
def test_pointers_are_followed_to_the_end(hops):
    assert follow(fix("https://a.b/t/1"), chain(hops).get).leads_to == fix()


@pytest.mark.parametrize(
    "archive",
    [{}, chain(MAX_HOPS + 1), {"https://a.b/t/1": fix("https://a.b/t/2"), "https://a.b/t/2": fix("https://a.b/t/1")}],
)
def test_a_dead_end_or_a_cycle_leads_nowhere(archive):
    start = fix("https://a.b/t/1")
    assert follow(start, archive.get) == start
