"""A message with its files and links, as one text."""

import logging
import os
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from bot.inputs import screenshots
from bot.inputs.files import NOT_TEXT, holds_picture, is_picture, logs_in, may_be_log
from bot.inputs.links import LogLink, links_in
from bot.inputs.model import Attachment, Logs, OversizeError, Reading, ReadPart, UnreadError, Upload
from knowledge.errors import MAX_PASTE_BYTES, FoundError, read_errors
from knowledge.problems import SeenitError
from knowledge.text.decoding import well_formed

if TYPE_CHECKING:
    from bot.core.archive import Archive
    from bot.settings.inputs import InputSettings
    from knowledge.store.sources import Source

log = logging.getLogger(__name__)

Compute = Callable[[Callable[[], Any]], Awaitable[Any]]

MAY_BE_MISREAD = "I read the error from a screenshot, so a character may be wrong."
_MOST_FILES, _MOST_PICTURES, _MOST_LINKS = 5, 3, 3  # of one message
_LINKS_AN_HOUR = 200  # so that links cannot use up the token's rate limit, which syncing needs
_LONGEST_NAME = 60
_SURE_ENOUGH = 0.6


async def _in_a_thread(work: Callable[[], Any]) -> Any:
    import asyncio  # A cold `ask` loads this module, and mostly has nothing to wait for.

    return await asyncio.to_thread(work)


class Inputs:
    def __init__(self, settings: "InputSettings", sources: Callable[[], Sequence["Source"]]) -> None:
        self._settings, self._sources = settings, sources
        self._screenshots = screenshots.ScreenshotQueue(settings.screenshot_queue, settings.max_megapixels)
        self._opened_at: deque[float] = deque(maxlen=_LINKS_AN_HOUR)

    async def read(
        self,
        text: str,
        files: Sequence[Attachment] = (),
        max_mb: float = 8,
        *,
        asked: bool = True,
        compute: Compute = _in_a_thread,
        weigh: Callable[[int], None] = lambda _: None,
    ) -> Reading:
        """Links and pictures cost seconds, so each is tried only while no cause has been found.

        `weigh` is told how many characters there are, before they are worked on.
        """
        message = _Message(text, max_mb, compute, weigh)
        await self._add_logs(message, files)
        await message.find_errors()
        if not message.has_cause:
            await self._add_links(message, text)
        for _ in range(_MOST_PICTURES):
            if message.pictures and not message.has_cause:
                await self._add_picture(message, message.pictures.pop(0), asked=asked)
        return message.reading()

    async def read_logs(self, files: Sequence[Attachment], max_mb: float = 8) -> Logs:
        """Plain and packed logs only."""
        message = _Message("", max_mb, _in_a_thread, lambda _: None)
        await self._add_logs(message, files)
        return Logs([part.text for part in message.texts], message.remarks)

    async def _add_logs(self, message: "_Message", files: Sequence[Attachment]) -> None:
        message.pictures += filter(is_picture, files)
        others = [file for file in files if not is_picture(file)]
        for file in others[:_MOST_FILES]:
            try:
                if not may_be_log(file):
                    raise UnreadError(NOT_TEXT)
                data = await message.download(file)
                if holds_picture(data):
                    message.pictures.append(Upload(file.name, data))
                else:
                    await message.add_file(data, _name(file))
            except UnreadError as problem:
                message.note_unread(f"read {_name(file)}", problem)
        if len(others) > _MOST_FILES:
            message.remarks.append(f"I read only the first {_MOST_FILES} files.")

    async def _add_picture(self, message: "_Message", picture: Attachment, *, asked: bool) -> None:
        try:
            if not (self._settings.screenshots and screenshots.is_installed()):
                raise UnreadError("I am not set up to read screenshots. Paste the error as text.")
            with self._screenshots.place(asked=asked):
                text = await self._screenshots.read(await message.download(picture))
        except UnreadError as problem:
            message.note_unread(f"read {_name(picture)}", problem)
            return
        # A picture with no error in it would only drown the asker's own words.
        if await message.compute(lambda: read_errors(text)):
            message.screenshots.append(ReadPart(_name(picture), text))
            await message.find_errors()
        else:
            message.remarks.append(f"I found no error in {_name(picture)}. Paste the error as text.")

    async def _add_links(self, message: "_Message", text: str) -> None:
        links = links_in(text, self._settings.paste_sites, self._settings.github_links)
        for link in [link for link in links if link.target][:_MOST_LINKS]:
            try:
                await message.add_file(await self._fetch(link, message.room), link.host[:_LONGEST_NAME])
            except UnreadError as problem:
                message.note_unread(f"open the link to {link.host[:_LONGEST_NAME]}", problem)
                continue
            await message.find_errors()
            if message.has_cause:
                return
        if other := next((link for link in links if not link.target), None):
            host = other.host[:_LONGEST_NAME]
            message.remarks.append(f"I did not open the link to {host}. If the log is there, paste or attach it.")

    async def _fetch(self, link: LogLink, room: int) -> bytes:
        from bot.inputs.fetching import fetch
        from knowledge.sources.live.access import Access

        assert link.target
        if room <= 0:
            raise OversizeError
        if len(self._opened_at) == _LINKS_AN_HOUR and time.monotonic() - self._opened_at[0] < 3600:
            raise UnreadError("I have opened too many links in the last hour. Paste the error as text.")
        try:
            access = Access.from_environment(os.environ)
            sources = await _in_a_thread(self._sources)
        except SeenitError as problem:
            log.error("Could not open a link. %s", problem)
            raise UnreadError("something is wrong with my set-up. Paste the error as text.") from problem
        self._opened_at.append(time.monotonic())
        site = str(access.github_site).lower().rstrip("/") + "/"
        urls = (source.url.lower() for source in sources)
        followed = {url.removeprefix(site).rpartition("/")[0] for url in urls if url.startswith(site)}
        return await fetch(link.target, access, followed, room)


