"""Shadow mode posts in another channel than the one that was asked in."""

import msgspec

from bot.chat.dispatcher import Dispatcher
from bot.chat.model import Message, Person, Place
from bot.settings import Settings
from tests.bot.chat.test_dispatcher import Recorder
from tests.samples import header_error, make_thread

PASTE = header_error("quokka/pouch.h")


class Moderators(Recorder):
    async def post(self, _, response):
        await self.reply(response)


async def test_a_private_fix_that_a_public_thread_links_to_stays_in_its_channel(answerer, archive):
    private = make_thread(1, "Packing", "How is it packed?", "Unpack the pouch first.", accepted=2, audience="slack:C1")
    public = make_thread(2, "No pouch header", f"```\n{PASTE}\n```", f"See {private.url}", accepted=2)
    archive.store.threads.put([private, public])
    archive.indexer.update()
    table = {"watch_channels": ["C1"], "shadow": True, "moderator_channel": "C2"}
    archive.settings = msgspec.convert({"slack": table, "answers": {"caution": 0.05}}, Settings)
    place, responder = Place(platform="slack", channel="C1", private=True), Moderators()
    await Dispatcher(answerer).hear(Message(id="1", place=place, author=Person("U1"), text=PASTE), responder)
    assert "Shadow mode" in responder.text
    assert "Unpack the pouch" not in responder.text
