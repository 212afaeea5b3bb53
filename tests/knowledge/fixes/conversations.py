from knowledge.threads import Post, Thread

QUESTION = "My build stops here, any idea why?\n```\nmain.c:(.text+0x1a): undefined reference to `dlopen'\n```"
FORUM_URL = "https://forum.example.org/t/link-fails/812"
TRACKER_URL = "https://github.com/acme/rocket/issues/40"


def thread_of(*replies, question=QUESTION, **fields):
    """Ada asks. A reply is (author, body), or (author, body, the post's other fields)."""
    posts = [Post(number=1, author="ada", body=question)]
    for number, (author, body, *more) in enumerate(replies, 2):
        posts.append(Post(number=number, author=author, body=body, **(more[0] if more else {})))
    return Thread(**{"id": "812", "title": "Link fails", "url": FORUM_URL, "posts": tuple(posts)} | fields)
