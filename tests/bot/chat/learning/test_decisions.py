"""What moderators and askers decide in chat holds, on both platforms."""

import pytest

from knowledge.notes.editing import make_note, save_note
from knowledge.threads import Post
from tests.bot.chat.archive import CURES, POUCH, POUCH_THREADS
from tests.bot.chat.conftest import on_slack
from tests.samples import header_error
from tests.waiting import until

CURE = "Run `make unpack-pouch` first, and then build again."
REWRITTEN = "Run `make drop-everything` first, and then build again."
ANOTHER = header_error("quokka/pouch.h", "lib/other.c")


async def solved(chat, *replies):
    question, _ = await chat.open_thread(f"```\n{POUCH}\n```")
    said = []
    for reply in replies or [CURE]:
        await chat.say(reply, by=chat.ben, thread=question)
        said.append(chat.last_said)
    return said[-1] if len(said) == 1 else said


async def next_asker_gets(chat):
    """In a thread of its own, so that it is no repeat."""
    _, (reply,) = await chat.open_thread(ANOTHER, by=chat.mod, mention=True)
    return reply


async def test_a_rewritten_fix_waits_for_a_moderator(chat):
    await chat.start(moderator_channel=chat.moderators)
    fix = await solved(chat)
    await chat.mark(fix, chat.mod)
    (request,) = await chat.edit(fix, REWRITTEN)
    assert "rewritten" in request.text and request.channel == chat.moderators
    assert "make " not in (await next_asker_gets(chat)).text
    await chat.press(request, "Approve", chat.mod)
    assert "drop-everything" in (await next_asker_gets(chat)).text


async def test_a_mended_typo_keeps_its_approval(chat):
    await chat.start()
    fix = await solved(chat, CURE.replace("again", "agian"))
    await chat.mark(fix, chat.mod)
    await chat.edit(fix, CURE)
    assert "Solved before" in (await next_asker_gets(chat)).text


@pytest.mark.parametrize("change", ["edit", "delete"])
async def test_a_change_while_the_bot_was_down_is_seen(chat, change):
    await chat.start()
    fix = await solved(chat)
    await chat.mark(fix, chat.mod)
    await chat.stop()
    chat.change_unseen(fix, REWRITTEN if change == "edit" else None)
    await chat.start()
    await until(lambda: not chat.store.solutions.approved_threads(chat.platform))
    assert "make " not in (await next_asker_gets(chat)).text


@on_slack
async def test_a_thread_that_the_free_plan_hides_stays(chat):
    await chat.start()
    await chat.mark(await solved(chat), chat.mod)
    await chat.stop()
    chat.fake.messages[chat.help].clear()
    await chat.start()
    assert "unpack-pouch" in (await next_asker_gets(chat)).text


async def test_what_is_approved_is_what_was_proposed(chat):
    await chat.start(moderator_channel=chat.moderators)
    fix = await solved(chat)
    request = next(shown for shown in await chat.mark(fix, chat.ada) if "Approve" in shown.buttons)
    await chat.edit(fix, REWRITTEN)
    (told,) = await chat.press(request, "Approve", chat.mod)
    assert "rewritten" in told.text and chat.store.threads.keys(chat.platform) == []


@pytest.mark.parametrize("by_moderator", [True, False])
async def test_a_mark_records_whether_a_moderator_made_it(chat, by_moderator):
    await chat.start(chat={"trust_askers": True})
    await chat.mark(await solved(chat), chat.mod if by_moderator else chat.ada)
    (key,) = chat.store.threads.keys(chat.platform)
    post = chat.store.threads.get(key).posts[-1]
    assert (post.accepted, post.approved) == (True, by_moderator)


async def test_both_of_a_helpers_messages_are_quoted_while_both_stand(chat):
    await chat.start()
    first, second = await solved(chat, "Drop the `-beta` suffix from the folder's name.", "Then run `make pouch`.")
    await chat.mark(second, chat.mod)
    text = (await next_asker_gets(chat)).text
    assert "-beta" in text and "make pouch" in text
    await chat.edit(first, "Drop the whole `data` folder.")
    text = (await next_asker_gets(chat)).text
    assert "Drop the" not in text and "make pouch" in text


async def test_words_added_after_a_mark_are_no_part_of_it(chat):
    await chat.start()
    fix = await solved(chat)
    await chat.mark(fix, chat.mod)
    await chat.say("`make drop-everything`", by=chat.ben, thread=fix)
    await chat.edit(fix, CURE.replace(", and", " and"))
    text = (await next_asker_gets(chat)).text
    assert "unpack-pouch" in text and "drop-everything" not in text


async def test_bystanders_cannot_silence_a_fix_and_the_moderators_are_told(chat):
    await chat.start(moderator_channel=chat.moderators)
    chat.add(POUCH_THREADS[0])
    (answer,) = await chat.say(POUCH)
    news = [shown for person in (chat.ben, chat.mod) for shown in await chat.press(answer, "Still fails", person)]
    (dispute,) = [shown for shown in news if shown.channel == chat.moderators]
    assert "0 asked and 2 looked on" in dispute.text
    _, (answer,) = await chat.open_thread(ANOTHER, by=chat.ben)
    assert CURES[0] in answer.text


async def wrongly_answered(chat):
    await chat.start()
    chat.add(POUCH_THREADS[0])
    question, (answer,) = await chat.open_thread(POUCH)
    assert CURES[0] in answer.text
    return question, answer


async def test_a_moderator_replaces_an_answer_in_one_action(chat):
    question, answer = await wrongly_answered(chat)
    await chat.say(CURE, by=chat.ben, thread=question)
    fix = chat.last_said
    (refusal,) = await chat.correct(fix, chat.ben)
    assert "Only a moderator" in refusal.text and chat.still_shows(answer)
    (told,) = await chat.correct(fix, chat.mod)
    assert "Replaced" in told.text and not chat.still_shows(answer)
    _, (answer,) = await chat.open_thread(ANOTHER, by=chat.ben)
    assert "unpack-pouch" in answer.text and CURES[0] not in answer.text
    await chat.edit(fix, REWRITTEN)
    text = (await next_asker_gets(chat)).text
    assert "make " not in text and CURES[0] not in text


@pytest.mark.parametrize("way", ["action", "button"])
async def test_an_answer_that_a_moderator_took_out_stays_out(chat, way):
    _, answer = await wrongly_answered(chat)
    (told,) = await (
        chat.correct(answer.raw, chat.mod) if way == "action" else chat.press(answer, "Not my problem", chat.mod)
    )
    assert "Taken out" in told.text and not chat.still_shows(answer)
    chat.store.database.rows("UPDATE votes SET voted_at = '2001-01-01T00:00:00+00:00'")
    await chat.start()
    text = (await next_asker_gets(chat)).text
    assert CURES[0] not in text and POUCH_THREADS[0].title not in text


async def test_the_rest_of_a_long_note_is_one_press_away(chat):
    await chat.start()
    steps = [f"Step {number}: check that the pouch at shelf {number} is closed, then go on." for number in range(40)]
    code = "\n".join(f"close_pouch --shelf {number}" for number in range(40))
    fix = Post(number=2, body="\n".join(steps) + f"\n```\n{code}\n```")
    save_note(chat.store, make_note(title="Pouches", error=POUCH, fix=fix))
    chat.archive.indexer.update()
    answer = await chat.ask(POUCH)
    assert steps[-1] not in answer.text
    rest = await chat.press(answer, "Read all of it")
    text = "\n".join(shown.text for shown in rest)
    assert all(shown.private for shown in rest) and all(row in text for row in (*steps, *code.split("\n")))
