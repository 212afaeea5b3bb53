"""Messages to the bot that are no question."""

import re

_LONGEST = 60
_GREETING = re.compile(r"(?:(?:hi|hello|hey)(?: there)?|help|what can you do|who are you)?")
_THANKS = re.compile(
    r"(?:many )?(?:thanks|thank you|thx|ty|cheers)(?: a lot| so much| very much)?"
    r"(?: (?:that|it|this) (?:worked|works|helped|fixed it|solved it))?"
)


def _is(phrase: re.Pattern[str], text: str) -> bool:
    return len(text) <= _LONGEST and phrase.fullmatch(" ".join(re.findall(r"\w+", text.casefold()))) is not None


def is_greeting(text: str) -> bool:
    """No words at all count too."""
    return _is(_GREETING, text)


def is_thanks(text: str) -> bool:
    return _is(_THANKS, text)