class _Message:
    """What has been read of one message so far."""

    def __init__(self, text: str, max_mb: float, compute: Compute, weigh: Callable[[int], None]) -> None:
        self.compute, self._weigh, self._max_mb = compute, weigh, max_mb
        self.room = min(int(max_mb * (1 << 20)), MAX_PASTE_BYTES - len(text))
        self.texts = [ReadPart("", text)] if text.strip() else []
        self.screenshots: list[ReadPart] = []
        self.pictures: list[Attachment] = []  # not read yet
        self.remarks: list[str] = []
        self._text = ""
        self._errors: list[FoundError] = []

    @property
    def has_cause(self) -> bool:
        """A line that names nothing and that no toolchain's rule knows may be only the asker's own summary."""
        return any(
            error.role == "cause" and error.score >= _SURE_ENOUGH and (error.names or error.tool != "general")
            for error in self._errors[:1]
        )

    async def download(self, file: Attachment) -> bytes:
        if file.size > self.room:
            raise OversizeError
        try:
            return await file.read(self.room)
        except UnreadError:
            raise
        except SeenitError as problem:
            log.warning("Could not read an attached file. %s", problem)
            raise UnreadError("I could not fetch it. Paste the error as text.") from problem

    async def add_file(self, data: bytes, name: str) -> None:
        self._weigh(len(data))
        texts, size = await self.compute(lambda: logs_in(data, self.room))
        self.texts += [
            ReadPart(f"{name}: {path}" if path else name, text) for path, text in texts if text and not text.isspace()
        ]
        self.room -= size

    def note_unread(self, action: str, problem: UnreadError) -> None:
        cause = problem.past(self._max_mb) if isinstance(problem, OversizeError) else problem
        self.remarks.append(f"I did not {action}: {cause}")

    async def find_errors(self) -> None:
        def join_and_read() -> tuple[str, list[FoundError]]:
            text = well_formed("\n".join(part.text for part in (*self.texts, *self.screenshots)))
            return text, read_errors(text)

        self._weigh(sum(len(part.text) for part in self.texts))
        self._text, self._errors = await self.compute(join_and_read)

    def reading(self) -> Reading:
        misread = bool(self.screenshots and self._errors) and self._errors[0].line > self._lines_before_screenshots()
        remarks, parts = (*self.remarks, *[MAY_BE_MISREAD] * misread), (*self.texts, *self.screenshots)
        return Reading(self._text, self._errors, remarks, misread, parts, tuple(map(_name, self.pictures)))

    def _lines_before_screenshots(self) -> int:
        return sum(part.text.count("\n") + 1 for part in self.texts)


def _name(file: Attachment) -> str:
    name = " ".join("".join(filter(str.isprintable, file.name[: 8 * _LONGEST_NAME])).split())
    return name[:_LONGEST_NAME] or "the file"


def has_more_to_read(text: str, files: Sequence[Attachment] = ()) -> bool:
    """A quick test. Which links are opened depends on the settings, so any link counts."""
    return any(is_picture(file) or may_be_log(file) for file in files) or bool(links_in(text))


_OF_ARCHIVES: "WeakKeyDictionary[Archive, Inputs]" = WeakKeyDictionary()


def inputs_of(archive: "Archive") -> Inputs:
    """The same for every front end, so that they share one queue of screenshots."""
    if archive not in _OF_ARCHIVES:
        _OF_ARCHIVES[archive] = Inputs(archive.settings.inputs, archive.store.sources.all)
    return _OF_ARCHIVES[archive]
