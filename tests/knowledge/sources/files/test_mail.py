import base64
from datetime import UTC, datetime

import pytest

from tests.knowledge.sources.files.reading import SAMPLES, SITE, bodies, mail, read


def authors(result):
    return sorted([post.author for post in thread.posts] for thread in result.threads)


def test_a_mailbox_gives_what_people_wrote_and_no_address():
    thread = read(SAMPLES / "list.mbox").thread
    assert (thread.title, thread.created_at) == ("Link fails", datetime(2024, 3, 21, 9, tzinfo=UTC))
    assert bodies(thread) == [
        "The café example gives:\nundefined reference to `dlopen'\nFrom what I see, it is new. Write to [address].",
        "Add -ldl after the objects, et voilà.",
    ]
    assert [(post.author, post.reply_to) for post in thread.posts] == [("Zoë", None), ("Ada", 1)]
    assert thread.tags == ("packer-users.lists.example.org",)
    assert "example.org" not in repr(thread.posts)


def test_html_only_mail_keeps_its_code():
    assert bodies(read(SAMPLES / "html-only.eml").thread) == [
        "Zoë and I get:\n\n```\nfatal error: snappy-c.h: No such file or directory\n    #include <snappy-c.h>\n```"
    ]


def test_a_maildir_is_threaded_across_its_files(write, tmp_path):
    write("box/.Lists/cur/2.host:2,S", mail("ada").partition("\n")[2])
    write("box/.Lists/new/1.host", mail("bo", "Add it.", day=2, parents=["ada"]).partition("\n")[2])
    write("box/dovecot-uidlist", "3 V1 N3")
    assert bodies(read(tmp_path / "box").thread) == ["It fails.", "Add it."]


def test_threads_follow_references_whatever_the_order_and_the_clocks(write):
    mails = [mail("cy", day=3, parents=["ada", "bo"]), mail("di"), mail("bo", parents=["ada"]), mail("ada", day=2)]
    assert authors(read(write("a.mbox", "".join(mails * 2)))) == [["Ada", "Bo", "Cy"], ["Di"]]


def test_a_reply_with_no_references_is_threaded_by_its_subject(write):
    assert authors(read(write("a.mbox", mail("ada") + mail("bo", subject="AW: link fails", day=2)))) == [["Ada", "Bo"]]


def test_a_reply_under_a_new_subject_starts_a_thread_unless_it_says_solved(write):
    answering = "In-Reply-To: <ada@example.org>\n"
    mails = mail("ada") + mail("bo", subject="Release plans", day=2, headers=answering)
    result = read(write("a.mbox", mails + mail("cy", subject="[SOLVED] It was me", day=3, headers=answering)))
    assert authors(result) == [["Ada", "Cy"], ["Bo"]]
    assert [thread.title for thread in result.threads if thread.tagged_solved] == ["Link fails"]


def test_mails_that_answer_each_other_do_not_loop(write):
    mails = mail("ada", parents=["bo"]) + mail("bo", parents=["ada"])
    assert read(write("a.mbox", mails)).thread.reply_count == 1


QUESTION = "The packer does not link on my machine since the last release,\nand I cannot see why."


@pytest.mark.parametrize(
    "reply",
    [
        "Add it.\n\nOn Fri, 1 Mar 2024 at 09:00, Ada\n<ada@example.org> wrote:\n> and I cannot see why.",
        "Am 01.03.24 um 09:00 schrieb Ada:\n> Something from another month\n\nAdd it.",
        f"Add it.\n\n--\nBo\n\n-----Original Message-----\nFrom: Ada\nSubject: Link fails\n\n{QUESTION}",
        f"Add it.\n\nFrom: Ada\nSent: Friday\nTo: list\nSubject: Link fails\n\n{QUESTION}",
        QUESTION.replace("\n", "\n> ") + "\n\nAdd it.",
        "On 1 March 2024 at 09:00, Ada wrote:\n| and I cannot see why.\n|\n| | > older\n\nAdd it.",
        "Add it.\n\nSent from my phone",
        "Add it.\n\nThis mail is confidential. If you are not the intended recipient, delete it.",
        "Add it.\n\n-----\nTo unsubscribe, e-mail: users-unsubscribe@example.org",
        "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\nAdd it.\n- -- \nBo\n"
        "-----BEGIN PGP SIGNATURE-----\n\niQIz\n-----END PGP SIGNATURE-----",
    ],
)
def test_quotes_signatures_and_footers_are_dropped(write, reply):
    thread = read(write("a.mbox", mail("ada", QUESTION) + mail("bo", reply, day=2, parents=["ada"]))).thread
    assert bodies(thread) == [QUESTION, "Add it."]


@pytest.mark.parametrize(
    "text",
    [
        "-- Looking for dl\n-- \n-- Configuring incomplete, errors occurred!",
        "undefined reference to `memcpy@GLIBC_2.14'\ngit clone git@example.org:a/b\ngetty@tty1.service failed",
        "It broke.\nFrom about 10:30 on\nnothing links.",
    ],
)
def test_tool_output_and_prose_that_look_like_mail_are_kept(write, text):
    assert bodies(read(write("a.mbox", mail("ada", text))).thread) == [text]


