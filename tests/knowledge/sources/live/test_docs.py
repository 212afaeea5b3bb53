import gzip
import zlib
from datetime import timedelta

import pytest
from msgspec.structs import replace

from bot.settings.sync import SyncSettings
from knowledge.problems import SeenitError
from knowledge.sources.live import client
from knowledge.store.threads import Outcome
from tests.fakes.docs_site import FakeDocsSite
from tests.fakes.sites import reply, sitemap


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(client, "RETRY_SECONDS", (0, 0, 0, 0))
    with FakeDocsSite() as fake:
        yield fake


def faq(*topics):
    return "".join(f'<h2 id="{topic}">What about {topic}?</h2><p>Run <code>make {topic}</code>.' for topic in topics)


def links(sync, start):
    return sorted(thread.url.removeprefix(start) for thread in sync.archive.store.threads)


def test_a_site_is_followed_section_by_section(site, sync):
    site.publish("/faq/", faq("zlib", "boost"))
    site.publish("/install.html", faq("linux"))
    site.publish("/old.html", faq("dos"))
    assert sync(site.origin).page_sections == 4
    site.publish("/faq/", faq("zlib", "cuda"))
    site.withdraw("/old.html")
    site.requests.clear()
    summary = sync(site.origin)
    assert links(sync, site.origin) == ["/faq/#cuda", "/faq/#zlib", "/install.html#linux"]
    assert (+summary.outcomes, summary.removed) == ({Outcome.ADDED: 1, Outcome.UNCHANGED: 2}, 2)
    assert site.paths(".html") == []
    assert sync.archive.store.sources.remove(site.origin, keep_threads=False) == 3


def test_an_edit_that_the_sitemap_does_not_show_comes_with_a_full_pass(site, sync):
    site.publish("/faq", faq("zlib"))
    sync(site.origin)
    site.pages["/faq"] += "<p>Then build."
    assert [sync(site.origin, full=full).outcomes[Outcome.CHANGED] for full in (False, True)] == [0, 1]


def test_between_walks_no_page_is_listed(site, sync):
    site.publish("/faq", faq("zlib"))
    sync(site.origin)
    site.publish("/new", faq("cuda"))
    assert sync(site.origin, walk_every=timedelta(hours=3)).is_empty


@pytest.mark.parametrize(
    ("sitemap_path", "address"),
    [
        ("/sitemap.xml", "/en/latest/"),
        ("/en/latest/sitemap.xml", "/en/latest"),
        ("/maps/all.xml", "/en/latest"),
        ("/en/latest/pages.xml", "/en/latest/pages.xml"),
    ],
)
def test_only_the_named_folder_is_read_wherever_its_sitemap_is(site, sync, sitemap_path, address):
    site.sitemap_path, site.robots = sitemap_path, f"Sitemap: {site.origin}/maps/all.xml"
    for path in ("/en/latest/faq", "/en/latest-but-one/faq", "/en/latest/changelog/", "/en/latest/manual.pdf"):
        site.publish(path, faq("zlib"))
    sync(site.origin + address)
    assert links(sync, site.origin) == ["/en/latest/faq#zlib"]


def test_an_index_of_packed_sitemaps_that_names_itself(site, sync):
    site.pages["/faq"] = faq("zlib")
    index = sitemap({f"{site.origin}/sitemap.xml": "", f"{site.origin}/part.xml.gz": ""}, index=True)
    site.fail(reply(200, index.body), "/sitemap.xml")
    site.fail(reply(200, gzip.compress(sitemap({f"{site.origin}/faq": ""}).body)), "/part")
    sync(site.origin)
    assert links(sync, site.origin) == ["/faq#zlib"]


def test_robots_are_obeyed_and_no_other_host_is_visited(site, sync):
    with FakeDocsSite() as other:
        site.robots = f"User-agent: *\nDisallow: /*/draft\nSitemap: {other.origin}/sitemap.xml"
        for path in ("/faq", "/a/draft", "/away", "/hidden", f"{other.origin}/faq"):
            site.publish(path, faq("zlib"))
        site.publish("/unlisted", '<meta name="robots" content="noindex">' + faq("zlib"))
        site.fail(reply(302, Location=f"{other.origin}/faq"), "/away")
        site.fail(reply(302, Location="/b/draft"), "/hidden")
        assert sync(site.origin).broken == 0
    assert (links(sync, site.origin), other.requests, site.paths("draft")) == (["/faq#zlib"], [], [])


def test_a_robots_file_that_fails_to_load_allows_nothing(site, sync):
    site.publish("/faq", faq("zlib"))
    site.fail(reply(500), "robots")
    with pytest.raises(SeenitError, match=r"robots\.txt answered 500"):
        sync(site.origin)
    assert site.paths("/faq") == []


