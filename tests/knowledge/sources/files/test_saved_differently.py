"""Every format, as people and their tools really save it."""

import gzip
import random
import shutil

import pytest
from msgspec import json

from knowledge.sources.files.jsonl import to_record
from knowledge.store import Store
from knowledge.store.threads import Outcome
from tests.knowledge.sources.files.reading import FORMATS, SAMPLES, SITE, read

SAVINGS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16 from Windows": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "blank lines around": lambda text: f"\n\n{text}\n\n\n".encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def saved(name, folder, change):
    """A copy of a sample, which is a file or a folder of them."""
    source = SAMPLES / name
    for file in sorted(source.rglob("*.*")) if source.is_dir() else [source]:
        copy = folder / file.relative_to(SAMPLES)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(change(file.read_text(encoding="utf-8")))
    return folder / name


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", FORMATS)
def test_it_gives_the_same_threads(name, saving, tmp_path):
    clean = read(SAMPLES / name)
    assert clean.threads
    assert read(saved(name, tmp_path, SAVINGS[saving])) == (clean.threads, [])


@pytest.mark.parametrize("name", [name for name in FORMATS if "." in name])
def test_the_format_is_told_from_the_content(name, tmp_path):
    assert read(shutil.copy(SAMPLES / name, tmp_path / "download")) == read(SAMPLES / name)


@pytest.mark.parametrize("packing", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_a_packed_folder_reads_as_the_folder_does(packing, tmp_path):
    packed = read(tmp_path / shutil.make_archive(tmp_path / "all", packing, SAMPLES))
    assert packed.skipped == []
    assert sorted(packed.threads, key=repr) == sorted(read(SAMPLES).threads, key=repr)


@pytest.mark.parametrize("name", FORMATS)
def test_importing_twice_changes_nothing(name, tmp_path):
    store = Store(tmp_path / "store.sqlite")
    store.threads.put(read(SAMPLES / name).threads)
    assert set(store.threads.put(read(SAMPLES / name).threads)) == {Outcome.UNCHANGED}
    store.close()


@pytest.mark.parametrize("base_url", [None, SITE])
def test_an_export_reads_back_as_the_same_threads(base_url, write):
    threads = read(SAMPLES, base_url=base_url).threads
    assert read(write("export.jsonl", json.Encoder().encode_lines(map(to_record, threads)))) == (threads, [])


@pytest.mark.parametrize("name", FORMATS)
def test_damage_anywhere_is_reported_or_harmless_and_never_raised(name, tmp_path):
    chance = random.Random(name)
    junk = [b"", b"\0", b"\xff\xfe", b'"', b"<", b"{", b"]", b"\n", b"null", b"\\ud800", b"9" * 30, b"=?x?b?=?="]

    def damaged(text):
        data = text.encode()
        start = chance.randrange(len(data))
        return data[:start] + chance.choice(junk) + data[start + chance.choice([0, 1, 8, 10_000]) :]

    clean = read(SAMPLES / name).threads
    for _ in range(25):
        result = read(copy := saved(name, tmp_path, damaged))
        assert len(result.threads) >= len(clean) or result.skipped, "a thread was lost without a word"
        assert all(skipped.place.startswith(str(copy)) for skipped in result.skipped)
        assert all(skipped.detail for skipped in result.skipped if skipped.broken)
        json.encode(result.threads)
