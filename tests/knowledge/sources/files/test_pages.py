import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.sources.pages.reading import read_page, threads_of
from tests.knowledge.sources.files.reading import accepted, bodies, read, tarred

DOCS = "https://docs.example.org"
ERROR = "```\nld: cannot find -lz\n```"
ZLIB, WINDOWS = "Where do I get zlib?", "Does it run on Windows?"
FAQS = {
    "headings.md": f"# FAQ\n## 1. {ZLIB}\nInstall `zlib`.\n\n## Q: {WINDOWS}\nA: Yes, in MSYS2.",
    "underlined.md": f"FAQ\n===\n\n{ZLIB}\n---\nInstall `zlib`.\n\n{WINDOWS}\n---\nYes, in MSYS2.",
    "bold.md": f"# FAQ\n**{ZLIB}**\n\nInstall `zlib`.\n\n**{WINDOWS}**\nYes, in MSYS2.",
    "list.md": f"# FAQ\n- **{ZLIB}** Install `zlib`.\n- **{WINDOWS}** Yes, in MSYS2.",
    "letters.md": f"# FAQ\nQ: {ZLIB}\nA: Install `zlib`.\nQ: {WINDOWS}\n\nA: Yes, in MSYS2.",
    "bold-letters.md": f"# FAQ\n**Q:** {ZLIB}\n\n**A:** Install `zlib`.\n\n**Q: {WINDOWS}**\n\n**A**: Yes, in MSYS2.",
    "answers.md": f"# FAQ\n**{ZLIB}**\n\n**Answer:** Install `zlib`.\n\n**{WINDOWS}**\n\n**Answer:** Yes, in MSYS2.",
    "folded.md": f"<details><summary>{ZLIB}</summary>\n\nInstall `zlib`.\n</details>\n"
    f"<details>\n<summary><b>{WINDOWS}</b></summary>\n\nYes, in MSYS2.\n</details>",
    "mkdocs.md": f'# FAQ\n??? question "{ZLIB}"\n    Install `zlib`.\n\n???+ faq "{WINDOWS}"\n\n    Yes, in MSYS2.',
    "docusaurus.mdx": f"---\ntitle: FAQ\n---\nimport Tabs from '@theme/Tabs';\n\n## {ZLIB} {{#zlib}}\n:::tip\n"
    f"Install `zlib`.\n:::\n## {WINDOWS}\nYes, in MSYS2.",
    "terms.html": f"<dl><dt>{ZLIB}<dd>Install <code>zlib</code>.<dt>{WINDOWS}<dd>Yes, in MSYS2.</dl>",
    "docbook.html": "<table>"
    + "".join(
        f'<tr class="question"><td><a name="q{number}"></a><b>1.{number}.</b><td><b>{question}</b>'
        f'<tr class="answer"><td><td><p>{answer}'
        for number, (question, answer) in enumerate([(ZLIB, "Install <code>zlib</code>."), (WINDOWS, "Yes, in MSYS2.")])
    ),
    "sphinx.html": f'<nav><h2>Why choose us?</h2>We are fast.</nav><div role="main"><section id="zlib"><h2>{ZLIB}'
    '<a class="headerlink" href="#zlib">¶</a></h2><p>Install <code>zlib</code>.</section>'
    f"<h2>{WINDOWS}</h2>Yes, in MSYS2.</div><footer>Built with love and care.</footer>",
    "headings.rst": f"FAQ\n===\n\n{ZLIB}\n{'-' * 30}\n\nInstall :file:`zlib`.\n\n{WINDOWS}\n{'-' * 30}\n\n"
    ".. only:: html\n\n   Yes, in :ref:`MSYS2 <msys>`.\n\n.. toctree::\n\n   other\n",
    "terms.rst": f"{ZLIB}\n   Install ``zlib``.\n\n{WINDOWS}\n   Yes, in MSYS2.\n",
}


@pytest.mark.parametrize("base_url", [None, DOCS])
@pytest.mark.parametrize("name", FAQS)
def test_every_form_of_an_faq_gives_its_questions_and_answers(write, name, base_url):
    result = read(write(name, FAQS[name]), base_url=base_url)
    assert [(thread.kind, thread.title, *bodies(thread), accepted(thread)) for thread in result.threads] == [
        ("page", ZLIB, ZLIB, "Install `zlib`.", [2]),
        ("page", WINDOWS, WINDOWS, "Yes, in MSYS2.", [2]),
    ]
    assert (len({thread.key for thread in result.threads}), result.skipped) == (2, [])


