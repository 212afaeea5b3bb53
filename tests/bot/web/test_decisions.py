"""A maintainer's notes, marks and rejections hold against the ranking, the votes and each other."""

import re

import pytest
from msgspec.structs import replace

from knowledge.errors import read_errors
from knowledge.store.note_history import Notes
from tests.bot.reports.chat import ask_in_chat
from tests.bot.web.serving import add, change, text_of
from tests.samples import header_error, make_thread

MISSING = header_error("pouchframe.h")
SIGNATURE = read_errors(MISSING)[0].signature
THREAD = make_thread(
    860,
    "No pouch",
    f"```\n{MISSING}\n```\n:)",
    "You need the headers: `sudo apt install libpouch-dev`",
    "Thanks, that fixed it!",
    "For what it is worth, mine were in the vendor folder.",
)


def fields_of(page, action):
    form = re.search(rf'action="{action}">(.*?)</form>', page, re.DOTALL)[1]
    return dict(re.findall(r'name="(\w+)" value="([^"]*)"', form))


def vote_down(answerer, *voters, role="asker"):
    fix = answerer.ask(MISSING).fixes[0]
    for voter in voters:
        answerer.archive.store.votes.cast(SIGNATURE, fix.key, voter, helpful=False, fix_id=fix.id, role=role)


async def test_a_note_leads_among_many_better_matching_threads(client, answerer, archive):
    paste = "The pouch viewer dies when I open a burrow.\nSegmentation fault"
    crashes = (make_thread(900 + n, "Pouch viewer dies", paste, f"Use `--burrow={n}`.", accepted=2) for n in range(14))
    add(archive, *crashes)
    await change(client, "/note", error="Segmentation fault", fix="Get a backtrace with `gdb`.")
    answer = answerer.ask(paste)
    assert (answer.fixes[0].kind, answer.verdict, answer.reason) == ("note", "maybe", "generic error")


async def test_a_note_on_a_generic_error_answers_only_its_own_line(client, answerer, archive):
    lines = ["Exception in miner thread: std::bad_alloc", "failed to load wallet: std::bad_alloc"]
    add(archive, *(make_thread(900 + n, "It stops", f"```\n{line}\n```") for n, line in enumerate(lines)))
    page = await text_of(client, "/queue")
    path = re.search(r'<a href="(/report/\w+)">std::bad_alloc</a>', page)[1]
    page = await text_of(client, path)
    assert all(line in page for line in lines)
    await change(client, "/note", error=lines[0], fix="It is harmless.")
    assert [answerer.ask(line).verdict for line in (*lines, "std::bad_alloc")] == ["answer", "maybe", "maybe"]


@pytest.mark.parametrize("words", [THREAD.posts[3].body, "Same here."])
async def test_a_mark_leads_its_thread_however_it_reads(client, answerer, archive, words):
    add(archive, replace(THREAD, posts=(*THREAD.posts[:3], replace(THREAD.posts[3], body=words))))
    await change(client, "/thread/fix", key=THREAD.key, post="4")
    answer = answerer.ask(MISSING)
    assert (answer.verdict, answer.fixes[0].post_number) == ("answer", 4)


async def test_a_mark_speaks_for_its_thread_also_where_a_built_in_text_says_the_same(client, answerer, archive):
    error = "fatal: not a git repository (or any of the parent directories): .git"
    (builtin,) = answerer.ask(error).fixes
    thread = make_thread(861, "Odd", "It stops.", f"```\n{error}\n```", "Pass `--no-pouch`.", builtin.text)
    add(archive, thread)
    await change(client, "/thread/fix", key=thread.key, post="4")
    assert next(match.fix.post_number for match in answerer.ask(error).matches if match.key == thread.key) == 4


async def test_wrong_rejects_one_post_and_can_be_undone(client, answerer, archive):
    def offered():
        answer = answerer.ask(MISSING)
        return [fix.post_number for fix in (*answer.fixes, *answer.alternatives) if fix.key == THREAD.key]

    add(archive, THREAD)
    await change(client, "/thread/fix", key=THREAD.key, post="4")
    page = await (await change(client, "/thread/fix", key=THREAD.key, wrong="2")).text()
    assert offered() == [4] and "Undo the rejection" in page
    await change(client, "/thread/fix", key=THREAD.key, wrong="4")
    assert offered() == []
    for number in "24":
        await change(client, "/thread/fix", key=THREAD.key, restore=number)
    assert offered() == [4, 2]


