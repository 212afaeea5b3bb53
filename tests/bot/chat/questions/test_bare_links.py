"""Links that were typed with no scheme."""

from tests.bot.chat.conftest import on_slack
from tests.fakes.links import FakeFiles
from tests.samples import SOLVED_PASTE


@on_slack
async def test_one_to_a_log_is_opened_and_an_import_path_stays_as_typed(chat):
    with FakeFiles() as site:
        await chat.start(tables={"inputs": {"paste_sites": [f"{site.origin}/raw/{{id}}"]}})
        site.texts["/raw/Ab3dE"] = SOLVED_PASTE
        assert "-ldl" in (await chat.ask(f"any idea? {site.origin.removeprefix('http://')}/Ab3dE")).text
    reply = await chat.ask("main.go:4:2: no required module provides package example.org/ada/demo", chat.staff)
    assert "package example.org/ada/demo" in reply.text
