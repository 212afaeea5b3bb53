"""A small made-up forum, and pastes that meet it."""

from datetime import UTC, datetime, timedelta

from knowledge.threads import Post, Thread

SITE = "https://forum.example.org"


def make_thread(number, title, *bodies, accepted=None, year=2024, **fields):
    """The asker writes the odd posts and a helper the even ones."""
    url = f"{SITE}/t/topic/{number}"
    start = datetime(year, 3, 1, tzinfo=UTC) + timedelta(days=number % 200)
    posts = tuple(
        Post(
            number=place,
            body=body,
            author=f"asker{number}" if place % 2 else f"helper{number}",
            created_at=start + timedelta(hours=place),
            accepted=place == accepted,
            url=f"{url}/{place}",
        )
        for place, body in enumerate(bodies, 1)
    )
    return Thread(**{"id": str(number), "title": title, "url": url, "posts": posts} | fields)


def link_error(symbol, file="loader"):
    return (
        f"/usr/bin/ld: {file}.o: in function `main':\n"
        f"{file}.c:(.text+0x1a): undefined reference to `{symbol}'\n"
        "collect2: error: ld returned 1 exit status\n"
        "make: *** [Makefile:4: app] Error 1"
    )


def header_error(header, file="src/pack.c"):
    return f"{file}:3:10: fatal error: {header}: No such file or directory\ncompilation terminated."


SOLVED_PASTE = link_error("dlopen", "plugins")  # answered by thread 812
SOLVED_HEADER_PASTE = header_error("snappy-c.h", "lib/store.c")  # answered by thread 815
UNSOLVED_PASTE = "RuntimeError: shader cache is locked by another renderer instance"  # thread 820, no fix
UNKNOWN_PASTE = "error[E0999]: the quorum ledger cannot be borrowed across epochs\n --> src/main.rs:4:9"
WRAPPER_PASTE = "make[2]: *** [CMakeFiles/app.dir/build.make:76: app] Error 1\nmake: *** [Makefile:91: all] Error 2"

FORUM = (
    make_thread(
        812,
        "Link fails",
        f"Linking the loader fails:\n```\n{link_error('dlopen')}\n```",
        "Which distribution is this?",
        "Debian.",
        "Add `-ldl` after the objects.",
        "Thanks, that fixed it!",
        accepted=4,
    ),
    make_thread(
        815,
        "Cannot build the packer",
        f"The build stops here:\n```\n{header_error('snappy-c.h')}\n```",
        "Install the headers first:\n```\nsudo apt install libsnappy-dev\n```",
        "That solved it, thank you.",
        accepted=2,
    ),
    make_thread(
        820,
        "Editor stops at start",
        f"The editor stops with this:\n```\n{UNSOLVED_PASTE}\n```",
        "Same here. Any update?",
    ),
    make_thread(
        831,
        "How do I change the window icon?",
        "I would like my own icon in the title bar of the window.",
        "Call `set_window_icon` before the first frame.",
        accepted=2,
    ),
)
