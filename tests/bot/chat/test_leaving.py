"""`/seenit forget`"""

from tests.bot.chat.test_audiences import HOST, is_quoted, learn
from tests.samples import SOLVED_PASTE


async def command(chat, name, by):
    await chat.fake.command(name, chat.general, by)
    return await chat.news()


def is_on_disk(chat, word):
    return any(word.encode() in file.read_bytes() for file in chat.home.path.rglob("*") if file.is_file())


async def test_a_helper_has_their_words_deleted_for_good(chat):
    await learn(chat)
    assert is_on_disk(chat, HOST)
    assert "/seenit forget" in (await command(chat, "help", chat.ben))[0].text
    (offer,) = await command(chat, "forget", chat.ben)
    assert offer.private and await is_quoted(chat, chat.general)
    (done,) = await chat.press(offer, "Delete my data", chat.ben)
    assert done.private and "held your messages: 1" in done.text
    await chat.sync()
    assert not await is_quoted(chat, chat.staff)
    assert not is_on_disk(chat, HOST)


async def test_only_ones_own_questions_and_votes_go(chat):
    await chat.start()
    for person, channel in ((chat.ada, chat.general), (chat.ben, chat.staff)):
        await chat.press(await chat.ask(SOLVED_PASTE, channel, person), "This fixed it", person)
    (offer,) = await command(chat, "forget", chat.ada)
    (done,) = await chat.press(offer, "Delete my data", chat.ada)
    assert "Questions: 1. Votes: 1." in done.text
    assert [question.audience for question in chat.store.questions] == [f"{chat.platform}:{chat.staff}"]
    assert chat.store.database.value("SELECT count(*) FROM votes") == 1
