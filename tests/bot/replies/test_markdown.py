import pytest

from bot.replies import Code, Line, Link, Mono, Text, line
from bot.replies.markdown import read_markdown, read_spans
from tests.samples import SITE


@pytest.mark.parametrize(
    ("row", "spans"),
    [
        ("__cxa_throw a*b*c <int> &amp;", [Text("__cxa_throw a*b*c <int> &amp;")]),
        ("use `-ldl` or ``a`b``", [Text("use "), Mono("-ldl"), Text(" or "), Mono("a`b")]),
        ("undefined reference to `f'", [Text("undefined reference to `f'")]),
        (f"[[SOLVED] it]({SITE}/a_(b))", [Link("[SOLVED] it (forum.example.org)", f"{SITE}/a_(b)")]),
        (f"(see {SITE}/a).", [Text("(see "), Link(f"{SITE}/a", f"{SITE}/a"), Text(").")]),
        (f"[https://bank.example]({SITE})", [Link(SITE, SITE)]),
        ("[x](javascript:alert(1))", [Text("[x](javascript:alert(1))")]),
    ],
)
def test_only_code_and_links_are_markup(row, spans):
    assert list(read_spans(row)) == spans


def test_code_keeps_its_shape_and_blank_lines_are_spent_sparingly():
    text = "\nFirst:\r\n\r\n\r\nRun\n\n  ```sh\n  make \\\n    all\n  ```\n\nThen\n~~~\nunclosed"
    assert read_markdown(text) == (
        line("First:"),
        Line(()),
        line("Run"),
        Code("make \\\n  all"),
        line("Then"),
        Code("unclosed"),
    )
