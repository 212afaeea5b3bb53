"""One question after another, in headless Chromium: each answer is for the question that was last sent."""

import asyncio

import pytest
from playwright.async_api import expect

from bot.inputs.screenshots import is_installed
from bot.web.pages.ask import EXAMPLE
from tests.bot.web.browsing import needs_chromium, paste, sign_in
from tests.samples import SOLVED_PASTE, UNKNOWN_PASTE
from tests.screenshots import screenshot

pytestmark = needs_chromium

_SEND = """([kind, files]) => {
  const data = new DataTransfer();
  for (const [name, bytes] of files) data.items.add(new File([new Uint8Array(bytes)], name));
  const given = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  document.body.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, given) : new DragEvent(kind, given));
}"""


async def send(page, kind, files):
    await page.evaluate(_SEND, [kind, [[name, list(data)] for name, data in files.items()]])


async def find(page, line):
    await page.get_by_role("button", name="Find the fix").click()
    await expect(page.locator("mark")).to_contain_text(line)


@pytest.mark.skipif(not is_installed(), reason="Screenshots need their extra")
async def test_five_questions_in_a_row_on_a_phone(page):
    await page.set_viewport_size({"width": 360, "height": 700})
    await paste(page, SOLVED_PASTE)
    await page.set_input_files("#file", {"name": "b.log", "mimeType": "text/plain", "buffer": EXAMPLE.encode()})
    await find(page, "sqrt")
    await expect(page.locator(".log header")).to_contain_text("b.log")
    await send(page, "paste", {"image.png": screenshot(SOLVED_PASTE)})
    await find(page, "dlopen")
    await expect(page.locator(".log header")).to_contain_text("image.png")
    await page.go_back()
    await expect(page.locator("mark")).to_contain_text("sqrt")
    await send(page, "drop", {"c.log": UNKNOWN_PASTE.encode()})
    await expect(page.locator("mark")).to_contain_text("quorum")
    await page.get_by_role("textbox").fill("How do I change the window icon?")
    await page.get_by_role("button", name="Find the fix").click()
    await expect(page.locator(".fix").first).to_contain_text("set_window_icon")
    await expect(page.locator("main")).not_to_contain_text("c.log")


async def test_a_file_chosen_after_back_is_not_joined_to_the_earlier_question(page):
    await paste(page, SOLVED_PASTE)
    await page.go_back()
    await expect(page.get_by_role("heading", name="What failed?")).to_be_visible()
    await page.set_input_files("#file", {"name": "b.log", "mimeType": "text/plain", "buffer": EXAMPLE.encode()})
    await find(page, "sqrt")


@pytest.mark.parametrize("link", ["Ask", "seenit"])
async def test_ask_and_the_logo_lead_to_the_first_page_and_keep_what_was_typed(page, link):
    await paste(page, SOLVED_PASTE)
    await page.get_by_role("textbox").fill("Half a thought")
    await page.get_by_role("link", name=link, exact=True).click()
    await expect(page.get_by_role("heading", name="What failed?")).to_be_visible()
    await expect(page.get_by_role("textbox")).to_have_value("Half a thought")
    await page.go_back()
    await expect(page.locator("mark")).to_contain_text("dlopen")


async def test_a_drop_on_an_answer_shows_the_work_and_a_refusal_on_screen(url, browser):
    page = await browser.new_page(base_url=url, viewport={"width": 360, "height": 400})
    await paste(page, SOLVED_PASTE)
    seen = asyncio.Event()

    async def held(route):
        await seen.wait()
        await route.continue_()

    await page.route("/", held)
    await send(page, "drop", {"paper.pdf": b"%PDF-1.7"})
    await expect(page.get_by_text("Reading paper.pdf")).to_be_in_viewport()
    seen.set()
    await expect(page.get_by_role("alert")).to_contain_text("I did not read paper.pdf")
    await expect(page.get_by_role("alert")).to_be_in_viewport()


async def test_every_dropped_file_is_read_or_named(page):
    await page.goto("/")
    await send(page, "drop", {"a.log": b"all is well", "b.log": SOLVED_PASTE.encode(), "c.png": b"\x89PNG\r\n"})
    await expect(page.locator(".log header")).to_contain_text("on line 2 b.log")
    await expect(page.locator("main")).to_contain_text("Also read: a.log")
    await expect(page.locator("main")).to_contain_text("I did not read c.png")


async def test_signing_in_from_an_answer_comes_back_to_it(page):
    await paste(page, UNKNOWN_PASTE)
    await sign_in(page)
    await expect(page.locator("mark")).to_contain_text("quorum")
    await expect(page.get_by_role("link", name="Write a fix for this error")).to_be_visible()


async def test_large_text_fits_a_phone(url, browser):
    page = await browser.new_page(base_url=url, viewport={"width": 360, "height": 700}, bypass_csp=True)
    for path in ("/queue", "/notes", "/report", "/replay", "an answer"):
        await (page.goto(path) if path.startswith("/") else paste(page, SOLVED_PASTE))
        await page.add_style_tag(content="html { font-size: 200% }")
        assert await page.evaluate("document.documentElement.scrollWidth") <= 360, path
