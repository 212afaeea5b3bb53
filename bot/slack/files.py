"""Attached files. The bot token goes to Slack's own file host and nowhere else."""

import logging
from collections.abc import Iterable
from functools import partial

import aiohttp
from yarl import URL

from bot.chat.model import File, PlatformError
from bot.inputs.model import UnreadError
from bot.slack import payloads
from bot.slack.api import SlackApi
from bot.slack.remedies import INVITE, REINSTALL, SlackError
from knowledge.downloads import download, onward

log = logging.getLogger(__name__)

_TIMEOUT = aiohttp.ClientTimeout(total=30)
_NOT_ADDED = (
    f"Slack lets me read a file only where I was added. {INVITE} Or attach it to the form that `/seenit` opens."
)


def readable(api: SlackApi, files: Iterable[payloads.SlackFile], *, has_scope: bool) -> tuple[File, ...]:
    """Leaves out deleted files, and links to files that another service holds."""
    refusal = _NOT_ADDED if has_scope else f"the app needs the scope files:read. {REINSTALL}"
    return tuple(
        File(
            name=file.name or "a file",
            size=file.size or 0,
            content_type=file.mimetype,
            fetch=partial(_read, api, file, refusal),
        )
        for file in files
        if not file.is_external and (file.address or file.file_access == "check_file_info")
    )


async def _read(api: SlackApi, file: payloads.SlackFile, refusal: str, most_bytes: int) -> bytes:
    try:
        if file.address is None:
            file = await api.file(file.id)
        url = URL(file.address or "")
        if file.is_external or url.origin() != URL(api.endpoints.files):
            raise PlatformError(f"File {file.id} is not on Slack's file host. Upload it to Slack instead.")
        async with aiohttp.ClientSession(timeout=_TIMEOUT) as session:
            get = partial(download, session, most_bytes=most_bytes, proxy=api.proxy)
            got, data = await get(url, headers={"Authorization": f"Bearer {api.token}"})
            signed = onward(url, got.headers.get("Location", ""), signed=True)
            if got.status == 302 and signed and signed.origin() == URL(api.endpoints.signed_files):
                got, data = await get(signed)
    except SlackError as problem:
        if problem.code in ("file_not_found", "not_visible", "access_denied"):
            raise UnreadError(refusal) from problem
        raise
    except (aiohttp.ClientError, TimeoutError, ValueError) as problem:
        cause = type(problem).__name__
        raise PlatformError(f"Could not download file {file.id} ({cause}). Check the network.") from problem
    # With no right to the file, Slack sends its sign-in page, often with status 200.
    if got.status in (302, 401, 403) or (got.ok and got.content_type == "text/html" != file.mimetype):
        log.warning("Slack refused file %s. %s", file.id, refusal)
        raise UnreadError(refusal)
    if got.status != 200:
        raise PlatformError(f"Slack answered {got.status} for file {file.id}. Upload it again.")
    if data is None:
        raise PlatformError(f"File {file.id} is larger than `max_file_mb` under [chat] allows.")
    return data
