import pytest

from knowledge.errors import prose_of, read_errors
from tests.knowledge.errors.logs import LOGS, first


@pytest.mark.parametrize(
    "text",
    [
        "I got an error yesterday, but it works now. Thanks!",
        "The registration error is about 2 mm, which is fine.",
        "Do you see any error in the log?",
        "I had a segmentation fault once on that machine.",
        "We cannot merge this until the tests are there.",
        "Cannot reproduce.",
        "Here is the error log:\n\nPlease find it attached",
        "I ran this and got an error:\n./demo --input scan.nrrd --fast",
        'The docs keep saying "a picture is worth a thousand words".',
        "See [Viewer cannot open large files](https://forum.example.org/t/812)",
        "(Attachment scan.zip is missing)",
        "I got MSB8066 error too. Did you solve this?",
        'if (!file) throw std::runtime_error("cannot open the file");',
        'except ValueError:\n    print("error: invalid input")',
        "Severity\tCode\tDescription\tProject\tFile\tLine",
    ],
)
def test_talk_and_code_hold_no_error(text):
    assert read_errors(text) == []


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('When I save it says "Cannot write the scene file" and closes.', "Cannot write the scene file"),
        ("I get this error: No module named 'torch' when I start it.", "No module named 'torch'"),
        ("I get the following message:\nThe mesh has no normals", "The mesh has no normals"),
        ("My build ends in `ld: cannot find -lfrob`, any ideas?", "ld: cannot find -lfrob"),
    ],
)
def test_an_error_that_a_person_quotes_is_cut_out(text, quoted):
    assert first(text).text == quoted


@pytest.mark.parametrize("wrap", ["{}", "```\n{}\n```", "[code]\n{}\n[/code]"])
def test_prose_leaves_the_log_out(wrap):
    log = wrap.format(LOGS["python-subprocess"] + LOGS["ld-undefined"])
    assert prose_of(f"My build fails.\n{log}\nWhat should I try?") == "My build fails.\nWhat should I try?"


def test_prose_leaves_out_forms_quotes_and_addresses():
    post = (
        "<!-- Describe it -->\n### Describe the bug\nOperating system: Linux\n- [x] I searched first\n> you said so\n"
        "Actual behavior: I see [an empty view](https://example.org/a.png)"
    )
    assert prose_of(post) == "I see an empty view"
