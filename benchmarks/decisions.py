"""Whether maintainers' notes and marks lead, on a real archive. The home is copied, and left as it was.

python -m benchmarks.decisions HOME QUESTIONS.jsonl
"""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

from benchmarks.data import rows
from bot.core.answering import Answerer
from bot.core.archive import Archive
from bot.core.home import Home
from bot.reports.causes import gather_causes
from bot.reports.error_excerpts import excerpt_for, reads_as
from bot.settings import Settings
from knowledge.errors import read_errors
from knowledge.notes.editing import UnusableNoteError, make_note, save_note
from knowledge.threads import Post
from knowledge.viewer import PUBLIC

_ERRORS, _MARKS = 40, 60


def measure_marks(answerer: Answerer, questions: list[str]) -> None:
    """Marks another reply of the thread that a question is quoted from, and asks again."""
    store, chance, marked, leads, first = answerer.archive.store, random.Random(1), 0, 0, 0
    for question in questions:
        quoted = next((fix for fix in answerer.ask(question).fixes[:1] if fix.kind == "thread"), None)
        thread = store.threads.get(quoted.key) if quoted else None
        others = [post for post in thread.posts[1:] if post.number != quoted.post_number] if thread and quoted else []
        if not (thread and others) or marked == _MARKS:
            continue
        number = chance.choice(others).number
        store.threads.mark_fix(thread.key, number)
        answerer.archive.indexer.update()
        answer = answerer.ask(question)
        own = [fix for fix in (*answer.fixes, *answer.alternatives) if fix.key == thread.key]
        is_leading = bool(own) and number in (own[0].post_number, own[0].joined_post)
        marked, leads, first = marked + 1, leads + is_leading, first + (is_leading and own[0] is answer.fixes[0])
        if not is_leading:
            print(f"  {thread.key}: marked {number}, got {[fix.post_number for fix in own]}")
        store.threads.unmark(thread.key)
        answerer.archive.indexer.update()
    print(f"Of {marked} marks, {leads} led their thread, and {first} the reply.")


def measure_notes(answerer: Answerer) -> None:
    """Writes a note for each of the commonest errors, and asks every real post whose first error it is."""
    archive, keys, asked, led = answerer.archive, {}, 0, 0
    causes = gather_causes(archive, PUBLIC).by_frequency[:_ERRORS]
    for cause in causes:
        if reads_as(error := excerpt_for(cause, archive.store), cause.signature):
            try:
                note = make_note(title="", error=error, fix=Post(number=2, body=f"See section {cause.id} of the FAQ."))
            except UnusableNoteError:
                continue
            keys[cause.signature] = save_note(archive.store, note)
    archive.indexer.update()
    for cause in causes:
        for seen in cause.sightings if cause.signature in keys else ():
            thread = archive.store.threads.get(seen.thread_key or "")
            post = thread.post(seen.post_number) if thread else None
            if post and [error.signature for error in read_errors(post.body)[:1]] == [cause.signature]:
                is_led = [fix.key for fix in answerer.ask(post.body).fixes[:1]] == [keys[cause.signature]]
                asked, led = asked + 1, led + is_led
                if not is_led:
                    print(f"  {seen.thread_key} post {post.number}: {cause.signature}")
    print(f"The notes on {len(keys)} errors led for {led} of {asked} posts.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("questions", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Home(shutil.copytree(given.home, Path(folder, "home")))
        with Archive(home, Settings()) as archive:
            archive.indexer.update()
            measure_marks(Answerer(archive), [row["text"] for row in rows(given.questions)])
            measure_notes(Answerer(archive))


if __name__ == "__main__":
    main()
