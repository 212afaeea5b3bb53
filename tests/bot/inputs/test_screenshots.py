import asyncio
import json
import subprocess
import sys

import pytest
from PIL import Image, ImageDraw, ImageFont

from bot.inputs import Inputs, Upload, screenshots
from bot.inputs.ocr.picture import open_picture
from bot.inputs.ocr.reader import Reader
from bot.inputs.ocr.repair import Row, repaired
from bot.inputs.reading import MAY_BE_MISREAD
from bot.settings.inputs import InputSettings
from knowledge.errors import read_errors
from tests.samples import SOLVED_PASTE
from tests.screenshots import Style, draw, saved, screenshot

TRACEBACK = """\
Traceback (most recent call last):
  File "/opt/app/plugins/__init__.py", line 10, in <module>
    import yaml
ModuleNotFoundError: No module named 'yaml'"""


@pytest.fixture(scope="module")
def text_of():
    reader = Reader()
    return lambda data: reader.text_of(open_picture(data, 20))


def signature(text):
    return read_errors(text)[0].signature


async def read(*pictures, text="", **settings):
    return await Inputs(InputSettings(**settings), list).read(text, [Upload("shot.png", data) for data in pictures])


@pytest.mark.parametrize("style", [{}, {"theme": "cream", "jpeg_quality": 70}, {"columns": 50, "size": 26}])
def test_indents_doubled_marks_and_wrapped_lines_come_back(text_of, style):
    assert text_of(screenshot(TRACEBACK, **style)) == TRACEBACK


def test_an_editors_side_bar_stays_out_of_the_log(text_of):
    assert TRACEBACK in text_of(screenshot(TRACEBACK, side_bar=True, theme="editor"))


def test_a_tilted_photograph_is_straightened(text_of):
    tilted = draw(TRACEBACK, Style(size=22)).rotate(3, Image.Resampling.BICUBIC, expand=True)
    assert signature(text_of(saved(tilted, "JPEG"))) == signature(TRACEBACK)


def test_a_table_in_a_proportional_font_keeps_its_columns_apart(text_of):
    picture, font = Image.new("RGBA", (700, 50)), ImageFont.truetype("DejaVuSans.ttf", 15)
    for left, words in ((20, "C1083"), (120, "Cannot open include file"), (560, "main.cpp")):
        ImageDraw.Draw(picture).text((left, 15), words, "black", font)
    assert text_of(saved(picture, "WEBP", lossless=True)) == "C1083 Cannot open include file main.cpp"


@pytest.mark.parametrize("size", [(1, 1), (5000, 3), (3, 5000), (300, 200)])
def test_a_blank_picture_has_no_text(text_of, size):
    assert text_of(saved(Image.new("RGB", size))) == ""


@pytest.mark.parametrize(
    ("misread", "line"),
    [
        ("ERR0R: 0SError at 0x7fOOl2ab", "ERROR: OSError at 0x7f0012ab"),
        ("/usr/bin/1d: cannot find -1ssl in 1ibssl.s0", "/usr/bin/ld: cannot find -lssl in libssl.so"),
        ("a.c:1O:5: error C2O65：undefined reference to ^f'", "a.c:10:5: error C2065:undefined reference to `f'"),
        *((same, same) for same in ["libX11 sha1sum i18n hdf5 v1.0 ISO8601 exit -1", "sm_80 0xdead Cool x ^ y"]),
    ],
)
def test_look_alikes_are_mended_only_where_there_is_no_doubt(misread, line):
    assert repaired([Row(misread, False)]) == line


def test_a_picture_cropped_to_its_longest_line_is_not_taken_for_wrapped():
    lines = ["main.c:(.text+0x15): undefined reference to `dlopen'", "collect2: error: ld returned 1 exit status"]
    assert repaired([Row(lines[0], True), Row(lines[1], False)]) == "\n".join(lines)


def test_lines_that_were_wrapped_between_words_are_joined():
    rows = [
        "main.obj : error LNK2019: unresolved external",
        "symbol quokka_open_database referenced in function",
        "main",
        "app.exe : fatal error LNK1120: 1 unresolved",
        "externals",
    ]
    assert repaired([Row(row, False) for row in rows]) == f"{' '.join(rows[:3])}\n{' '.join(rows[3:])}"


async def test_a_screenshot_is_marked_as_such_and_ends_the_search():
    reading = await read(screenshot(TRACEBACK), b"never opened", text="Error: cannot compile the project")
    assert (reading.errors[0].signature, reading.misread) == (signature(TRACEBACK), True)
    assert reading.remarks == (MAY_BE_MISREAD,)


async def test_a_pasted_error_spares_the_screenshot():
    reading = await read(b"never opened", text=SOLVED_PASTE)
    assert (reading.text, reading.remarks, reading.misread) == (SOLVED_PASTE, (), False)


async def test_what_cannot_be_read_says_why_and_leaves_the_question_as_it_was():
    pictures = saved(Image.new("1", (3000, 3000))), screenshot(TRACEBACK)[:900], screenshot("Welcome")
    reading = await read(*pictures, text="How do I start?", max_megapixels=2)
    assert reading.text == "How do I start?"
    for remark, cause in zip(reading.remarks, ["more than 2 megapixels", "damaged", "no error in"], strict=True):
        assert cause in remark
    assert "not set up" in (await read(pictures[2], screenshots=False)).remarks[0]


async def test_the_queue_is_bounded_and_half_is_kept_for_those_who_ask(monkeypatch):
    monkeypatch.setattr(screenshots, "read_screenshot", lambda *_: TRACEBACK)
    inputs, release = Inputs(InputSettings(screenshot_queue=2), list), asyncio.Event()

    class Slow(Upload):
        async def read(self, _):
            await release.wait()
            return self.data

    async def at_once(work):
        return work()

    asked = (False, False, True, True)
    tasks = [asyncio.create_task(inputs.read("", [Slow("a.png", b"")], asked=it, compute=at_once)) for it in asked]
    await asyncio.sleep(0)
    release.set()
    readings = await asyncio.gather(*tasks)
    assert [reading.misread for reading in readings] == [True, False, True, False]
    assert "too many screenshots" in readings[1].remarks[0]


def test_the_terminal_answers_a_screenshot(answerer, seenit, tmp_path):
    (tmp_path / "shot").write_bytes(screenshot(SOLVED_PASTE))
    result = seenit("ask", "--json", "--file", tmp_path / "shot")
    assert "-ldl" in json.loads(result.stdout)["fixes"][0]["text"]
    assert MAY_BE_MISREAD in result.stderr


def test_without_the_extra_the_terminal_and_the_doctor_name_it(archive, seenit, monkeypatch):
    monkeypatch.setattr(screenshots, "find_spec", lambda _: None)
    assert "[ocr]" in seenit("errors", stdin=screenshot("x")).stderr
    assert "[ocr]" in seenit("doctor").stdout


def test_the_serving_process_loads_nothing_of_the_reader():
    program = "import sys, bot.inputs; sys.exit(any(name in sys.modules for name in ('PIL', 'cv2', 'numpy')))"
    assert subprocess.call([sys.executable, "-c", program]) == 0