async def test_the_question_is_marked_only_if_it_holds_a_fix(client, answerer, archive):
    add(archive, THREAD)
    assert (await change(client, "/thread/fix", key=THREAD.key, post="1")).status == 422
    edited = replace(THREAD.posts[0], body=f"{THREAD.posts[0].body}\n\nEdit: solved it by running `make pouch` first.")
    add(archive, replace(THREAD, posts=(edited, *THREAD.posts[1:])))
    assert (await change(client, "/thread/fix", key=THREAD.key, post="1")).status == 200
    assert "make pouch" in answerer.ask(MISSING).fixes[0].text


async def test_votes_against_a_note_are_shown_and_go_when_it_is_cleared_confirmed_or_rewritten(client, answerer):
    key = (await change(client, "/note", error=MISSING, fix="Install the pouch.")).url.query["key"]
    for remedy in (None, {"fix": "Install the pouch."}, {"key": key, "fix": "Install the frame."}):
        vote_down(answerer, "ada", "ben")
        assert answerer.ask(MISSING).reason == "voted down"
        for page in (await text_of(client, "/queue"), await text_of(client, f"/thread?key={key}")):
            assert "2 askers" in page and "no longer answers" in page
        if remedy:
            await change(client, "/note", error=MISSING, **remedy)
        else:
            await change(client, "/votes/clear", **fields_of(page, "/votes/clear"))
        assert answerer.ask(MISSING).verdict == "answer"


async def test_votes_against_one_post_are_not_against_the_next(client, answerer, archive):
    add(archive, THREAD)
    vote_down(answerer, "ada", "ben")
    archive.store.threads.mark_fix(THREAD.key, 4)
    archive.indexer.update()
    answer = answerer.ask(MISSING)
    assert (answer.verdict, answer.fixes[0].post_number) == ("answer", 4)


async def test_what_a_moderator_took_out_can_be_put_back(client, answerer, archive):
    add(archive, THREAD)
    vote_down(answerer, "mod", role="moderator")
    assert THREAD.key not in [fix.key for fix in answerer.ask(MISSING).fixes]
    assert "Put it back" not in await text_of(client, "/queue", {})
    await change(client, "/votes/clear", **fields_of(await text_of(client, "/queue"), "/votes/clear"))
    assert answerer.ask(MISSING).fixes[0].key == THREAD.key


async def confirm(client, archive):
    add(archive, THREAD)
    ask_in_chat(archive, MISSING)
    form = fields_of(await text_of(client, "/queue?show=all"), "/queue/confirm")
    return await (await change(client, "/queue/confirm", **form | {"edit": ""})).text()


async def test_undo_takes_back_only_the_note_that_was_confirmed(client, archive):
    undo = fields_of(await confirm(client, archive), "/note/delete")
    await change(client, "/note", key=undo["key"], error=MISSING, fix="Somebody else's words.")
    assert (await change(client, "/note/delete", **undo)).status == 409
    assert [note.posts[1].body for note in Notes(archive.store.database).all()] == ["Somebody else's words."]


async def test_a_confirmed_fix_stops_when_its_author_takes_it_back(client, answerer, archive):
    await confirm(client, archive)
    warning = replace(THREAD.posts[1], body=f"Do NOT run this. {THREAD.posts[1].body}")
    add(archive, replace(THREAD, posts=(THREAD.posts[0], warning, *THREAD.posts[2:])))
    assert all("libpouch" not in fix.text for fix in answerer.ask(MISSING).fixes)
    page = await text_of(client, "/queue")
    assert "rewritten after it was approved" in page
    form = fields_of(page, "/thread/fix")
    del form["wrong"]
    assert (await change(client, "/thread/fix", **form | {"words": "of an older page"})).status == 409
    await change(client, "/thread/fix", **form)
    assert answerer.ask(MISSING).fixes[0].accepted