@pytest.mark.parametrize("name", ["headings.md", "sphinx.html", "headings.rst"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_page_saved_on_windows_is_the_same(write, name, encoding):
    saved = write(f"windows/{name}", f"\n{FAQS[name]}".replace("\n", "\r\n").encode(encoding))
    assert read(saved) == read(write(name, FAQS[name]))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", "<h1>Install</h1><h2>Linux</h2><p>You may see this:<pre>ld: cannot find -lz</pre><p>Install zlib."),
        (
            "a.html",
            "<h1>Install</h1><h2>Linux</h2><h3>Error</h3><pre>ld: cannot find -lz</pre><h3>Fix</h3>Install zlib.",
        ),
        (
            "a.rst",
            "Install\n=======\n\nLinux\n-----\n\n.. code-block:: console\n   :caption: Output\n\n"
            "   ld: cannot find -lz\n\nInstall zlib.",
        ),
    ],
)
def test_a_section_answers_the_error_that_it_shows(write, name, text):
    thread = read(write(name, text)).thread
    assert (thread.title, thread.posts[1].body) == ("Install: Linux", "Install zlib.")
    assert "ld: cannot find -lz" in thread.posts[0].body


def test_remedies_under_an_error_each_answer_it(write):
    page = "<h2>No zlib</h2><pre>ld: cannot find -lz</pre><h3>Debian</h3>Install zlib1g-dev.<h3>Fedora</h3>Use dnf."
    threads = read(write("a.html", page)).threads
    assert [bodies(thread)[0] for thread in threads] == [f"No zlib: {name}\n\n{ERROR}" for name in ("Debian", "Fedora")]


def test_advice_before_an_error_and_text_after_a_folded_question_stay_where_they_belong(write):
    page = "<h2>Linux</h2><p>Install zlib to avoid:<pre>ld: cannot find -lz</pre>"
    page += f"<details><summary>{WINDOWS}</summary>Yes.</details><p>Then build."
    linux, windows = read(write("a.html", page)).threads
    assert (bodies(linux)[1], bodies(windows)[1]) == (f"Install zlib to avoid:\n\n{ERROR}\n\nThen build.", "Yes.")


@pytest.mark.parametrize(
    ("name", "base_url", "link"),
    [
        ("headings.md", DOCS, f"{DOCS}/help/headings#1-where-do-i-get-zlib"),
        ("docusaurus.mdx", DOCS, f"{DOCS}/help/docusaurus#zlib"),
        ("bold.md", DOCS, f"{DOCS}/help/bold#faq:~:text=Where%20do%20I%20get%20zlib%3F"),
        ("sphinx.html", f"{DOCS}/", f"{DOCS}/help/sphinx.html#zlib"),
        ("docbook.html", DOCS, f"{DOCS}/help/docbook.html#q0"),
        ("headings.rst", DOCS, f"{DOCS}/help/headings.html#where-do-i-get-zlib"),
        (
            "headings.rst",
            "https://github.com/a/b/tree/main/docs",
            "https://github.com/a/b/blob/main/docs/help/headings.rst#where-do-i-get-zlib",
        ),
    ],
)
def test_a_section_links_to_its_anchor(write, tmp_path, name, base_url, link):
    write(f"docs/help/{name}", FAQS[name])
    packed = write("docs.tar.gz", gzip.compress(tarred({f"help/{name}": FAQS[name].encode()})))
    assert [read(path, base_url=base_url).threads[0].url for path in (tmp_path / "docs", packed)] == [link] * 2


def test_a_saved_page_may_name_its_own_address(write):
    page = f'<link rel="canonical" href="{DOCS}/faq/"><h2 id="z">{ZLIB}</h2>See <a href="../zlib">there</a>.'
    thread = read(write("saved.html", page)).thread
    assert (thread.url, thread.posts[1].body) == (f"{DOCS}/faq/#z", f"See [there]({DOCS}/zlib).")


