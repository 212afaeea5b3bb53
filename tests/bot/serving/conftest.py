import logging

import pytest

from bot.serving import health, indexing, supervisor
from tests.syncing import forum, sync

__all__ = ["forum", "sync"]


@pytest.fixture(autouse=True)
def hurried(monkeypatch, caplog):
    caplog.set_level(logging.INFO, "seenit.decision")
    monkeypatch.setattr(health, "FRESH_SECONDS", 0)
    monkeypatch.setattr(health, "PATIENCE_SECONDS", 60)
    monkeypatch.setattr(indexing, "LOOK_SECONDS", 0.02)
    monkeypatch.setattr(indexing, "RETRY_SECONDS", 0.02)
    monkeypatch.setattr(supervisor, "FIRST_PAUSE_SECONDS", 0.01)
