"""A question lasts until it is solved."""

import pytest

from tests.bot.chat.archive import BURROW, BURROW_CURES, BURROW_THREADS, CURES, POUCH, POUCH_THREADS, cures_in
from tests.samples import SOLVED_HEADER_PASTE, SOLVED_PASTE, UNKNOWN_PASTE


@pytest.fixture
async def pouch(chat):
    """Starts the bot, and asks about an error that has two fixes."""

    async def asked(**settings):
        await chat.start(**settings)
        chat.add(*POUCH_THREADS)
        return await chat.ask(POUCH)

    return asked


def votes(chat):
    return chat.store.database.rows("SELECT thread_key, helpful FROM votes ORDER BY voted_at")


def states(chat):
    return [question.state for question in chat.store.questions]


def key_of(cure):
    return POUCH_THREADS[CURES.index(cure)].key


async def test_still_fails_gets_the_next_fix_across_a_restart_until_it_works(chat, pouch):
    first = await pouch()
    assert states(chat) == ["answered"]
    assert await chat.start() == []
    (second,) = await chat.say("tried that, still fails", under=first)
    assert sorted(cures_in(first) + cures_in(second)) == sorted(CURES)
    (thanks,) = await chat.say("thanks, that worked!", under=second, mention=True)
    assert thanks.text.startswith("Glad it works") and not thanks.buttons
    assert votes(chat) == [(key_of(*cures_in(first)), 0), (key_of(*cures_in(second)), 1)]
    assert [(it.state, it.thread_key) for it in chat.store.questions] == [("fixed", key_of(*cures_in(second)))]
    assert await chat.start() == []


async def test_the_same_error_pasted_again_with_such_words_is_no_new_question(chat, pouch):
    first = await pouch()
    (second,) = await chat.say(f"I still get this:\n```\n{POUCH}\n```", under=first)
    assert len(cures_in(second)) == 1 and cures_in(second) != cures_in(first)
    assert len(states(chat)) == 1


async def test_the_button_gives_each_fix_once(chat, pouch):
    first = await pouch()
    (second,) = await chat.press(first, "Still fails")
    assert not second.private and cures_in(second) not in ([], cures_in(first))
    (again,) = await chat.press(first, "Still fails")
    assert again.private and "answered that already" in again.text
    (last,) = await chat.press(second, "Still fails")
    assert "no other fix" in last.text and not last.buttons
    assert states(chat) == ["open"]


async def test_a_bystander_goes_on_in_private_and_does_not_speak_for_the_asker(chat, pouch):
    first = await pouch()
    assert len(await chat.say("still fails", by=chat.ben, under=first, mention=True)) == 1
    assert votes(chat) == []
    (own,) = await chat.press(first, "Still fails", chat.ben)
    assert own.private and cures_in(own) not in ([], cures_in(first))
    await chat.press(own, "This fixed it", chat.ben)
    assert states(chat) == ["answered"]


async def test_the_other_fixes_are_behind_a_button(chat, pouch):
    first = await pouch()
    (more,) = await chat.press(first, "More fixes")
    assert more.private and sorted(cures_in(first) + cures_in(more)) == sorted(CURES)
    await chat.press(more, "This fixed it")
    assert votes(chat) == [(key_of(*cures_in(more)), 1)]


async def test_of_several_unsure_fixes_it_asks_which_one_worked(chat, pouch):
    unsure = await pouch(tables={"answers": {"caution": 1}})
    (which,) = await chat.say("that worked", under=unsure)
    assert list(which.buttons)[:2] == ["Fix 1 worked", "Fix 2 worked"] and votes(chat) == []
    await chat.press(which, "Fix 2 worked")
    assert votes(chat) == [(key_of(max(CURES, key=unsure.text.index)), 1)]


async def test_a_private_result_goes_on_privately_and_is_for_maintainers_until_it_is_shared(chat):
    await chat.start()
    chat.add(*POUCH_THREADS)
    (first,) = await chat.command(POUCH)
    (second,) = await chat.press(first, "Still fails")
    assert second.private and [it.audience for it in chat.store.questions] == ["maintainers"]
    (shared,) = await chat.press(second, "Share")
    assert not shared.private and cures_in(shared) == cures_in(second)
    assert [it.audience.startswith(f"open:{chat.platform}") for it in chat.store.questions] == [True]


async def test_a_direct_message_is_a_conversation_too(chat):
    await chat.start()
    chat.add(*POUCH_THREADS)
    (first,), (second,) = [await chat.say(text, chat.direct) for text in (POUCH, "same error")]
    assert sorted(cures_in(first) + cures_in(second)) == sorted(CURES)
    assert [it.audience for it in chat.store.questions] == ["maintainers"]


async def use_up(chat, reply):
    while "Still fails" in reply.buttons:
        (reply,) = await chat.press(reply, "Still fails")
    return reply


async def test_with_none_left_a_helper_is_called_once_with_what_was_tried(chat, pouch):
    last = await use_up(chat, await pouch(moderator_channel=chat.moderators, helper_role=chat.helper_role))
    assert "Only the person who asked" in (await chat.press(last, "Ask a helper", chat.ben))[0].text
    call, told = await chat.press(last, "Ask a helper")
    assert (call.channel, len(call.pings), told.private) == (chat.moderators, 1, True)
    assert "quokka/pouch.h" in call.text and sorted(cures_in(call)) == sorted(CURES)
    assert [shown.private for shown in await chat.press(last, "Ask a helper")] == [True]
    assert states(chat) == ["handed"]


