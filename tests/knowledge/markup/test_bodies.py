import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.markup import FORMATS, to_body
from knowledge.markup.fences import chat_to_draft
from knowledge.markup.slack import slack_to_plain

SITE = "https://forum.example.org"
TOPIC = f"{SITE}/t/link-fails/812"
LIGHTBOX = (
    '<div class="lightbox-wrapper"><a class="lightbox" href="/a.png"><img src="/b.png">'
    '<div class="meta"><span class="filename">shot</span><span>800×600 12 KB</span></div></a></div>'
)


@pytest.mark.parametrize(
    ("cooked", "body"),
    [
        ("<p>One<br>\ntwo</p>\n<p>Three &amp;amp; four</p>", "One\ntwo\n\nThree &amp; four"),
        ('<pre><code class="lang-cpp">a&lt;int&gt;\n\n\n  b “c”\n</code></pre>', "```cpp\na<int>\n\n\n  b “c”\n```"),
        ("<pre><code><span>a</span><br>b</code></pre>", "```\na\nb\n```"),
        ("<pre>```\na\n```</pre>", "````\n```\na\n```\n````"),
        ("<p>Run <code>make</code> or <code>`pwd`</code></p>", "Run `make` or `` `pwd` ``"),
        ('<a href="/t/other/9">this topic</a>', f"[this topic]({SITE}/t/other/9)"),
        ('<a href="https://example.org/a/long/path">example.org/a/lo…</a>', "https://example.org/a/long/path"),
        ('<a href="https://example.org/a/long/path">example.org/a … ath</a>', "https://example.org/a/long/path"),
        ('Edit <a href="http://setup.py">setup.py</a>', "Edit setup.py"),
        ('<a href="javascript:alert(1)">here</a><script>alert(2)</script>', "here"),
        (
            '<aside class="onebox"><header><a href="https://example.org/pull/7">x</a></header><pre>b()</pre></aside>',
            "https://example.org/pull/7",
        ),
        (
            '<aside class="quote" data-post="2"><div class="title"><a href="/t/other/9/2">Other</a></div></aside>',
            f"{SITE}/t/other/9/2",
        ),
        ('<aside class="quote" data-post="1"><blockquote>Old</blockquote></aside><p>New</p>', "New"),
        ("<blockquote><p>ld: cannot find -lz</p></blockquote>", "ld: cannot find -lz"),
        (f"<p>Look:{LIGHTBOX}there</p>", "Look:\n\n[image]\nthere"),
        ('a:<img class="emoji" alt=":id:">:b <a class="mention" href="/u/ada">@ada</a>', "a::id::b @ada"),
        ("<p>cc –sysroot ‘…/a.c’ – on 1–2</p>", "cc --sysroot '../a.c' – on 1–2"),
        ("<p>a/<strong>init</strong>.py is <strong>main</strong></p>", "a/__init__.py is main"),
        ('<ol start="2"><li>a<ul><li>b</li></ul></li><li>c</li></ol>', "2. a\n  - b\n3. c"),
        ("<table><tr><th>a</th><th>b</th></tr><tr><td>1</td><td>2</td></tr></table>", "a | b\n1 | 2"),
        ("<p>Try [code]a[size] = 1;[/code]</p>", "Try\n\n```\na[size] = 1;\n```"),
        ("<p>a <b>b<p>c", "a b\n\nc"),
    ],
)
def test_html(cooked, body):
    assert to_body(cooked, "html", TOPIC) == body


@pytest.mark.parametrize(
    ("raw", "body"),
    [
        ("<!-- Describe it -->\r\nIt \x1b[31mfails\x1b[0m", "It fails"),
        ("![shot](upload://a.png) <https://example.org>", "[image] https://example.org"),
        ("[log|attachment](upload://a.txt)", f"[log]({SITE}/uploads/short-url/a.txt)"),
        ("<details><summary>Log</summary>\n\n```\na &amp; b\n```\n</details>", "Log\n\n```\na &amp; b\n```"),
        ("a \\_b\\_ &lt;c&gt; `&lt;`", "a _b_ <c> `&lt;`"),
        ("I get: ```ld: error\nmore```\nWhy?", "I get:\n\n```\nld: error\nmore\n```\n\nWhy?"),
        ("```\nnever closed", "```\nnever closed\n```"),
        ("<pre>a &lt; b</pre>", "```\na < b\n```"),
        ('[quote="ada, post:2, topic:9"]\nElsewhere\n[/quote]', f"{SITE}/t/9/2"),
        ("[url=https://example.org]docs[/url]", "[docs](https://example.org)"),
    ],
)
def test_markdown(raw, body):
    assert to_body(raw, "markdown", TOPIC) == body


@pytest.mark.parametrize(
    "paste",
    [
        "error: no match for std::vector<int> in __cxa_throw(a*b*c)",
        "C:\\build\\_deps\\a.cpp(3): error C2065",
        "  foo(a);\n  ~~~^~~\n~~~~~~~~",
        ">>> import yaml\nImportError: No module named yaml",
        "npm run build\n> packer@1.0 build\nsh: tsc: not found",
        "```\n[quote]a[/quote]\n> b\n```",
    ],
)
def test_a_paste_in_markdown_is_left_alone(paste):
    assert to_body(paste, "markdown") == paste


def test_a_chat_opens_code_anywhere_and_only_discord_names_a_language():
    assert chat_to_draft("see ```make\nall``` ok") == "see\n\n```\nmake\nall\n```\n\nok"
    assert chat_to_draft("```make\nall```", languages=True) == "```make\nall\n```"


def test_slack_markup():
    text = "<@U1> <#C1|help> <!here> <http://a.py|a.py> <https://example.org|docs> vector&lt;int&gt; &amp;lt; &copy;"
    plain = "@ada #help @here a.py [docs](https://example.org) vector<int> &lt; &copy;"
    assert slack_to_plain(text, {"U1": "ada"}.get) == plain


CODE = st.text("ab<>&;#[]/\"'* \n", min_size=1).map(lambda code: f"x{code}x")
PIECES = "<p> </p> <pre> <code> <a </a> <li> <ol> <td> <blockquote> [quote] [/quote] [code] [/code] ``` ` > &# &#5; 5;"
SOUP = st.lists(st.sampled_from([*PIECES.split(), "\n", " ", "a", "\x01", "\x05", "&#1;", "&#x4;"])).map("".join)


@given(CODE)
def test_code_comes_through_as_it_was_typed(code):
    block = f"```\n{code}\n```"
    assert to_body(f"<pre><code>{html.escape(code)}</code></pre>", "html") == block
    assert to_body(block, "markdown") == block
    assert slack_to_plain(html.escape(code, quote=False)) == code


@given(SOUP, st.sampled_from(FORMATS))
def test_any_markup_gives_a_body_with_no_control_characters(soup, format):
    assert [char for char in to_body(soup, format, TOPIC) if char < " " and char not in "\n\t"] == []
