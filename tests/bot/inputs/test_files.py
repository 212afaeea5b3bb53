import bz2
import gzip
import io
import json
import tracemalloc
import zipfile
from contextlib import suppress
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.inputs import Inputs, Upload
from bot.inputs.files import logs_in
from bot.inputs.model import OversizeError, UnreadError
from bot.settings.inputs import InputSettings
from tests.knowledge.sources.files.reading import tarred
from tests.samples import SOLVED_PASTE

LOG = SOLVED_PASTE.encode()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


PACKED = {
    "build.log.gz": gzip.compress(SOLVED_PASTE.encode("utf-16"), mtime=0),
    "logs.zip": zipped({"a/": b"", "a/main.o": b"\x7fELF", "__MACOSX/._log": b"\0\5\x16\7", "a/log": LOG}),
    "twice.zip": zipped({"inner.zip": zipped({"../build.log": LOG, "main.o": bytes(2 << 20)})}),
    "logs.tar.gz": gzip.compress(tarred({"core": b"\x7fELF", "build.log": LOG}), mtime=0),
}


async def read(*files, max_mb=1):
    return await Inputs(InputSettings(), list).read("", [Upload(*file) for file in files], max_mb)


@pytest.mark.parametrize("name", PACKED)
async def test_a_packed_log_reads_as_its_text(name):
    reading = await read((name, PACKED[name]))
    assert (reading.text, reading.remarks, reading.misread) == (SOLVED_PASTE, (), False)


@pytest.mark.parametrize("name", PACKED)
def test_the_terminal_takes_a_packed_log(seenit, name):
    assert json.loads(seenit("errors", "--json", stdin=PACKED[name]).stdout)["errors"][0]["line"] == 2


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("cut.gz", gzip.compress(LOG)[:-12], "cut off"),
        ("cut.zip", PACKED["logs.zip"][:60], "cut off"),
        ("deep.gz", reduce(lambda data, _: gzip.compress(data), range(5), LOG), "too many times"),
        ("many.zip", zipped({f"{number}.log": b"" for number in range(501)}), "more than 500 files"),
        ("empty.zip", zipped({}), "no plain text"),
        ("odd.zip", zipped({"log": LOG}, zipfile.ZIP_LZMA), "unusual way"),
        ("log.txt", b"%PDF-1.7", "not plain text"),
        ("log.txt", bytes(500), "not plain text"),
        ("clip.mp4", LOG, "not plain text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_file_that_cannot_be_read_is_named_and_the_next_is_read(name, data, cause):
    reading = await read((name, data), ("good.log", LOG))
    (remark,) = reading.remarks
    assert name in remark and cause in remark
    assert reading.text == SOLVED_PASTE


async def test_the_limit_counts_what_all_the_files_unpack_to():
    file = ("log.gz", gzip.compress(b"fine\n" * 120_000))
    assert "up to 1 MB" in (await read(file, file)).remarks[0]
    assert not (await read(file)).remarks


@pytest.mark.parametrize(
    "pack",
    [gzip.compress, bz2.compress, lambda data: zipped({"log": data}), lambda data: zipped({"a": gzip.compress(data)})],
    ids=["gz", "bz2", "zip", "gz in zip"],
)
def test_what_unpacks_to_too_much_is_never_unpacked(pack):
    packed = pack(b"a" * (30 << 20))
    tracemalloc.start()
    with pytest.raises(OversizeError):
        logs_in(packed, 1 << 20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 << 20


@given(
    st.sampled_from([*PACKED.values(), tarred({"log": LOG})]), st.integers(0, 600), st.binary(min_size=1, max_size=4)
)
def test_damage_anywhere_gives_text_or_a_reason(packed, at, noise):
    at %= len(packed)
    with suppress(UnreadError):
        assert logs_in(packed[:at] + noise + packed[at + len(noise) :], 1 << 20)[0]