def test_namesakes_stay_apart(write, tmp_path):
    for folder in "ab":
        write(
            f"docs/{folder}/index.md", "# Install\n## Linux\nRun `make`.\n## Linux\nRun `ninja`.\n## Linux-1\nRun `go`."
        )
    assert len({thread.key for thread in read(tmp_path / "docs").threads}) == 6


def test_a_page_with_one_error_is_not_one_long_note(write):
    page = f"# Install\n## Linux\nRun `make`.\n## No zlib\n{ERROR}\nInstall zlib.\n## Windows\nRun `nmake`."
    assert [bodies(thread)[1] for thread in read(write("a.md", page)).threads] == [
        "Run `make`.",
        "Install zlib.",
        "Run `nmake`.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"# No zlib\n{ERROR}\n## Debian\nRun `apt`.\n## Fedora\nRun `dnf`.",
        f"# No zlib\n## Log\n{ERROR}\n## What to do\nRun `apt`.",
        f"# No zlib\n## Background\nIt needs `zlib`.\n## Error\n{ERROR}\n## Fix\nRun `apt`.\n## Later\nRun `make`.",
    ],
)
def test_a_note_with_headings_of_its_own_is_still_one_note(write, text):
    assert read(write("a.md", text)).thread.kind == "note"


def test_the_notes_of_a_page_keep_their_keys_and_its_other_sections_join_them(write):
    page = f"# FAQ\n## No zlib\n{ERROR}\nInstall zlib.\n## No size\n```\nKeyError: 'size'\n```\nSet it."
    page += f"\n## {WINDOWS}\nYes."
    bare, linked = (read(write("faq.md", page), base_url=base_url).threads for base_url in (None, DOCS))
    assert [thread.kind for thread in linked] == ["note", "note", "page"]
    assert (linked[0].key, linked[0].posts[1].url) == (bare[0].key, f"{DOCS}/faq#no-zlib")


def test_what_only_comes_along_in_a_folder_of_docs_is_no_fault(write, tmp_path):
    write("docs/conf.py", "raise ImportError('No module named sphinx')")
    write("docs/CHANGELOG.md", f"# 1.2\n## Fixed\n{ERROR}\nNo more of that.")
    write(
        "docs/index.html", '<h1>Docs</h1><ul><li><a href="https://a.example/faq">All that people often ask us</a></ul>'
    )
    result = read(tmp_path / "docs")
    assert (result.threads, [skipped.broken for skipped in result.skipped]) == ([], [False] * 3)


def test_a_page_reads_no_other_file(write):
    secret = write("secret.txt", "The private words of someone else.")
    page = f"{ZLIB}\n{'=' * 30}\n\nRun it.\n\n.. include:: {secret}\n\n"
    page += f".. note::\n   .. raw:: html\n      :file: {secret}\n"
    assert "private" not in read(write("a.rst", page)).thread.posts[1].body


def test_a_page_past_the_limits_is_refused(write):
    assert read(write("a.html", "<div>" * 5000)).reasons == ["too large"]


PIECES = [
    "# ",
    "## ",
    "\n",
    "\n\n",
    "    ",
    "**",
    "Why so?",
    "Q: ",
    "A: ",
    "```",
    ERROR,
    "Fix",
    "Run `make` now.",
    "- ",
]
PIECES += ["<h2>", "</h2>", "<dt>", "<dd>", "<details>", "<summary>", "<b>", "<p>", "<table><td>", "<nav>", "<main>"]
PIECES += [
    '<tr class="question"><td>',
    "&#xe000;1&#xe000;",
    '??? a "So?"',
    ".. note::",
    "=====",
    "{#top}",
    "<a href=x>",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(["markdown", "html", "rst"]))
def test_any_page_gives_distinct_threads_with_text(text, format):
    threads = [thread for _, thread in threads_of(read_page(text, format, "a", f"{DOCS}/a"))]
    assert len({thread.key for thread in threads}) == len(threads)
    assert all(thread.title and thread.posts[1].body for thread in threads)