def test_a_paste_in_quote_marks_is_kept_when_the_reply_introduces_it(write):
    mails = mail("ada") + mail("bo", "Now I get:\n> ld: cannot find -lz", day=2, parents=["ada"])
    assert bodies(read(write("a.mbox", mails)).thread)[1] == "Now I get:\nld: cannot find -lz"


def test_no_spelling_of_an_address_or_unsubscribe_link_is_stored(write):
    text = "Ask <bo at example.org>, mailto:cy@example.org or https://example.org/?to=di%40example.org\n"
    text += "https://lists.example.org/unsubscribe/secret\nThat is all."
    mbox = mail("ada", text, subject="For eve@example.org").replace("Ada <ada@example.org>", "ada at example.org")
    thread = read(write("a.mbox", mbox)).thread
    assert (thread.title, thread.posts[0].author) == ("For [address]", "ada")
    assert [word for word in ("@", "%40", " at example", "secret") if word in repr(thread)] == []


@pytest.mark.parametrize(
    ("text", "declared", "used"),
    [
        ("链接失败", "gb2312", "gbk"),
        ("ошибка", "koi8-r", "koi8-r"),
        ("“é”", "iso-8859-1", "cp1252"),
        ("é", "x-no", "utf-8"),
    ],
)
def test_charsets(write, text, declared, used):
    encoded = base64.b64encode(text.encode(used)).decode()
    headers = f"Content-Type: text/plain; charset={declared}\nContent-Transfer-Encoding: base64\n"
    thread = read(write("a.mbox", mail("ada", encoded, subject=f"=?{declared}?B?{encoded}?=", headers=headers))).thread
    assert (thread.title, bodies(thread)) == (text, [text])


def test_flowed_text_makes_a_wrapped_error_one_line_again(write):
    flowed = mail("ada", "undefined reference \nto `dlopen'\nWhy?", headers="Content-Type: text/plain; format=flowed\n")
    assert bodies(read(write("a.mbox", flowed)).thread) == ["undefined reference to `dlopen'\nWhy?"]


def test_an_attached_log_is_kept_and_a_picture_is_not(write):
    parts = (
        "--b\n\nSee the log.\n-- \nAda\n"
        '--b\nContent-Type: application/octet-stream; name="make.log"\n\nld: cannot find -lz\n'
        '--b\nContent-Type: image/png; name="a.png"\n\nPNG\n--b--'
    )
    thread = read(write("a.mbox", mail("ada", parts, headers="Content-Type: multipart/mixed; boundary=b\n"))).thread
    assert bodies(thread) == ["See the log.\n\n```\nld: cannot find -lz\n```"]


def test_a_broken_mail_is_named_by_its_line(write):
    result = read(write("a.mbox", mail("ada") + "From x Fri Mar  1 09:00:00 2024\nX-Lost: 1\n\nText\n\n" + mail("bo")))
    assert (len(result.threads), result.reasons) == (2, ["broken record"])
    assert result.skipped[0].place.endswith("a.mbox, line 9")


def test_mime_headers_that_the_email_package_cannot_take_cost_only_their_mail(write):
    result = read(write("a.mbox", mail("ada", headers="Content-Type: text/plain; name*0=a; name*=b\n") + mail("bo")))
    assert result.threads[-1].posts[0].author == "Bo"
    assert len(result.threads) + len(result.skipped) == 2  # Later Pythons may take them.


def test_no_separator_of_a_long_mbox_is_missed(write):
    """Separators are over half of this file, so the blocks in which it is read often end at one."""
    mails = (mail(f"a{n}", subject=f"Link {n}").replace(" Fri ", " " * 250 + "Fri ") for n in range(1500))
    result = read(write("long.mbox", "".join(mails)))
    assert (list(map(bodies, result.threads)), result.skipped) == ([["It fails."]] * 1500, [])


@pytest.mark.parametrize("last_line", [f"\nTo unsubscribe, [click here]({SITE}/email/unsubscribe/0a1b).", ""])
def test_mailing_list_mode_gives_the_forums_own_topic(write, last_line):
    def from_forum(name, text, number):
        footer = f"\n\n---\n[Visit Topic]({SITE}/t/arm-link-fails/812/{number}) to respond.\n{last_line}"
        return mail(name, text + footer, subject="[Example Forum] [Help] [ARM] Link fails")

    reply = '[quote="ada, post:1, topic:812"]\nIt fails.\n[/quote]\nAdd it.'
    thread = read(write("a.mbox", from_forum("bo", reply, 3) + from_forum("ada", "It fails.", 1))).thread
    assert (thread.title, thread.url) == ("[ARM] Link fails", f"{SITE}/t/arm-link-fails/812")
    assert [(post.number, post.body) for post in thread.posts] == [(1, "It fails."), (3, "Add it.")]


def test_a_saved_list_page_is_put_in_order_by_its_links():
    thread = read(SAMPLES / "list-page.txt").thread
    assert (thread.title, thread.created_at) == ("Link fails", datetime(2024, 3, 21, 9, tzinfo=UTC))
    assert [(post.number, post.author, post.body) for post in thread.posts] == [
        (1, "Zoë", "I get:\nundefined reference to `dlopen'"),
        (3, "Ada", "Add `-ldl`, as in https://example.org/pull/7"),
        (4, "Zoë", "That did it, thanks."),
    ]


