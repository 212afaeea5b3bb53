"""The asker's side of a request: masked, and abridged around its real error."""

import re
from collections.abc import Sequence

from index.assistant.lines import as_line, tokens_in
from index.extract.question import Question
from index.results import Turn
from knowledge.errors import clean_text
from knowledge.errors.prose import is_prose
from knowledge.text.secrets import mask_secrets

_READ_AT_EACH_END = 5000
_LONGEST_PROSE, _LONGEST_OUTPUT, _LONGEST_TURN = 700, 260, 600
_TURNS = 8
_NUMBERS = re.compile(r"0x\w+|\d+")
_ENCODED = re.compile(r"[A-Za-z0-9+/=]{60,}")  # such as a line of a key whose heading was cut off


def asked_lines(question: Question, failed: Sequence[str], conversation: Sequence[Turn], room: int) -> list[str]:
    """`failed` has the texts of the fixes that did not help. `room` is in tokens."""
    facts = [f"Its real error: {as_line(cause.found.text, 300)}" for cause in question.causes[:1]]
    setup = question.setup
    if known := ", ".join(filter(None, (setup.system, setup.manager, setup.toolchain))):
        facts.append(f"Probable system: {known}")
    facts += [f"Tried in vain: {_masked_line(text, 200)}" for text in failed[-3:]]
    turns: list[str] = []
    for turn in reversed(conversation[-_TURNS:]):
        said = f"> {turn.speaker}: {_masked_line(turn.text, _LONGEST_TURN)}"
        if turns and tokens_in("\n".join([said, *turns])) > room * 0.6:
            break
        turns.insert(0, said)
    facts += ["CONVERSATION SINCE", *turns] if turns else []
    return ["QUESTION", *_abridged(question, room - tokens_in("\n".join(facts))), *facts]


def _masked_line(text: str, longest: int) -> str:
    return as_line(" ".join(line for part in _ends(text) for line in part), longest)


def _ends(text: str) -> list[list[str]]:
    """The masked lines at each end. They are masked before any is cut, since a cut secret is no longer recognised."""
    parts = [text]
    if len(text) > 2 * _READ_AT_EACH_END:
        head, tail = text[:_READ_AT_EACH_END], text[-_READ_AT_EACH_END:]
        parts = [head.rpartition("\n")[0] or head.rpartition(" ")[0], tail.partition("\n")[2]]
    return [_ENCODED.sub("…", mask_secrets(clean_text(part))).split("\n") for part in parts]


def _abridged(question: Question, room: int) -> list[str]:
    """The person's own words come first, and then the output that is nearest to the error or to an end."""
    *before, rest = question.text.split("\n", question.errors[0].line - 1 if question.errors else 0)
    ranked: list[tuple[float, str]] = []
    seen: set[str] = set()
    for half, (pace_down, pace_up) in (("\n".join(before), (3, 1)), (rest, (0.7, 2))):
        lines = [line for part in _ends(half) for line in part if line.strip("` \t")]
        for place, line in enumerate(lines):
            distance = min(place * pace_down + (pace_down > 1), (len(lines) - place) * pace_up)
            is_own, shape = is_prose(line), _NUMBERS.sub("", line)
            if shape not in seen or not distance:
                seen.add(shape)
                shown = f"> {as_line(line, _LONGEST_PROSE if is_own else _LONGEST_OUTPUT)}"
                ranked.append((min(distance, 2 + distance / 100) if is_own else distance, shown))
    kept = set()
    for place in sorted(range(len(ranked)), key=lambda place: ranked[place][0]):
        if (cost := tokens_in(ranked[place][1]) + 2) <= room:
            room -= cost
            kept.add(place)
    return [line if place in kept else "…" for place, (_, line) in enumerate(ranked) if {place, place - 1} & kept]
