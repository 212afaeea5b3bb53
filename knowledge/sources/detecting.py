"""Which format a file is in, told from its content."""

import re
from typing import Any, TypeVar

from msgspec.structs import replace

from knowledge.sources import discourse, github, jsonl
from knowledge.sources.containers import Entry, Items
from knowledge.sources.gathering import Gatherer
from knowledge.sources.json_stream import JsonScanner, is_json_lines, json_lines
from knowledge.sources.model import BadInputError, ReadOptions, Skipped
from knowledge.sources.records import guarded

G = TypeVar("G", bound=Gatherer)


class Formats:
    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._gatherers: dict[type[Gatherer], Any] = {}
        self.files_seen = 0

    def read(self, entry: Entry) -> Items:
        self.files_seen += 1
        try:
            if not re.match(r"[{\[]", entry.head):
                raise BadInputError("unknown format", "It is in no format that seenit reads.")
            text = entry.text()
            for line, record in json_lines(text) if is_json_lines(entry.head) else JsonScanner(text).records():
                place = f"{entry.place}, line {line}"
                if isinstance(record, BadInputError):
                    yield record.at(place)
                elif not isinstance(record, dict):
                    yield Skipped(place=place, reason="unknown format")
                elif "post_stream" in record:
                    item = discourse.topic_to_thread(record, self._options.base_url)
                    yield replace(item, place=place) if isinstance(item, Skipped) else item
                elif "posts" in record:
                    yield guarded(place, jsonl.from_record, record, self._options.base_url)
                elif found := guarded(place, self._gatherer(github.GitHubFiles).add, record, place):
                    yield found
        except BadInputError as error:
            yield error.at(entry.place)

    def _gatherer(self, kind: type[G]) -> G:
        if kind not in self._gatherers:
            self._gatherers[kind] = kind(self._options)
        gatherer: G = self._gatherers[kind]
        return gatherer

    def finish(self) -> Items:
        for gatherer in self._gatherers.values():
            yield from gatherer.finish()

    def close(self) -> None:
        for gatherer in self._gatherers.values():
            gatherer.close()
