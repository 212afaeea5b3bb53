import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from knowledge.fixes.conversation.features import FEATURES
from knowledge.fixes.conversation.reading import MAX_REPLIES, read_conversation
from knowledge.fixes.conversation.weighing import SHIPPED_WEIGHTS, load_fix_model
from knowledge.fixes.resolving import resolve
from knowledge.sources.files.reading import read_paths
from knowledge.sources.model import ReadOptions
from tests.knowledge.fixes.conversations import QUESTION, TRACKER_URL, thread_of

ADVICE = ("bob", "You need to link libdl. Add `-ldl` after the object files.")
THANKS = ("ada", "Thanks, that worked!")
DETAILS = ("cy", "Which compiler version are you using? Can you post the full log?")
OTHER_ADVICE = ("cy", "Try deleting the build folder and running cmake again.")

SOLVED = {
    "the asker confirms": ([ADVICE, THANKS], 2),
    "details come first": ([DETAILS, ("ada", "gcc 12.2 on Debian."), ADVICE, THANKS], 4),
    "the first advice fails": ([OTHER_ADVICE, ("ada", "That didn't help, still the same error."), ADVICE, THANKS], 4),
    "the asker names the helper": ([ADVICE, OTHER_ADVICE, ("ada", "@bob thanks, linking libdl fixed it.")], 2),
    "the asker finds it": (
        [DETAILS, ("ada", "Never mind, I figured it out. The problem was the order: I had to put `-ldl` last.")],
        3,
    ),
    "another person confirms": ([ADVICE, ("dee", "I had the same error and this worked for me, thanks.")], 2),
    "a pull request": ([DETAILS, ("bob", "Fixed in https://github.com/acme/rocket/pull/41")], 3),
    "others ask on afterwards": ([ADVICE, THANKS, ("dee", "Same here. Any update?")], 2),
}
UNSOLVED = {
    "no reply": [],
    "same here": [("bob", "Same here."), ("cy", "I have the same problem, did you find a solution?")],
    "any update": [("ada", "Any update?"), ("ada", "Bump. Can anyone help?")],
    "a request for details": [DETAILS],
    "details given": [DETAILS, ("ada", "gcc 12.2, here it is:\n```\ncollect2: error: ld returned 1\n```")],
    "still fails": [OTHER_ADVICE, ("ada", "That didn't work, it still fails with the same error. Any other ideas?")],
    "sent elsewhere": [("bob", "Please report this to their issue tracker.")],
}


@pytest.mark.parametrize("name", SOLVED)
def test_the_fix_is_inferred(name):
    replies, number = SOLVED[name]
    resolution = resolve(thread_of(*replies))
    assert (resolution.fix.post_number, resolution.fix.accepted) == (number, False)
    assert 0.5 < resolution.fix.chance <= resolution.solved < 1


@pytest.mark.parametrize("name", UNSOLVED)
def test_no_fix_is_made_up(name):
    assert resolve(thread_of(*UNSOLVED[name])).fix is None


def test_a_mark_wins_over_the_conversation():
    resolution = resolve(thread_of(ADVICE, THANKS, ("cy", "Or use the static build.", {"accepted": True})))
    assert (resolution.fix.post_number, resolution.fix.accepted, resolution.fix.chance) == (4, True, 1)


@pytest.mark.parametrize("fields", [{"fix_rejected": True}, {"kind": "title"}, {"posts": ()}])
def test_some_threads_never_have_a_fix(fields):
    resolution = resolve(thread_of((*ADVICE, {"accepted": True}), **fields))
    assert (resolution.fix, resolution.solved) == (None, 0)


@pytest.mark.parametrize("kind", ["note", "builtin"])
def test_a_note_is_quoted_whole(kind):
    body = "One more step to take. " * 80 + "Done."
    fix = resolve(thread_of(("bob", body, {"accepted": True}), kind=kind)).fix
    assert (fix.text, fix.shortened) == (body, False)


def test_a_stale_bot_closes_nothing():
    sweep = ("stale[bot]", "This issue has been automatically closed as resolved due to inactivity.", {"bot": True})
    swept = resolve(thread_of(DETAILS, sweep, closed=True, close_reason="completed"))
    assert swept == resolve(thread_of(DETAILS))


@pytest.mark.parametrize("fields", [{"title": "[SOLVED] Link fails"}, {"tagged_solved": True}])
def test_saying_solved_counts(fields):
    assert resolve(thread_of(OTHER_ADVICE, **fields)).solved > resolve(thread_of(OTHER_ADVICE)).solved


def test_unsolved_in_a_title_does_not():
    assert (
        resolve(thread_of(OTHER_ADVICE, title="[Unsolved] Link fails")).solved
        == resolve(thread_of(OTHER_ADVICE)).solved
    )


@pytest.mark.parametrize("replies", [[], [DETAILS]])
def test_an_answer_edited_into_the_question_is_quoted_alone(replies):
    answer = "EDIT: solved it by adding `-ldl` to the link line."
    fix = resolve(thread_of(*replies, question=f"{QUESTION}\n\n{answer}")).fix
    assert (fix.post_number, fix.text, fix.shortened) == (1, answer, True)


