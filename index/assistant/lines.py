"""Other people's text as lines of a prompt, and what they cost."""

import re

from knowledge.text.decoding import well_formed

# Close to what small models' tokenizers give for logs, and a little over what large ones' do.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,3}|[!-/:-@\[-`{-~]{1,2}|\S|\n")
# Servers read these in a message as the marks that end it and begin another's.
_CHAT_MARK = re.compile(r"<(?=[|｜]|/?s>|/?(?:start|end)_of_turn>|<SYS>)|\[(?=/?(?:INST|SYSTEM_PROMPT)\])")


def tokens_in(text: str) -> int:
    return len(_TOKEN.findall(text))


def as_line(text: str, longest: int) -> str:
    """With no line break, it cannot pass for one of our own lines. A long one keeps both ends."""
    line = " ".join(text.split())
    if len(line) > longest:
        line = f"{line[: longest * 2 // 3]}…{line[-(longest // 3) :]}"
    return _CHAT_MARK.sub(r"\g<0> ", well_formed(line))
