"""Finds the notes that fit a paste."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from knowledge.errors import FoundError
from knowledge.fixes import Fix, Reach
from knowledge.notes import packages
from knowledge.notes.builtin.catalog import Note, read_note
from knowledge.notes.builtin.cues import cue_searcher, cue_table
from knowledge.notes.builtin.installers import for_installer
from knowledge.notes.builtin.patterns import compiled, flatten
from knowledge.notes.builtin.scope import scope_of
from knowledge.notes.builtin.wording import worded
from knowledge.questions.setups import Setup, setups_for, suits
from knowledge.text.ends import both_ends
from knowledge.text.secrets import mask_secrets

_MOST_NOTES = 3
_ERRORS_READ = 6
_MESSAGE_CHARS = 2_000
_SHORT_PASTE_CHARS = 1_000
_CHARS_READ_AT_EACH_END = 6_000
# A pattern runs only on this much text around the first few places where its cue stands.
_CHARS_AROUND_CUE = 400
_PLACES_PER_CUE = 4
_EXCEPTION = r"\w(?:Error|Exception|Operation)\b"


class _Fit(NamedTuple):
    order: int  # of the note in the catalog
    note: Note
    names: dict[str, str]
    reach: Reach

    def precedence(self) -> tuple[bool, int, int]:
        return self.note.fallback, get_args(Reach).index(self.reach), self.order


def advise(errors: Sequence[FoundError], text: str, setup: Setup) -> list[Fix]:
    """The notes that fit, best first: at most one for each error, and one for the rest of the paste."""
    text = both_ends(text, _CHARS_READ_AT_EACH_END)
    paste = flatten(text)
    chosen: list[tuple[int, _Fit]] = []
    for place, error in enumerate(errors[:_ERRORS_READ]):
        if error.role != "warning":
            message = error.message if error.text in error.message else f"{error.text}\n{error.message}"
            fits = _fits(flatten(message[:_MESSAGE_CHARS]), paste)
            chosen += [(place, fit) for fit in fits if not place or _stands_alone(fit)][:1]
    unread = not any(error.role == "cause" for error in errors)
    placed = {fit.order for _, fit in chosen}
    # A catch-all would take its name from a person's sentence about an error that is not there.
    elsewhere = [fit for fit in _fits(paste, paste, only_anywhere=not unread) if errors or not fit.note.fallback]
    chosen += [(0, fit) for fit in elsewhere[:1] if fit.order not in placed]
    if not chosen and len(paste) <= _SHORT_PASTE_CHARS:
        # The telling line may lie beside the one that was read as the error, but then it may be a mere warning.
        beside = [fit for fit in _fits(paste, paste) if fit.reach != "general" and not fit.note.fallback]
        chosen = [(0, fit._replace(reach="likely")) for fit in beside[:1]]
    if any(fit.note.fallback for _, fit in chosen) and (
        any(place == 0 and not fit.note.fallback for place, fit in chosen)
        or any(advice.error_place == 0 for advice in packages.advise(errors, text, setup))
    ):
        chosen = [(place, fit) for place, fit in chosen if not fit.note.fallback]

    found: dict[str, Fix] = {}
    for place, fit in sorted(chosen, key=lambda pair: (pair[1].reach == "general", pair[0], pair[1].precedence())):
        if fit.note.slug not in found and (advice := _advice(fit, place, setup, paste)):
            found[fit.note.slug] = advice
    return list(found.values())[:_MOST_NOTES]


def names_in_example(note: Note) -> dict[str, str]:
    example = flatten(note.example)
    return next(_names(note, [(number, example) for number in range(len(note.match))]), {})


def _stands_alone(fit: _Fit) -> bool:
    """After the first error, a slip in the code or an error with many causes is mostly that one's echo."""
    return not fit.note.fallback and fit.note.scope != "own" and (fit.reach == "cure" or fit.note.anywhere)


def _advice(fit: _Fit, place: int, setup: Setup, paste: str) -> Fix | None:
    fitted = for_installer(worded(fit.note, fit.names, setup), fit.reach, paste)
    if fitted is None:
        return None
    text, reach = fitted
    needed = setups_for(text)
    if not suits(needed, setup):
        return None
    return Fix(
        key=f"id:{fit.note.thread_id}",
        kind="builtin",
        title=fit.note.title,
        text=text,
        reach=reach,
        error_place=place,
        systems=tuple(dict.fromkeys(each.system for each in needed if each.system)),
    )


def _fits(message: str, paste: str, *, only_anywhere: bool = False) -> list[_Fit]:
    fits = []
    for order, windows in _cued(message).items():
        cued = cue_table().notes[order]
        note = read_note(cued.tool, cued.slug)
        if only_anywhere and not note.anywhere:
            continue
        names = next(_names(note, windows), None)
        if names is not None and _context_fits(note, message, paste):
            is_cure = note.cure_when and compiled(note.cure_when).search(paste)
            fits.append(_Fit(order, note, names, "cure" if is_cure else note.reach))
    return sorted(fits, key=_Fit.precedence)


def _names(note: Note, windows: list[tuple[int, str]]) -> Iterator[dict[str, str]]:
    for number, window in sorted(windows, key=lambda pair: pair[0]):
        # The first place of a cue may lie at a window's edge, so every match is tried.
        for match in compiled(note.match[number]).finditer(window):
            names = {key: name for key, name in match.groupdict().items() if name}
            if any(mask_secrets(name) != name for name in names.values()):
                continue
            if not note.values:
                yield names
            for value, listed in note.values.items():
                if names.get("name") in listed.split():
                    yield names | {"value": value}


def _context_fits(note: Note, message: str, paste: str) -> bool:
    if note.when and not (compiled(note.when).search(message) or compiled(note.when).search(paste)):
        return False
    if note.unless and (compiled(note.unless).search(message) or compiled(note.unless).search(paste)):
        return False
    if note.scope == "own" and note.tool == "python" and not compiled(_EXCEPTION).search(message):
        return False  # Python names the exception, so some application has passed this message on
    return note.scope is None or note.scope == scope_of(message, paste)


def _cued(message: str) -> dict[int, list[tuple[int, str]]]:
    """For each note with a cue in the message: the number of the pattern, and the text around the cue."""
    searcher, owners = cue_searcher()
    lowered = message.replace("İ", "I").lower()  # the one letter whose lower case is longer
    seen: defaultdict[int, int] = defaultdict(int)
    cued = defaultdict(list)
    for cue, start, end in searcher.find_matches_as_indexes(lowered, overlapping=True):
        seen[cue] += 1
        if seen[cue] <= _PLACES_PER_CUE:
            order, number = owners[cue]
            cued[order].append((number, _around(message, start, end)))
    return cued


def _around(message: str, start: int, end: int) -> str:
    """Whole words only, since half a name would go into the fix."""
    first = message.find(" ", start - _CHARS_AROUND_CUE, start) + 1 if start > _CHARS_AROUND_CUE else 0
    last = message.rfind(" ", end, end + _CHARS_AROUND_CUE) if end + _CHARS_AROUND_CUE < len(message) else len(message)
    return message[max(first, start - _CHARS_AROUND_CUE) : last if last >= 0 else end + _CHARS_AROUND_CUE]