@pytest.mark.parametrize("prefix", ["RES: RES:", "[External]", "Fwd:", "[FORGED] Re:", "{Odd}", "FIXED --", "Odp.:"])
def test_a_reply_joins_its_parent_whatever_stands_before_its_subject(write, prefix):
    reply = mail("bo", subject=f"[pack] {prefix} Link fails", day=2, headers="In-Reply-To: <ada@example.org>\n")
    assert authors(read(write("a.mbox", mail("ada", subject="[pack] Link fails") + reply))) == [["Ada", "Bo"]]


def test_a_list_with_no_header_of_its_own_is_named_by_its_subjects_tag(write):
    mails = [mail(f"a{n}", subject=f"[pack-dev] Fwd: [ARM] Link {n}") for n in range(5)] + [
        mail("b", subject="[ARM] No")
    ]
    found = {thread.title: thread.tags for thread in read(write("a.mbox", "".join(mails))).threads}
    assert (found["[ARM] Link 0"], found["[ARM] No"]) == (("pack-dev",), ())


PATCH = f"Apply this:\n\nFrom {'1a' * 20} Mon Sep 17 00:00:00 2001\n"
PATCH += "From: Bo\nDate: Friday\nSubject: [PATCH] Link dl\n\n-1\n+2\n\nThen build."


@pytest.mark.parametrize("text", [PATCH, "See:\n\nFrom make\nError: no rule", "From 10:30 on\nNote: it fails"])
def test_a_line_that_starts_with_from_does_not_cut_its_mail(write, text):
    assert bodies(read(write("a.mbox", mail("ada") + mail("bo", text, day=2, parents=["ada"]))).thread)[1] == text


@pytest.mark.parametrize("separator", ["From ", "From", f"From {'1a' * 20} Mon Sep 17 00:00:00 2001"])
def test_other_separators(write, separator):
    mails = [mail("ada"), mail("bo", "Add it.", day=2, parents=["ada"])]
    mbox = "".join(separator + "\n" + one.partition("\n")[2] for one in mails)
    assert bodies(read(write("a.mbox", mbox)).thread) == ["It fails.", "Add it."]


def test_a_separator_among_the_headers_is_passed_over(write):
    mangled = mail("ada").replace("\nFrom: ", "\nX-Mozilla-Status: 0011\n>From - Mon Jan 26 17:20:56 2009\nFrom: ")
    thread = read(write("a.mbox", mangled)).thread
    assert (thread.title, thread.posts[0].author, bodies(thread)) == ("Link fails", "Ada", ["It fails."])


@pytest.mark.parametrize(
    "signature",
    [
        "Dr Ada Quill\nMill Lane 3\nE ada.quill at example.org\nW https://example.org/",
        "Ada Quill\nMill Lane 3\nPhone: (555) 010-0199\nFax: (555) 010-0198",
        "E:  ada at example.org<mailto:ada at example.org>  |  www.example.org",
        "-- \nAda\n\n\t[[alternative HTML version deleted]]",
        f"{'_' * 46}\npack at example.org mailing list\nhttps://example.org/mailman/listinfo/pack",
    ],
)
def test_a_signature_needs_no_dashes(write, signature):
    assert bodies(read(write("a.mbox", mail("ada", f"It fails.\n\n{signature}"))).thread) == ["It fails."]


def test_at_is_an_address_only_where_it_stands_for_one(write):
    text = (
        "Look at example.org, or ask ada.quill at example.org.\nAborted in pack_2 at main.cpp\ngit at example.org:a/b"
    )
    assert bodies(read(write("a.mbox", mail("ada", text))).thread) == [
        "Look at example.org, or ask [address].\nAborted in pack_2 at main.cpp\ngit@example.org:a/b"
    ]


KITTY = "https://example.org/archives/list/pack@example.org"


@pytest.mark.parametrize(
    ("base_url", "link"),
    [
        ("https://example.org/pipermail/pack/", "https://example.org/pipermail/pack/2024-March/thread.html"),
        (KITTY + "/", f"{KITTY}/message/JJIGKPKB6CVDX6B2CUG4IHAJRIQIOUTP/"),  # the example in Mailman's manual
        ("https://lore.example.org/pack/", "https://lore.example.org/pack/87myycy5eh.fsf%40uwakimon.sk.tsukuba.ac.jp/"),
        (
            "https://example.org/list.html?dev@example.org",
            "https://example.org/thread/%3C87myycy5eh.fsf%40uwakimon.sk.tsukuba.ac.jp%3E?%3Cdev.example.org%3E",
        ),
        (SITE, None),
    ],
)
def test_a_mail_links_to_its_archive(write, base_url, link):
    mbox = mail("ada").replace("ID: <ada@example.org>", "ID: <87myycy5eh.fsf@uwakimon.sk.tsukuba.ac.jp>")
    assert read(write("2024-March.txt", mbox), base_url=base_url).thread.link == link