def folder_of(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path / "docs"


@pytest.mark.parametrize(
    ("page", "line"),
    [
        ("a.md", "```{include} z/steps.md\n```"),
        ("a.md", ":::{include} /z/steps.md\n:relative-docs: z\n:::"),
        ("a.md", '--8<-- "z/steps.md"'),
        ("a.md", '{%\n  include-markdown "./z/steps.md"\n%}'),
        ("a.md", "{!z/steps.md!}"),
        ("a.md", "```{literalinclude} z/steps.sh\n:language: sh\n```"),
        ("a.rst", ".. include:: z/steps.inc"),
        ("a.rst", ".. literalinclude:: z/steps.sh\n   :start-after: begin\n   :end-before: end"),
    ],
)
def test_an_included_file_stands_in_the_page(tmp_path, page, line):
    steps = "Run make zlib as any user."
    files = {f"docs/{page}": f"Building\n========\n\n{line}\n", "docs/z/steps.md": steps, "docs/z/steps.inc": steps}
    found = read(folder_of(tmp_path, files | {"docs/z/steps.sh": f"# begin\n{steps}\n# end\n"}), base_url=DOCS)
    [section] = [thread for thread in found.threads if thread.title == "Building"]
    assert steps in section.posts[1].body
    assert not any(skipped.broken for skipped in found.skipped)


def test_includes_stay_inside_the_folder_and_end(tmp_path):
    files = {
        "secret.md": "# Secret\nThe key is under the mat.",
        "docs/out.md": f"```{{include}} ../secret.md\n```\n```{{include}} {tmp_path}/secret.md\n```",
        "docs/loop.md": "# Loop\nIt comes round again and again.\n\n" + "{!loop.md!}\n{!_more.md!}\n" * 50,
        "docs/_more.md": "{!_more.md!}\n{!loop.md!}\n" * 50,
    }
    found = read(folder_of(tmp_path, files))
    assert [bodies(thread)[1] for thread in found.threads] == ["It comes round again and again."]
    assert not any(skipped.broken for skipped in found.skipped)


def test_a_chapter_is_stored_once_at_the_address_that_shows_it(tmp_path):
    files = {
        "docs/all.md": "# Recipes\nThese are all our recipes.\n\n```{include} gui.md\n```",
        "docs/gui.md": "## Windows\nOpen one from the menu.",
        "docs/index.md": "```{include} intro.md\n```",
        "docs/intro.md": "# Welcome\nIt compiles models for you.",
    }
    found = read(folder_of(tmp_path, files), base_url=DOCS)
    assert [one.url.removeprefix(DOCS) for one in found.threads] == ["/all#recipes", "/gui#windows", "/#welcome"]


def test_gallery_scripts_and_notebooks_are_pages(tmp_path):
    script = (
        '# Licensed to all.\n"""\n.. _rpc:\n\nRemote runs\n===========\nThis runs a model on a board.\n"""\n'
        + "#" * 70
        + "\n# Start the server\n# ----------------\n# Do this on the board:\n\nserve(port=9090)  # any port\n"
    )
    notebook = (
        '{"cells": [{"cell_type": "markdown", "source": ["# Export\\n", "Save the library like this."]},'
        '{"cell_type": "code", "source": "lib.export()", "outputs": [{"text": "noise"}]}]}'
    )
    files = {"docs/rpc.py": script, "docs/export.ipynb": notebook, "docs/conf.py": '"""Settings."""\nx = 1'}
    found = read(folder_of(tmp_path, files), base_url=DOCS)
    assert {one.url.removeprefix(DOCS): bodies(one)[1].replace("```python", "```") for one in found.threads} == {
        "/export.html#export": "Save the library like this.\n\n```\nlib.export()\n```",
        "/rpc.html#remote-runs": "This runs a model on a board.",
        "/rpc.html#start-the-server": "Do this on the board:\n\n```\nserve(port=9090)  # any port\n```",
    }


def test_a_label_that_repeats_its_heading_leaves_the_anchor_as_sphinx_makes_it(write):
    page = write("codes.rst", ".. _exit-codes:\n\nExit codes\n==========\n\nFive means that nothing ran.\n")
    assert read(page, base_url=DOCS).thread.url == f"{DOCS}/codes.html#exit-codes"


def test_a_table_keeps_its_rows_and_cells(tmp_path):
    page = tmp_path / "options.md"
    page.write_text("# Options\n\nSet these before you build.\n\n| Name | Use |\n|---|---|\n| `CC` | The compiler |\n")
    assert read(page).threads[0].posts[-1].body.endswith("Name | Use\n`CC` | The compiler")
