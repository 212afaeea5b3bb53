"""Lets questions, votes and buttons go when they are `keep_days` old."""

import asyncio
import logging
from datetime import UTC, datetime, timedelta

from bot.chat.clock import Clock
from bot.chat.delivery.reply_gate import OLDEST_MESSAGE
from bot.chat.rules import Rules
from bot.core.waiting import rest
from knowledge.problems import SeenitError
from knowledge.store import Store
from knowledge.store.chat.expiry import ROWS_A_STEP, expire_step
from knowledge.store.note_history import Notes

log = logging.getLogger(__name__)

_PAUSE_SECONDS, _PAUSE_WITH_MORE_DUE_SECONDS, _PAUSE_FOR_THE_CLOCK_SECONDS = 3600, 300, 0.25
_SHORT_LIVED = ("open_commands", "awaited_logs", "unprompted")


async def keep_expiring(store: Store, rules: Rules, clock: Clock, stop: asyncio.Event) -> None:
    """Nothing goes until a platform has told the time, nor unless this machine's clock agrees that it is old."""
    while not stop.is_set():
        if not clock.is_known:
            await rest(stop, _PAUSE_FOR_THE_CLOCK_SECONDS)
            continue
        now = min(clock.now(), datetime.now(UTC))
        before = now - timedelta(days=rules.chat.keep_days)
        limits = dict.fromkeys(_SHORT_LIVED, now - timedelta(hours=1)) | {"claims": min(before, now - OLDEST_MESSAGE)}
        try:
            gone = await asyncio.to_thread(expire_step, store.database, before, limits)
            if not clock.error:
                await asyncio.to_thread(Notes(store.database).purge)
        except SeenitError as problem:
            log.error("Could not remove expired questions. %s", problem)
            gone = {}
        if gone.keys() - set(_SHORT_LIVED):
            log.info("expired", extra={"fields": {"before": before.date().isoformat(), **gone}})
        await rest(stop, _PAUSE_WITH_MORE_DUE_SECONDS if ROWS_A_STEP in gone.values() else _PAUSE_SECONDS)
