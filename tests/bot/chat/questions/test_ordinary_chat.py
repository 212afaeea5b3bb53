"""Learning from what members say to each other."""

import pytest

from tests.bot.chat.archive import POUCH
from tests.bot.chat.conftest import on_discord

CURE = "Run `make unpack-pouch` first."


@pytest.fixture
async def exchange(chat):
    """In the channel itself: a log, and a helper's reply to it."""
    await chat.start(moderator_channel=chat.moderators)
    await chat.say(POUCH)
    question = chat.last_said
    await chat.say("Good morning, all!", by=chat.mod)
    await chat.say(CURE, by=chat.ben, under=question)
    return question, chat.last_said


async def is_offered(chat):
    chat.archive.indexer.update()
    return "unpack-pouch" in (await chat.ask(POUCH, by=chat.mod)).text


def learned(chat):
    return [chat.store.threads.get(key) for key in chat.store.threads.keys(chat.platform)]


async def test_an_exchange_of_replies_is_learned_like_a_thread_and_counts_as_its_question(chat, exchange):
    await chat.say("Thanks, that fixed it!", under=exchange[1])
    await chat.say("Lunch?", by=chat.ben)
    await chat.sync()
    await chat.sync()
    (thread,) = learned(chat)
    assert [post.body for post in thread.posts[1:]] == [CURE, "Thanks, that fixed it!"]
    assert [question.learned_key for question in chat.store.questions] == [thread.key]
    assert await is_offered(chat)


@on_discord
async def test_an_exchange_takes_in_a_log_sent_just_before_its_question_and_goes_when_that_is_deleted(chat):
    await chat.start()
    log = chat.fake.add_message(POUCH)
    chat.fake.add_message(CURE, author=chat.ben, reply_to=chat.fake.add_message("Why is that?"))
    chat.fake.add_message("Noon.", author=chat.ben, reply_to=chat.fake.add_message("Lunch?", author=chat.mod))
    await chat.sync()
    assert [len(thread.posts) for thread in learned(chat)] == [3]
    chat.fake.remove_message(log)
    await chat.sync()
    assert learned(chat) == []


@on_discord
async def test_a_marked_exchange_keeps_its_beginning_and_its_mark_whatever_stands_before_it(chat):
    await chat.start()
    greeting = chat.fake.add_message("Hello all.", author=chat.ben)
    await chat.mark(chat.fake.add_message(CURE, author=chat.ben, reply_to=chat.fake.add_message(POUCH)), chat.mod)
    before = learned(chat)
    greeting["author"] = chat.fake.user(chat.ada)  # An earlier release did not look at the message before.
    await chat.sync()
    assert learned(chat) == before and before[0].posts[1].accepted


async def test_any_member_can_propose_a_solution_for_a_moderator_to_approve(chat, exchange):
    request, _ = await chat.mark(exchange[1], chat.ben)
    assert request.channel == chat.moderators and "A member proposes" in request.text
    await chat.press(request, "Approve", chat.ben)
    assert learned(chat) == []
    await chat.press(request, "Approve", chat.mod)
    assert await is_offered(chat)


async def test_a_member_does_not_displace_the_askers_proposal(chat, exchange):
    await chat.mark(exchange[1], chat.ada)
    await chat.say("Reinstall everything.", by=chat.ben, under=exchange[0])
    (told,) = await chat.mark(chat.last_said, chat.ben)
    assert "already waiting" in told.text


async def test_thanks_to_a_helper_bring_one_button_that_saves_the_fix(chat, exchange):
    assert await chat.say("Thanks, I will try that.", under=exchange[1]) == []
    assert await chat.say("Thanks, that worked for me", by=chat.mod, under=exchange[0]) == []
    (offer,) = await chat.say("Thanks, that fixed it!", under=exchange[1])
    assert list(offer.buttons) == ["Save this fix"]
    assert await chat.say("Thanks again!", under=exchange[1]) == []
    request, _ = await chat.press(offer, "Save this fix")
    await chat.press(request, "Approve", chat.mod)
    assert [post.body for post in learned(chat)[0].posts if post.accepted] == [CURE]


async def test_there_is_no_such_offer_in_shadow_mode_or_where_it_does_not_learn(chat, exchange):
    for settings in ({"learn_channels": []}, {"shadow": True, "moderator_channel": chat.moderators}):
        await chat.start(chat={"catch_up_minutes": 0}, **settings)
        assert await chat.say("Thanks, that fixed it!", under=exchange[1]) == []
