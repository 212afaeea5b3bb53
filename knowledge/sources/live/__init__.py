"""Sites that are read over HTTP and kept current. Each kind is one module behind `model.LiveSource`. To add one:

1. Write a class that fits `LiveSource`, as `github_issues.py` does, or `PageSource`, as `github_docs.py` does.
2. Fetch through `Client`, which paces, retries and guards the credentials. Add any credential to `Access`.
3. In `kinds.py`, add the class to `_KINDS` and recognise its addresses in `find_sources`. The kind's name is stored, so
   it can never change.
4. Test it against a `FakeSite` with the `sync` fixture.

Resuming, deletions, the timer and the commands then work with no further code.
"""
