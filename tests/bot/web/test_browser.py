"""The pages, driven in headless Chromium."""

import asyncio
import json
import re

from msgspec.structs import replace
from playwright.async_api import expect

from bot.replay.progress import recording_progress
from bot.replay.running import run_replay
from bot.replay.saved_replay import lock_of
from bot.settings import Settings
from bot.settings.answers import AnswerSettings
from bot.web.rendering import address
from tests.bot.reports.chat import ask_in_chat, vote
from tests.bot.web.browsing import needs_chromium, paste, sign_in
from tests.bot.web.serving import TOKEN, add
from tests.samples import (
    FORUM,
    SITE,
    SOLVED_PASTE,
    UNKNOWN_PASTE,
    UNSOLVED_PASTE,
    header_error,
    link_error,
    make_thread,
)

pytestmark = needs_chromium

SCRIPT = "<script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
FOLLOWER = make_thread(850, "Plugins fail", f"```\n{link_error('dlopen', 'plugins')}\n```", "Any news?")


async def test_paste_a_log_by_keyboard_and_read_the_fix(page):
    await page.goto("/")
    await expect(page.get_by_role("textbox")).to_be_focused()
    await page.keyboard.insert_text("checking for gcc... yes\n" * 30 + SOLVED_PASTE)
    await page.keyboard.press("Tab")
    await page.keyboard.press("Enter")
    await expect(page.locator("mark")).to_have_text("plugins.c:(.text+0x1a): undefined reference to `dlopen'")
    await expect(page.locator(".answer blockquote")).to_have_text("Add -ldl after the objects.")
    await expect(page.get_by_role("link", name="Original post").first).to_have_attribute("href", FORUM[0].posts[3].url)
    await expect(page.locator(".line").first).to_be_hidden()
    await page.get_by_text("29 more lines").press("Enter")
    await expect(page.locator(".line").first).to_be_visible()


async def test_drop_a_log_that_powershell_saved(page):
    await page.goto("/")
    await page.get_by_role("button", name="Find the fix").click()
    await expect(page.get_by_role("alert")).to_have_text("Paste a log or choose a file first.")
    dropped = await page.evaluate_handle(
        "bytes => { const t = new DataTransfer(); t.items.add(new File([new Uint8Array(bytes)], 'b.log')); return t; }",
        list(SOLVED_PASTE.replace("\n", "\r\n").encode("utf-16")),
    )
    await page.dispatch_event("textarea", "drop", {"dataTransfer": dropped})
    await expect(page.locator(".answer blockquote")).to_have_text("Add -ldl after the objects.")


async def test_the_example_works_with_scripts_turned_off(url, browser):
    page = await browser.new_page(base_url=url, java_script_enabled=False)
    await page.goto("/")
    await page.get_by_role("button", name="Try it with a linker error").click()
    await expect(page.locator("mark")).to_contain_text("sqrt")
    await expect(page.locator(".fix blockquote").first).to_contain_text("-lm")


async def test_correct_a_fix_and_see_ask_change(page, seenit):
    async def own_fix():
        result = await asyncio.to_thread(seenit, "ask", "--json", SOLVED_PASTE)
        return next(match["fix"] for match in json.loads(result.stdout)["matches"] if match["url"] == FORUM[0].url)

    assert (await own_fix())["post_number"] == 4
    await paste(page, SOLVED_PASTE)
    await page.get_by_role("link", name="Link fails").first.click()
    await expect(page.get_by_role("heading", name="Post 4 is the accepted fix")).to_be_visible()
    await expect(page.get_by_role("button")).to_have_count(0)
    await sign_in(page)

    await page.get_by_role("button", name="Mark post 3 as the fix").click()
    await expect(page.get_by_role("heading", name="A maintainer marked post 3 as the fix")).to_be_visible()
    assert (await own_fix())["text"] == "Debian."

    await page.get_by_role("button", name="No post is a fix").click()
    await expect(page.get_by_role("heading", name="A maintainer found no fix here")).to_be_visible()
    assert await own_fix() is None
    await paste(page, SOLVED_PASTE)
    await expect(page.locator(".fix")).to_have_count(1)
    await expect(page.locator(".fix")).to_contain_text("Built-in")  # The answer no longer rests on the thread.


async def test_back_from_a_thread_shows_the_answer_and_keeps_the_question(page, home):
    question = f"My plugin host stopped building.\n{SOLVED_PASTE}"
    await paste(page, question)
    await page.get_by_role("link", name="Link fails").first.click()
    await expect(page.get_by_role("heading", name="Post 4 is the accepted fix")).to_be_visible()
    for move in (page.go_back, page.reload):
        await move()
        await expect(page.locator(".answer blockquote")).to_have_text("Add -ldl after the objects.")
        await expect(page.get_by_role("textbox")).to_have_value("")
    await page.get_by_role("button", name="Edit this question").click()
    await expect(page.get_by_role("textbox")).to_have_value(question)
    await page.go_back()
    await expect(page.get_by_role("heading", name="What failed?")).to_be_visible()
    assert not any(b"plugin host" in file.read_bytes() for file in home.path.rglob("*") if file.is_file())


