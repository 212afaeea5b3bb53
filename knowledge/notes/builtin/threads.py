"""The notes as solved threads, for questions in plain words and for the web's thread page."""

from knowledge.notes.builtin.catalog import Note, builtin_notes
from knowledge.notes.builtin.matching import names_in_example
from knowledge.notes.builtin.patterns import PLACEHOLDER
from knowledge.notes.builtin.wording import worded
from knowledge.questions.setups import Setup
from knowledge.threads import Post, Thread


def builtin_threads() -> list[Thread]:
    """Every built-in note as a thread: the failure, then its accepted fix."""
    return [_as_thread(note) for note in builtin_notes()]


def _as_thread(note: Note) -> Thread:
    return Thread(
        id=note.thread_id,
        title=note.title,
        kind="builtin",
        tags=(note.tool,),
        posts=(
            Post(number=1, body=f"```\n{note.example.strip()}\n```"),
            Post(number=2, body=_fix_for_example(note), accepted=True),
        ),
    )


def _fix_for_example(note: Note) -> str:
    """A question in plain words gives no names, so the fix takes its example's, and says so."""
    used = PLACEHOLDER.findall(note.fix)
    if not used:
        return worded(note, {}, Setup())
    names = names_in_example(note)
    shown = [name for key, name in names.items() if key != "value" and (key in used or "value" in used)]
    listed = " and ".join(f"`{name}`" for name in dict.fromkeys(shown))
    return f"For example, where the error names {listed}: {worded(note, names, Setup())}"