def test_past_the_caps_the_most_helpful_pages_are_read(site, sync, caplog):
    sync.archive.settings = replace(sync.archive.settings, sync=SyncSettings(max_pages=3))
    for path in ("/about", "/api", "/guide/troubleshooting", "/zh/faq"):
        site.publish(path, faq("zlib"))
    site.publish("/build", faq("zlib") + " " * (5 << 20))
    summary = sync(site.origin)
    assert links(sync, site.origin) == ["/guide/troubleshooting#zlib", "/zh/faq#zlib"]
    assert (summary.skipped, summary.broken) == ({"too large": 1}, 0)
    assert "sync.max_pages" in caplog.text


@pytest.mark.parametrize(
    ("fault", "where", "message"),
    [
        (reply(404), "/page", "--allow-removals"),
        (
            reply(200, b"<h1>Maintenance</h1>We will be back very soon.", Content_Type="text/html"),
            "/page",
            "8 of its 8",
        ),
        (reply(503), "/page", "5 pages in a row"),
        (reply(200, sitemap({}).body), "sitemap", "No sitemap"),
        (reply(200, b"<urlset><url><loc>/page1</loc></url><ur"), "sitemap", "cut off"),
        (reply(200, b'<!DOCTYPE a [<!ENTITY a "b">]><urlset/>'), "sitemap", "entities"),
        (reply(200, gzip.compress(b" " * (33 << 20))), "sitemap", "over 32 MB"),
    ],
)
def test_a_site_in_trouble_loses_nothing(site, sync, fault, where, message):
    for number in range(8):
        site.publish(f"/page{number}", faq("zlib"))
    sync(site.origin)
    before = list(sync.archive.store.threads)
    site.fail(fault, where)
    with pytest.raises(SeenitError, match=message):
        sync(site.origin, full=True)
    assert list(sync.archive.store.threads) == before


def test_a_site_with_no_sitemap_is_not_stored(site, sync):
    with pytest.raises(SeenitError, match=r"Discourse forum.*No sitemap lists"):
        sync(site.origin)
    assert sync.archive.store.sources.all() == []


def test_a_forum_behind_a_firewall_is_not_taken_for_docs(forum, sync):
    forum.add_many(3)
    forum.fail(reply(403, b"<html>Checking your browser</html>"), ".json")
    with pytest.raises(SeenitError, match="topics of a forum"):
        sync(forum.url)


def test_a_repositorys_readme_and_docs_are_followed(github, sync):
    page = "## What about {0}?\nRun `make {0}`.\n"
    github.files = {
        path: page.format(f"part{number}")
        for number, path in enumerate(
            ["README.md", "docs/a b.md", "CHANGELOG.md", "vendor/zlib/README.md", "docs/a.py"]
        )
    }
    github.files["docs/faq.rst"] = "Why ``a_b``?\n============\n\nBecause."
    sync(github.url)
    start = f"{github.url}/blob/main/"
    assert links(sync, start) == [
        "README.md#what-about-part0",
        "docs/a%20b.md#what-about-part1",
        "docs/faq.rst#why-a_b",
    ]
    github.files["README.md"] += "Then build."
    github.truncates_tree = True
    github.requests.clear()
    assert (sync(f"{github.url}/docs").removed, len(github.paths("/blobs/"))) == (0, 1)
    github.truncates_tree = False
    del github.files["docs/faq.rst"]
    assert sync(f"{github.url}/docs").removed == 1


def test_a_repository_with_no_docs_gives_no_source_for_them(github, sync):
    sync(github.url)
    assert [source.kind for source in sync.archive.store.sources.all()] == ["github-issues"]
    with pytest.raises(SeenitError, match="has no docs"):
        sync(f"{github.url}/docs")


@pytest.mark.parametrize(
    ("address", "versions"),
    [("", ["latest", "stable", "v1.0"]), ("/en/stable/", ["latest", "stable"]), ("/en/stable/help", [])],
)
def test_a_sphinx_site_is_read_by_its_inventory_where_the_sitemap_lists_no_pages(site, sync, address, versions):
    for version in versions:
        site.publish(f"/en/{version}/", "<h1>Welcome</h1>")
    listed = b"help/faq std:doc -1 $.html FAQ\nzlib std:label -1 help/faq.html#$ Zlib\n"
    site.pages["/en/stable/objects.inv"] = b"# Sphinx inventory version 2\n#\n#\n#\n" + zlib.compress(listed)
    site.pages["/en/stable/help/faq.html"] = faq("zlib")
    sync(site.origin + address)
    assert links(sync, site.origin) == ["/en/stable/help/faq.html#zlib"]