async def test_a_file_is_shown_can_be_removed_and_does_not_answer_the_next_question(page):
    file = {"name": "build.log", "mimeType": "text/plain", "buffer": SOLVED_PASTE.encode()}
    await page.goto("/")
    await page.set_input_files("#file", file)
    await expect(page.locator("#attached")).to_contain_text("build.log")
    await page.get_by_role("button", name="Remove the file").click()
    await page.get_by_role("button", name="Find the fix").click()
    await expect(page.get_by_role("alert")).to_have_text("Paste a log or choose a file first.")

    await page.set_input_files("#file", file)
    await page.get_by_role("button", name="Find the fix").click()
    await page.get_by_role("link", name="Link fails").first.click()
    await page.go_back()
    await expect(page.locator(".log")).to_contain_text("build.log")
    await page.go_back()
    await expect(page.get_by_text("A question in plain words is welcome")).to_be_visible()
    await page.get_by_role("textbox").fill("How do I change the window icon?")
    await page.get_by_role("button", name="Find the fix").click()
    await expect(page.locator(".fix").first).to_contain_text("set_window_icon")
    await expect(page.locator("main")).not_to_contain_text("dlopen")
    await expect(page.locator("h1")).not_to_contain_text("no thread")


async def test_an_error_with_no_fix_leads_to_the_forum_that_is_followed(page, archive):
    archive.store.sources.add("https://github.com/example/engine/issues", "github-issues")
    archive.store.sources.add(SITE, "discourse")
    await paste(page, UNKNOWN_PASTE)
    await expect(page.locator("#next-step")).to_be_visible()
    link = page.get_by_role("link", name="Ask on the forum")
    await expect(link).to_have_attribute("href", re.compile(rf"{SITE}/new-topic.*quorum"))


async def test_a_fix_past_the_first_page_is_reached_by_its_link(page, archive):
    chatter = ["Same here."] * 118
    thread = make_thread(
        861, "Long", f"```\n{header_error('pouch.h')}\n```", *chatter, "Run `make fetch`.", accepted=120
    )
    add(archive, thread)
    await page.goto(address("/thread", key=thread.key))
    await page.get_by_role("link", name="Post 120").click()
    await expect(page.locator("#post-120")).to_be_in_viewport()


async def test_confirm_a_fix_in_the_queue_undo_it_and_write_one(page, archive, answerer):
    missing = header_error("pouchframe.h")
    posts = (f"```\n{missing}\n```", "You need the headers: `sudo apt install libpouch-dev`", "Thanks, that fixed it!")
    archive.settings = Settings(answers=AnswerSettings(marked_only=True))
    add(archive, make_thread(860, "No pouch", *posts))
    ask_in_chat(archive, missing)
    ask_in_chat(archive, UNSOLVED_PASTE)
    await page.set_viewport_size({"width": 360, "height": 700})
    await page.goto("/queue")
    await sign_in(page)

    task = page.locator(".task", has_text="pouchframe.h")
    confirm = task.locator("li", has_text="libpouch-dev").get_by_role("button", name="Confirm")
    await confirm.click()
    await task.get_by_role("button", name="Undo").click()
    await expect(task).to_contain_text("The bot only suggests")
    await confirm.click()
    await expect(task.get_by_text("The bot now answers it")).to_be_in_viewport()
    await page.locator(".task", has_text="shader").get_by_role("link", name="Write a fix").click()
    await expect(page.get_by_label("The error")).to_have_value(UNSOLVED_PASTE)
    await page.get_by_label("The fix").fill("Close the other editor.")
    await page.get_by_role("button", name="Save the fix").click()
    await expect(page.locator(".task")).to_contain_text("The bot now answers it")

    await paste(page, missing)
    await expect(page.locator(".answer")).to_contain_text("Confirmed by a maintainer")
    await expect(page.locator(".answer figcaption")).to_contain_text("helper860")
    await page.goto("/report")
    await expect(page.locator("#unfixed")).to_contain_text("The bot answers every error that came back.")


