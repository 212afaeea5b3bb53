"""Headless Chromium, and the steps that its tests share."""

import os

import pytest
from playwright.async_api import expect

from scripts.screenshot import find_chromium
from tests.bot.web.serving import TOKEN

needs_chromium = pytest.mark.skipif(not find_chromium() and not os.environ.get("CI"), reason="Chromium is not on PATH")


async def sign_in(page):
    await page.get_by_role("link", name="Sign in").first.click()
    await page.get_by_label("Token").fill(TOKEN)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("button", name="Sign out")).to_be_visible()


async def paste(page, text):
    await page.goto("/")
    await page.get_by_role("textbox").fill(text)
    await page.get_by_role("button", name="Find the fix").click()
    await expect(page.get_by_role("heading", name="Ask another")).to_be_visible()
