"""Logs that arrive as files."""

import asyncio
import logging
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from bot.chat.model import File, PlatformError
from bot.replies.model import one_line
from knowledge.decoding import decode_text

log = logging.getLogger(__name__)

_MOST_FILES = 5
_IMAGES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".bmp"}
_LOGS = {".txt", ".log", ".out", ".err", ".text", ".output"}
_TEXT_TYPES = ("text/", "application/json", "application/x-sh")
_UNKNOWN_TYPES = ("", "application/octet-stream")
_BINARIES = {".zip", ".gz", ".xz", ".7z", ".tar", ".pdf", ".exe", ".dll", ".so", ".o", ".a", ".bin", ".mp4", ".onnx"}


class Logs(NamedTuple):
    texts: list[str]
    remarks: list[str]  # for the asker: why a file was not read


def _suffix(file: File) -> str:
    return PurePosixPath(file.name).suffix.lower()


def is_image(file: File) -> bool:
    return (file.content_type or "").startswith("image/") or _suffix(file) in _IMAGES


def _may_be_text(file: File) -> bool:
    kind = file.content_type or ""
    if _suffix(file) in _LOGS or kind.startswith(_TEXT_TYPES):
        return True
    return kind in _UNKNOWN_TYPES and _suffix(file) not in _BINARIES | _IMAGES


async def read_logs(files: Sequence[File], max_mb: int) -> Logs:
    logs, room = Logs([], []), max_mb << 20
    for file in [file for file in files if not is_image(file)][:_MOST_FILES]:
        name = one_line(file.name, 60)
        not_text = f"I did not read {name}: it is not plain text."
        if not _may_be_text(file):
            logs.remarks.append(not_text)
        elif file.size > room:
            logs.remarks.append(
                f"I did not read {name}: I take up to {max_mb} MB. Send the part round the first error."
            )
        else:
            try:
                data = await file.read(room)
            except PlatformError as problem:
                log.warning("Could not read an attached file. %s", problem)
                logs.remarks.append(f"I could not fetch {name}. Paste the error as text.")
                continue
            room -= len(data)
            text = await asyncio.to_thread(decode_text, data)
            if text[:4096].count("\0") > 4:
                logs.remarks.append(not_text)
            else:
                logs.texts.append(text)
    return logs