async def test_pings_are_capped_and_need_a_named_role(chat, pouch):
    await chat.start(chat={"helper_pings_per_hour": 1}, helper_role=chat.helper_role)
    calls = []
    for asker in (chat.ada, chat.ben):
        calls += (await chat.press(await chat.ask(UNKNOWN_PASTE, by=asker), "Ask a helper", asker))[:1]
    assert [(call.channel, len(call.pings)) for call in calls] == [(chat.general, 1), (chat.general, 0)]
    last = await use_up(chat, await pouch(moderator_channel=chat.moderators))
    assert (await chat.press(last, "Ask a helper"))[0].pings == []


async def test_with_no_moderators_channel_the_button_opens_a_forum_topic(chat, pouch):
    last = await use_up(chat, await pouch(chat={"new_topic_url": "https://forum.example.org"}))
    assert "new-topic?title=" in last.buttons["Ask a helper"]["url"]


async def test_it_asks_for_the_system_where_the_fixes_differ_only_by_that(chat):
    await chat.start()
    chat.add(*BURROW_THREADS)
    first = await chat.ask(BURROW)
    assert list(first.buttons)[:3] == list(BURROW_CURES)
    other = next(system for system, cure in BURROW_CURES.items() if cures_in(first) != [cure])
    (second,) = await chat.press(first, other)
    assert cures_in(second) == [BURROW_CURES[other]] and other not in second.buttons
    assert "no other fix" in (await chat.press(second, "Still fails"))[0].text
    assert "Windows" not in (await chat.ask(f"On my Mac:\n{BURROW}", by=chat.ben)).buttons


async def test_a_system_in_words_ranks_the_fixes_again_and_is_no_vote(chat, home):
    await chat.start()
    chat.add(*BURROW_THREADS)
    first = await chat.ask(f"On Ubuntu:\n{BURROW}")
    (second,) = await chat.say("Sorry, aardvark, I'm on Windows", under=first)
    assert [cures_in(first), cures_in(second)] == [[BURROW_CURES["Linux"]], [BURROW_CURES["Windows"]]]
    assert votes(chat) == []
    assert b"aardvark" not in b"".join(file.read_bytes() for file in home.path.glob("store.sqlite*"))


async def test_in_its_thread_the_asker_needs_no_mention_and_another_error_is_a_new_question(chat):
    await chat.start()
    chat.add(*POUCH_THREADS)
    opening, _ = await chat.open_thread(POUCH, chat.general, mention=True)
    assert await chat.say("Let me try that tonight.", thread=opening) == []
    assert cures_in(*await chat.say("no luck", thread=opening))
    (next_error,) = await chat.say(f"That worked, but now I get\n```\n{SOLVED_PASTE}\n```", thread=opening)
    assert "-ldl" in next_error.text
    assert "Glad" in (await chat.say("works now, thanks", thread=opening))[0].text
    assert await chat.say("On to the tests, then.", thread=opening) == []
    assert states(chat) == ["answered", "fixed"]


async def test_what_was_written_before_the_reply_came_is_no_response_to_it(chat):
    await chat.start()
    await chat.stop()
    opening, _ = await chat.open_thread(SOLVED_PASTE, mention=True)
    await chat.say("It is a fresh checkout, by the way.", thread=opening)
    (reply,) = await chat.start()
    assert "-ldl" in reply.text


async def test_it_steps_back_once_a_person_is_helping_until_it_is_called(chat):
    await chat.start(chat={"offer_to_save": False})
    chat.add(*POUCH_THREADS)
    opening, _ = await chat.open_thread(POUCH)
    await chat.say("Which branch is this?", by=chat.ben, thread=opening)
    for text in ("still fails", SOLVED_HEADER_PASTE, "that worked"):
        assert await chat.say(text, thread=opening) == []
    assert votes(chat) == []
    assert "libsnappy-dev" in (await chat.ask("any idea?", thread=opening)).text


async def test_in_anothers_thread_an_error_is_answered_only_if_its_writer_asks(chat):
    await chat.start()
    opening, _ = await chat.open_thread("My build is broken.")
    remark = f"The interesting part is near the end:\n```\n{SOLVED_HEADER_PASTE}\n```"
    assert await chat.say(remark, by=chat.ben, thread=opening) == []
    assert (
        len(await chat.say(f"For what it is worth, I get\n```\n{SOLVED_PASTE}\n```", by=chat.ben, thread=opening)) == 1
    )


async def test_a_bystanders_thanks_do_not_bring_the_fix_again(chat, pouch):
    first = await pouch()
    assert (await chat.ask("that worked for me too", by=chat.ben, under=first)).text == "You are welcome."


async def test_someone_with_the_same_trouble_is_not_taken_for_a_helper(chat):
    await chat.start()
    chat.add(*POUCH_THREADS)
    opening, _ = await chat.open_thread(POUCH)
    await chat.say("Same here!", by=chat.ben, thread=opening)
    assert cures_in(*await chat.say("still fails", thread=opening))


@pytest.mark.parametrize(
    "advice", ["If you see\n```\n{}\n```\nthen link with libdl.", "```\n{}\n```\nThat means libdl is missing."]
)
async def test_it_never_answers_an_error_that_is_quoted_in_advice(chat, advice):
    await chat.start()
    opening, _ = await chat.open_thread("My build is broken.")
    assert await chat.say(advice.format(SOLVED_PASTE), by=chat.ben, thread=opening) == []
    assert await chat.say(advice.format(SOLVED_PASTE), by=chat.ben) == []
    assert states(chat) == []
