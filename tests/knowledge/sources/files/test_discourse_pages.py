import html
import json
import quopri

import pytest

from tests.knowledge.sources.files.reading import SAMPLES, SITE, accepted, bodies, read, sample_json

PAGE = (SAMPLES / "topic-page.html").read_text(encoding="utf-8")
BODIES = ["The café example gives:\n\n```\nundefined reference to `dlopen'\n```", "Add `-ldl`."]


def test_a_crawlers_page_is_a_topic():
    thread = read(SAMPLES / "topic-page.html").thread
    assert (thread.kind, thread.title, thread.url) == ("thread", "Link fails", f"{SITE}/t/link-fails/31")
    assert (bodies(thread), thread.tags, thread.partial) == (BODIES, ("linking",), False)
    assert [(post.number, post.author, post.score, post.accepted) for post in thread.posts] == [
        (1, "zoe", 0, False),
        (3, "ada", 2, True),
    ]


def test_other_ways_to_save_it(write):
    mhtml = "From: <Saved by Blink>\nSubject: Link fails\nContent-Type: multipart/related; boundary=b\n\n--b\n"
    mhtml += "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
    mhtml += quopri.encodestring(PAGE.encode()).decode() + "\n--b--\n"
    archived = PAGE.replace(SITE, f"https://web.archive.org/web/20240401000000/{SITE}")
    mark = {"mainEntity": {"acceptedAnswer": {"url": f"{SITE}/t/link-fails/31/3"}}}
    older = PAGE.replace("acceptedAnswer", "comment").replace(
        "</head>", f'<script type="application/ld+json">{json.dumps(mark)}</script></head>'
    )
    for file in (write("a.mhtml", mhtml), write("a.html", archived), write("b.html", older)):
        assert read(file).thread == read(SAMPLES / "topic-page.html").thread


def test_a_topic_with_another_page_is_partial(write):
    assert read(write("a.html", PAGE.replace("</head>", '<link rel="next" href="?page=2"></head>'))).thread.partial


def test_a_pages_source_holds_the_topics_own_data(write):
    topic = sample_json("discourse-topic.json")
    data = html.escape(json.dumps({f"topic_{topic['id']}": json.dumps(topic)}))
    page = (
        f'<html><meta name="generator" content="Discourse 3.2"><link rel="canonical" href="{SITE}/t/a/{topic["id"]}">'
    )
    page += f'<div id="data-preloaded" data-preloaded="{data}"></div></html>'
    assert read(write("a.html", page)).thread == read(SAMPLES / "discourse-topic.json", base_url=SITE).thread


def test_what_a_browser_shows_is_read_without_whispers_or_messages(write):
    def post(number, words, kind="", mark=""):
        return (
            f'<div class="topic-post {kind}"><article id="post_{number}"><a data-user-card="u{number}"></a>'
            f'<a class="post-date"><span data-time="1711011600000"></span></a><div class="cooked">{words}</div>'
            f"{mark}</article></div>"
        )

    posts = post(1, 'Why?<aside class="quote accepted-answer">So.</aside>') + post(2, "Hush", "whisper")
    posts += post(3, "So.", mark='<span class="accepted-text">Solution</span>')
    page = f'<html><body class="archetype-regular"><div id="main-outlet"><h1>Link fails</h1>{posts}</div></html>'
    thread = read(write("a.html", page)).thread
    assert (bodies(thread), accepted(thread), thread.posts[1].author) == (["Why?", "So."], [3], "u3")
    assert read(write("b.html", page.replace("regular", "private_message"))).reasons == ["private"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [("<h1>Latest</h1><p>Topics</p>", "forum page with no topic"), ('<p id="topic-title">', "broken page")],
)
def test_a_forums_other_pages_are_not_docs(write, content, reason):
    result = read(write("a.html", f'<html><div id="main-outlet">{content}</div></html>'))
    assert (result.threads, result.reasons) == ([], [reason])
