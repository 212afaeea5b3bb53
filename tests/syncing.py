"""Fixtures for tests that sync: the fake sites, and a sync that leaves the index alone."""

import asyncio
from contextlib import closing
from dataclasses import dataclass

import pytest

from bot.core.archive import Archive
from bot.maintenance.import_summary import ImportSummary
from bot.settings import load_settings
from bot.sync.running import add_sources, sync_source
from knowledge.sources.live import client
from knowledge.text.addresses import address_key
from tests.fakes.discourse import FakeDiscourse
from tests.fakes.github import FakeGitHub


@pytest.fixture
def forum(monkeypatch):
    monkeypatch.setattr(client, "RETRY_SECONDS", (0, 0, 0, 0))
    with FakeDiscourse() as fake:
        yield fake


@pytest.fixture
def github(monkeypatch):
    monkeypatch.setattr(client, "RETRY_SECONDS", (0, 0, 0, 0))
    with FakeGitHub() as fake:
        for name, value in fake.environment.items():
            monkeypatch.setenv(name, value)
        yield fake


@dataclass
class Syncer:
    archive: Archive

    def __call__(self, address, **options):
        return asyncio.run(self.run(address, **options))

    async def run(self, address, **options):
        summary, self.broken = ImportSummary(), []
        for source in await add_sources(self.archive, address):
            await sync_source(self.archive, source, summary, self.broken.append, **options)
        return summary

    def numbers(self):
        return sorted(int(thread.id) for thread in self.archive.store.threads)

    def thread(self, url):
        return self.archive.store.threads.get(address_key(url))


@pytest.fixture
def sync(home):
    with closing(Archive(home, load_settings(home.settings_file))) as archive:
        yield Syncer(archive)
