"""Everything that `seenit doctor` checks. One failure never hides the checks that do not depend on it."""

import asyncio
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bot.cli.system_errors import cause_and_remedy
from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.core.home import Home
from bot.inputs import screenshots
from bot.maintenance.checks import CheckResult, failed, ok, warning
from bot.platforms import PLATFORMS, ChatPlatform
from bot.settings import Settings, load_settings
from bot.web.tokens import Tokens
from index.progress import Progress
from knowledge.problems import SeenitError
from knowledge.text.addresses import is_loopback

_HIGHEST_PORT = 65535
_PROBE = "main.c:1:10: fatal error: probe.h: No such file or directory"

Check = Callable[[], Iterator[CheckResult]]


def check_everything(home: Home, progress: Progress) -> Iterator[CheckResult]:
    try:
        settings = load_settings(home.settings_file)
    except (SeenitError, OSError) as problem:
        yield _failure("Settings", problem)
        yield warning("The rest", "not checked, since it depends on the settings", "Run `seenit doctor` again.")
        return
    if home.settings_file.exists():
        yield ok("Settings", str(home.settings_file))
    else:
        yield warning("Settings", f"{home.settings_file} is not there, so the defaults hold", "Run `seenit init`.")
    yield from _attempt("Store", partial(_archive, home, settings, progress))
    yield from _attempt("Web", partial(_web, home, settings))
    yield _screenshots(settings)
    for platform in PLATFORMS:
        yield from _attempt(platform.title, partial(_platform, platform, settings))
    if any(platform.lists_a_community(settings) for platform in PLATFORMS) and not settings.chat.new_topic_url:
        remedy = "Under [chat], set new_topic_url to your forum or repository."
        yield warning("New topics", "whoever gets no fix is not shown where to ask", remedy)


def _failure(subject: str, problem: SeenitError | OSError) -> CheckResult:
    if isinstance(problem, SeenitError):  # its text holds the remedy
        return CheckResult(subject, "failed", str(problem))
    return failed(subject, *cause_and_remedy(problem))


def _attempt(subject: str, check: Check) -> Iterator[CheckResult]:
    try:
        yield from check()
    except (SeenitError, OSError) as problem:
        yield _failure(subject, problem)


def _archive(home: Home, settings: Settings, progress: Progress) -> Iterator[CheckResult]:
    with Archive(home, settings, progress) as archive:
        tempfile.TemporaryFile(dir=home.path).close()
        yield _store(archive)
        yield from _sources(archive)
        (model,) = _attempt("Model", partial(_model, archive))
        yield model
        if model.level == "ok":
            yield from _attempt("Index", partial(_index, archive))
        yield from _attempt("Language model", partial(_assistant, archive))


def _store(archive: Archive) -> CheckResult:
    database = archive.store.database
    if database.value("PRAGMA quick_check(1)") != "ok":
        return failed("Store", f"{database.path} is damaged", database.remedy_for_damage)
    if count := archive.store.threads.count():
        return ok("Store", f"{count:,} threads")
    remedy = "Run `seenit import PATH` or `seenit sync URL`."
    return warning("Store", "no threads, so only the built-in notes answer", remedy)


def _sources(archive: Archive) -> Iterator[CheckResult]:
    for source in archive.store.sources.all():
        if source.problem or not source.synced_at:
            yield warning(source.url, source.problem or "its first sync has not finished", "Run `seenit sync`.")
        else:
            yield ok(source.url, f"synced {source.synced_at:%Y-%m-%d %H:%M} UTC")


def _model(archive: Archive) -> Iterator[CheckResult]:
    vectors = archive.encoder.encode([_PROBE])
    yield ok("Model", f"{archive.settings.model.name}, {vectors.shape[1]} dimensions")


def _index(archive: Archive) -> Iterator[CheckResult]:
    """Like every command, this builds a missing or damaged index again."""
    answerer = Answerer(archive)
    is_current = archive.indexer.catch_up()
    if answerer.ask(_PROBE).indexing:
        is_current = archive.indexer.catch_up()
    status = answerer.status()
    if is_current:
        fixes = status.accepted_fixes + status.inferred_fixes
        yield ok("Index", f"answers from {status.threads:,} threads, {fixes:,} with a fix")
    else:
        yield warning("Index", f"{status.waiting:,} changes wait", "Let the import, sync or rebuild under way finish.")


def _assistant(archive: Archive) -> Iterator[CheckResult]:
    """Takes the test afresh, and keeps its outcome."""
    subject, settings = "Language model", archive.settings.assistant
    if not settings.url:
        yield ok(subject, "none is set, so no question leaves the machine")
        return
    outcome = asyncio.run(Answerer(archive).assistant.check())
    if not outcome.failed_at:
        measured = f"It read a request of {outcome.tokens:,} tokens, and took at most {outcome.seconds:.1f} s"
        yield ok(subject, f"{settings.model} passed the test. {measured}")
    else:
        detail = f"{settings.model} failed the test of {outcome.failed_at}, in {outcome.seconds:.1f} s"
        if settings.check:
            yield failed(
                subject, f"{detail}, so it is not used", "Choose another model, or raise `timeout` if it was slow."
            )
        else:
            yield warning(subject, f"{detail}, and is used all the same", "Under [assistant], set check = true.")


def _web(home: Home, settings: Settings) -> Iterator[CheckResult]:
    if settings.web.enabled:
        host = os.environ.get("SEENIT_WEB_HOST") or settings.web.host
        port = os.environ.get("SEENIT_WEB_PORT") or settings.web.port
        if not re.fullmatch(r"\s*[0-9]{1,5}\s*", str(port)) or int(port) > _HIGHEST_PORT:
            raise SeenitError(f"SEENIT_WEB_PORT is {port!r}. Set it to a number up to {_HIGHEST_PORT}, or unset it.")
        Tokens.load(home, host, loopback=is_loopback(host))
        yield ok("Web", f"listens on {host}:{port} while serving")


def _screenshots(settings: Settings) -> CheckResult:
    if not settings.inputs.screenshots:
        return ok("Screenshots", "off in the settings")
    if screenshots.is_installed():
        return ok("Screenshots", f"read by OCR, up to {settings.inputs.max_megapixels:g} megapixels")
    return warning("Screenshots", "not read, since the extra `ocr` is missing", screenshots.HOW_TO_INSTALL)


def _platform(platform: ChatPlatform[Any], settings: Settings) -> Iterator[CheckResult]:
    yield from asyncio.run(platform.check(settings))