@pytest.mark.parametrize(
    "edit",
    [
        "EDIT: it still fails with clang.",
        "Update: I use gcc 12.",
        "Solution: does anyone have one?",
        "## Solution\nThe build should link libdl.",
        "I figured out how to compile it, and now I need to link.",
        "```\nupdate: solved 3 dependencies\n```",
    ],
)
def test_other_edits_are_no_answer(edit):
    assert resolve(thread_of(question=f"{QUESTION}\n\n{edit}")).fix is None


def test_votes_choose_between_answers():
    def winner(first, second):
        answers = (
            ("bob", "You need to add `-ldl`.", {"score": first}),
            ("cy", "You need to use `-ldl`.", {"score": second}),
        )
        return resolve(thread_of(*answers)).fix.post_number

    assert (winner(60, 0), winner(0, 60)) == (2, 3)


def test_it_works_without_authors():
    thread = thread_of(DETAILS, ADVICE, THANKS)
    nameless = replace(thread, posts=tuple(replace(post, author=None) for post in thread.posts))
    assert resolve(nameless).fix.post_number == 3


@pytest.mark.parametrize(
    ("later", "carried"),
    [
        ("Good. The fix is now merged. Have fun.", "The fix is now merged."),
        ("Fixed in 1.4.", "Fixed in 1.4."),
        ("It is merged, if you update it should link.", "It is merged, if you update it should link."),
        ("That could be merged one day.", None),
        ("It is not merged yet.", None),
        ("Has it been merged?", None),
        ("I will try again once it is merged.", None),
        ("A post was merged into an existing topic: Other", None),
    ],
)
def test_a_later_release_is_carried_along(later, carried):
    fix = resolve(thread_of(("bob", "See the patch.", {"accepted": True}), ("cy", later))).fix
    assert (fix.follow_up and fix.follow_up.text) == carried


def test_news_of_a_merge_follows_the_change_and_does_not_replace_it():
    change = ("bob", "Here is a patch: https://github.com/acme/rocket/pull/41")
    fix = resolve(thread_of(change, ("bob", "The fix is now merged, so update to master."), THANKS)).fix
    assert (fix.post_number, fix.follow_up.post_number) == (2, 3)


def test_a_duplicate_points_to_its_original():
    original = "https://github.com/acme/rocket/issues/7"
    closing = {"url": TRACKER_URL, "closed": True, "close_reason": "duplicate", "duplicate_of": original}
    fix = resolve(thread_of(DETAILS, ("bob", "Duplicate of #7"), **closing)).fix
    assert (fix.post_number, fix.points_to, fix.text) == (3, original, f"Duplicate of [#7]({original})")
    silent = resolve(thread_of(**closing)).fix
    assert (silent.points_to, silent.author) == (original, None)


def test_a_reply_that_only_points_elsewhere_is_a_pointer():
    other = "https://forum.example.org/t/dlopen/77"
    assert resolve(thread_of(("bob", f"This looks like the same problem: {other}"))).fix.points_to == other


def test_a_notice_of_a_split_is_no_pointer():
    notice = ("bob", "A post was split to a new topic: https://forum.example.org/t/other/77", {"accepted": True})
    assert resolve(thread_of(notice)).fix.points_to is None


def test_other_weights_can_be_given(tmp_path):
    weights = json.loads(SHIPPED_WEIGHTS.read_bytes())
    weights["linear"][-1] -= 20
    (tmp_path / "doubting.json").write_text(json.dumps(weights))
    assert resolve(thread_of(ADVICE, THANKS), load_fix_model(tmp_path / "doubting.json")).fix is None


def test_only_so_much_of_a_huge_thread_is_read():
    conversation = read_conversation(thread_of(*[("bob", "Same here.")] * 3000, ADVICE, THANKS))
    assert len(conversation.posts) == MAX_REPLIES + 1


def test_the_weights_belong_to_these_features():
    weights = json.loads(SHIPPED_WEIGHTS.read_bytes())
    assert weights["features"] == list(FEATURES)


PIECES = st.sampled_from(["```", "`", "\n", " ", "#1", "@", "fixed", "not", "edit:", "?", "https://a.b/t/1", "[", "]("])
BODIES = st.text(max_size=40) | st.lists(PIECES | st.text(max_size=3), max_size=30).map("".join)


@given(BODIES, st.lists(st.tuples(st.sampled_from(["ada", "bob", "", None]), BODIES), max_size=5), st.booleans())
def test_any_thread_resolves_to_probabilities(question, replies, on_tracker):
    thread = thread_of(*replies, question=question, url=TRACKER_URL if on_tracker else None)
    resolution = resolve(thread)
    assert all(one.text and 0 <= one.chance <= resolution.solved <= 1 for one in resolution.passages)
    assert resolution.fix is None or (thread.post(resolution.fix.post_number) and resolution.fix.text)


def test_the_mailing_list_thread(shared):
    (thread,) = read_paths([shared / "data/tvm/prelu-broadcast.txt"], ReadOptions())
    fix = resolve(thread).fix
    assert (fix.post_number, fix.follow_up.post_number, fix.points_to) == (3, 4, None)
    assert "/pull/6549" in fix.text
    assert "merged" in fix.follow_up.text
    assert fix.chance > 0.8
