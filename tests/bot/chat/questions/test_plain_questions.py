"""Questions with no error line in them."""

import pytest

from tests.bot.chat.archive import POUCH, POUCH_THREADS, cures_in
from tests.bot.chat.conftest import on_discord

ICON, CURE = "How do I change the window icon?", "set_window_icon"
EAGER = {"answers": {"caution": 0.05}}


async def test_it_is_answered_unasked_only_when_sure_and_where_it_watches(chat):
    await chat.start(tables={"answers": {"caution": 1}}, chat={"offer_above": 0.01})
    assert await chat.say(ICON) == [] and list(chat.store.questions) == []
    await chat.start(tables=EAGER, chat={"catch_up_minutes": 0})
    assert await chat.say(ICON, chat.general) == []
    (reply,) = await chat.say(ICON)
    assert CURE in reply.text
    assert CURE in (await chat.say("I want to change the window icon", by=chat.ben))[0].text


async def test_talk_costs_no_search(chat, monkeypatch):
    await chat.start(tables=EAGER)
    monkeypatch.setattr(chat.dispatcher.answerer, "answer", lambda *_, **__: pytest.fail("It searched."))
    for talk in ("Good morning!", "anyone here?", "I changed the window icon yesterday.", "Thanks, that worked"):
        assert await chat.say(talk) == []
    assert await chat.say(ICON, by=chat.ben, under=chat.last_said) == []


async def test_an_error_that_is_over_gets_no_reply(chat):
    await chat.start(tables=EAGER)
    assert await chat.say("lol yesterday I spent 3 hours on `JavaScript heap out of memory`, all sorted now") == []
    assert list(chat.store.questions) == []


@on_discord
async def test_a_forum_posts_title_is_part_of_its_question(chat):
    await chat.start(tables=EAGER)
    await chat.fake.post_in_forum("Changing the window icon", "See the title.")
    assert CURE in (await chat.news())[0].text


async def test_a_question_about_the_fix_is_searched_with_the_error(chat):
    await chat.start()
    chat.add(*POUCH_THREADS)
    first = await chat.ask(POUCH)
    (second,) = await chat.say("isn't that part optional?", under=first)
    assert cures_in(second) == ["-DWITH_POUCH=OFF"] != cures_in(first)


async def test_a_marked_how_to_answers_the_next_person_unasked_with_the_usual_caution(chat):
    await chat.start()
    question = "How do I export a quokka census as a spreadsheet?"
    opening, _ = await chat.open_thread(question)
    await chat.say("Run `quokka census --csv out.csv` and open that file.", by=chat.ben, thread=opening)
    await chat.mark(chat.last_said, chat.mod)
    chat.archive.indexer.update()
    _, (reply,) = await chat.open_thread(question, by=chat.ben)
    assert "census --csv" in reply.text
