"""Which source a JSON record is from, told from its fields."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from knowledge.sources import discourse
from knowledge.sources.files import jsonl
from knowledge.sources.files.containers import Items, PlainFile
from knowledge.sources.files.json_stream import JsonStream, is_json_lines, json_lines
from knowledge.sources.files.slack_export import SlackExport
from knowledge.sources.files.zulip_archive import ZulipArchive
from knowledge.sources.gathering import Gatherers
from knowledge.sources.github import GitHubFiles
from knowledge.sources.github_changes import is_pull_request, is_release, read_pull_request, read_release
from knowledge.sources.model import BadInputError, Item, Skipped
from knowledge.sources.records import Record, guarded, one_line

_SLACK_LISTS = {"channels.json", "groups.json", "dms.json", "mpims.json", "users.json", "org_users.json"}
_STRANGERS_BEFORE_GIVING_UP = 20


def read_json(entry: PlainFile, gatherers: Gatherers) -> Items:
    """Raises BadInputError where the rest of the file cannot be read."""
    strangers: list[Skipped] = []  # Held back until it is clear whether the file as a whole is of another kind.
    known = False
    for place, record in _records(entry):
        items = _convert(record, entry, place, gatherers) if isinstance(record, dict) else None
        known = known or items is not None
        if items is None:
            strangers.append((record if isinstance(record, BadInputError) else _stranger(record)).at(place))
        if known:
            yield from strangers
            strangers.clear()
            yield from filter(None, items or ())
        elif len(strangers) >= _STRANGERS_BEFORE_GIVING_UP:
            break
    if strangers:
        yield strangers[0]
    elif not known and entry.named:
        yield Skipped(place=entry.place, reason="empty", detail="It is an empty list.", broken=False)


def _records(entry: PlainFile) -> Iterator[tuple[str, Any]]:
    """Each with its place."""
    text, by_line = entry.text(), is_json_lines(entry.head)
    for number, record in json_lines(text) if by_line else enumerate(JsonStream(text).records(), 1):
        place = f"{entry.place}, {'line' if by_line else 'record'} {number}"
        if isinstance(record, dict) and "total_count" in record:  # GitHub's search
            record = record.get("items")
        for item in record if isinstance(record, list) else [record]:  # `gh api --slurp` gives a list of pages.
            yield place, item


def _convert(record: Record, entry: PlainFile, place: str, gatherers: Gatherers) -> list[Item | None] | None:
    """None for a record of no known kind."""
    base_url = gatherers.options.base_url
    if "post_stream" in record:
        item = discourse.topic_to_thread(record, base_url)
        return [replace(item, place=place) if isinstance(item, Skipped) else item]
    if "topic_list" in record:
        return list(discourse.listed_threads(record, base_url, place))
    if "posts" in record:
        return list(jsonl.read_record(record, base_url, place))
    if is_pull_request(record):
        read = guarded(place, read_pull_request, record, base_url)
        if isinstance(read, Skipped):
            return [read]
        gatherers.get(GitHubFiles).add_pull_request(read[0].key)
        return list(read)
    if is_release(record):
        return [guarded(place, read_release, record, base_url)]
    if _is_from_github(record):
        return [guarded(place, gatherers.get(GitHubFiles).add, record, place)]
    if ("ts" in record and record.get("type") == "message") or (entry.name in _SLACK_LISTS and "id" in record):
        return [guarded(place, gatherers.get(SlackExport).add, record, entry)]
    if "sender_full_name" in record and "display_recipient" not in record:  # The API's own may be direct messages.
        return [guarded(place, gatherers.get(ZulipArchive).add, record, entry)]
    return None


def _is_from_github(record: Record) -> bool:
    if "title" not in record:
        return "issue_url" in record and "body" in record
    return "number" in record or re.search(r"/issues/\d+$", str(record.get("url"))) is not None


def _stranger(record: object) -> BadInputError:
    if not isinstance(record, dict):
        return BadInputError("unknown format", "It is JSON, but not a record with named fields.")
    complaint = record.get("errors") or record.get("error") or ("documentation_url" in record and record.get("message"))
    complaint = complaint[0] if isinstance(complaint, list) else complaint
    if isinstance(complaint, str):
        detail = f'It holds the site\'s error reply in place of data: "{one_line(complaint, 200)}" Download it again.'
        return BadInputError("error reply", detail)
    fields = one_line(", ".join(list(record)[:8]), 120) or "none"
    detail = f'It is JSON of no kind that seenit reads. A thread needs "posts"; the fields here are: {fields}.'
    detail += " Convert it to JSON Lines, as docs/json.md shows."
    return BadInputError("unknown format", detail)