async def test_a_draft_outlasts_a_lapsed_sign_in_and_a_deleted_note_comes_back(url, browser, answerer):
    page = await browser.new_page(base_url=url)
    await page.goto("/notes")
    await sign_in(page)
    await page.get_by_role("link", name="Write a fix").click()
    await page.get_by_label("The error").fill(UNSOLVED_PASTE)
    await page.get_by_label("The fix").fill('Close the "other" editor.\nThen start again.')
    await page.context.clear_cookies()
    await page.get_by_role("button", name="Save the fix").click()
    await page.get_by_label("Token").fill(TOKEN)
    await page.keyboard.press("Enter")
    await expect(page.get_by_label("The fix")).to_have_value('Close the "other" editor.\nThen start again.')
    await page.get_by_role("button", name="Save the fix").click()

    await page.get_by_role("link", name="All notes").click()
    await page.get_by_role("button", name="Delete").click()
    await expect(page.get_by_text("There are none yet")).to_be_visible()
    assert answerer.ask(UNSOLVED_PASTE).verdict != "answer"
    await page.get_by_role("button", name="Undo").click()
    await expect(page.get_by_text("The bots offer this fix")).to_be_visible()
    assert answerer.ask(UNSOLVED_PASTE).verdict == "answer"


async def test_a_second_replay_shows_its_progress_until_it_ends(page, archive, home):
    run_replay(archive)
    with lock_of(home), recording_progress(home, 200) as record:
        await page.goto("/replay")
        await expect(page.get_by_role("status")).to_contain_text("It has asked 0 of 200 questions")
        await asyncio.sleep(1)
        record(50)
        await expect(page.get_by_role("status")).to_contain_text(re.compile(r"50 of 200 questions: about \d+ \w+ left"))
    await expect(page.get_by_role("status")).to_have_count(0)
    await expect(page.get_by_text("Caution is how sure")).to_contain_text("caution = ")


async def test_judge_a_replayed_answer(page, archive):
    add(archive, FOLLOWER)
    run_replay(archive)
    await page.goto("/replay")
    await sign_in(page)
    case = page.locator(".case", has_text="Plugins fail")
    await expect(case).to_contain_text("Add -ldl after the objects.")
    await case.get_by_role("button", name="Wrong").click()
    await expect(case).to_contain_text("Judged wrong")
    assert archive.store.judgements.all() == {(FOLLOWER.key, FORUM[0].key): False}
    await case.get_by_role("button", name="Undo").click()
    await expect(case).to_contain_text("Unknown")


async def test_script_tags_stay_text_and_every_page_fits_a_phone(page, archive, seenit, tmp_path):
    log = f"RuntimeError: template {SCRIPT} refused by renderer {'wide' * 60}"
    fix = f"{SCRIPT} [run](javascript:document.title='ran')\n```\n</pre>{SCRIPT}\n```"
    threads = []
    for number in (870, 871):
        thread = make_thread(number, SCRIPT, f"{SCRIPT}\n```\n{log}\n```", fix, accepted=2)
        posts = tuple(replace(post, author=SCRIPT, url="javascript:document.title='ran'") for post in thread.posts)
        threads.append(replace(thread, posts=posts, url=f"javascript:'\"><script>{number}</script>"))
    add(archive, *threads)
    vote(archive, log, threads[0].key, helpful=False)
    run_replay(archive)
    await asyncio.to_thread(seenit, "report", "--html", tmp_path / "report.html")
    await page.set_viewport_size({"width": 360, "height": 700})

    async def check():
        assert SCRIPT in await page.locator("main").text_content(), page.url
        assert await page.title() != "ran"
        assert await page.locator("main script, main img").count() == 0
        targets = await page.locator("a").evaluate_all("links => links.map(link => link.getAttribute('href'))")
        assert all(re.match(r"https?://|/(?!/)|#", target) for target in targets), targets
        assert await page.evaluate("document.documentElement.scrollWidth") <= 360, page.url

    await page.goto("/report")
    await sign_in(page)
    error_page = await page.locator("#recurring h3 a").first.get_attribute("href")
    for path in (
        "/report",
        "/queue?show=all",
        error_page,
        "/replay",
        address("/thread", key=threads[0].key),
        address("/note", error=f"</textarea>{SCRIPT}"),
        (tmp_path / "report.html").as_uri(),
    ):
        await page.goto(path)
        await check()
    assert await page.locator("h3.error").first.evaluate("error => error.scrollHeight <= error.clientHeight + 1")
    await paste(page, log)
    await check()


async def test_the_colours_follow_the_system(page):
    async def brightness(scheme):
        await page.emulate_media(color_scheme=scheme)
        style = await page.evaluate(
            "(({color, backgroundColor}) => [color, backgroundColor])(getComputedStyle(document.body))"
        )
        return [sum(map(int, re.findall(r"\d+", colour))) / 3 for colour in style]

    await page.goto("/")
    text, ground = await brightness("light")
    assert text < 60 < 200 < ground
    text, ground = await brightness("dark")
    assert ground < 60 < 200 < text
