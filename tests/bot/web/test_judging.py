"""The replay's list, as a maintainer works through it."""

import html
import re

from bot.replay.running import run_replay
from tests.bot.web.serving import add, change, text_of
from tests.samples import link_error, make_thread


async def test_a_judged_answer_keeps_its_place_in_the_unknown_list_and_can_be_undone(client, archive):
    add(archive, *(make_thread(n, f"Fails {n}", f"```\n{link_error('dlopen', f'p{n}')}\n```") for n in (850, 851)))
    run_replay(archive)
    page = await text_of(client, "/replay?show=unknown&caution=0.3")
    assert "when you reload or restart it" in page

    async def judge(place, judgement):
        form = re.findall(r'action="/replay/judge">(.*?)</form>', page, re.DOTALL)[place]
        fields = dict(re.findall(r'name="(\w+)" value="([^"]*)">\n', form))
        return html.unescape(await (await change(client, "/replay/judge", **fields, judgement=judgement)).text())

    for place in (0, 1):
        page = await judge(place, "wrong")
        assert re.findall(r"Fails (\d+)</a> <span", page) == ["851", "850"] and page.count(">Undo<") == place + 1
    page = await judge(0, "undo")
    assert len(archive.store.judgements.all()) == 1
    assert "Fails 850</a> <span" not in await text_of(client, "/replay?show=unknown&caution=0.3")
