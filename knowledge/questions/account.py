"""What askers' own words say of how far they have got."""

from functools import cached_property

from knowledge.errors import prose_of
from knowledge.errors.patterns import lazy
from knowledge.errors.prose import is_personal
from knowledge.text.ends import both_ends

_READ_AT_EACH_END = 6000
_WORDS_OF_A_PLAIN_QUESTION = 60
# What they know, have tried or do not want.
_KNOWS = lazy(
    r"(?i)\b(?:i(?:'m| am)? (?:do )?(?:know|aware|reali[sz]e|checked|verified|made sure|confirmed)\b"
    r"(?! (?:nothing|little|very little))"
    r"|(?:i|i've|we|have|also|even|already) tried\b(?! (?:to|it|this|again|building|compiling|running|installing)\b)"
    r"|(?:i|i've|we|have|is|are|it's) already (?!in use|exists?\b)|on purpose|deliberately|intentionally"
    r"|(?:do not|don't|rather not) want\b|even (?:though|after|with)\b|despite\b|definitely\b|not an option"
    r"|(?:did|does) ?n[o']t (?:help|fix|solve|change)|no luck|to no avail|without (?:success|luck)"
    r"|i (?:do )?have (?:\S+ ){1,8}?installed)"
)
# The everyday cause is a slip of the asker's own, on their own machine. These speak against that.
_NOT_A_SLIP = lazy(
    r"(?i)\b(?:used to (?:work|build|compile)|(?:works?|worked|passes|passed) (?:fine |well )?(?:locally|before|on my)"
    r"|regression|bisect|on (?:cran|win-?builder|r-?hub)\b)"
)
_OVER = lazy(
    r"(?i)\b(?:(?:all|it's|its|is|are|got it|that's) (?:now |all )?(?:sorted|fixed|solved|resolved|working|good) now"
    r"|all (?:sorted|fixed)|(?:sorted|fixed|solved|resolved|works|working|gone|builds|compiles) (?:fine )?now"
    r"|(?:i|we|i've|we've|finally|just) (?:have |finally |just )?(?:fixed|solved|sorted|resolved) (?:it|that|this|the)"
    r"|figured (?:it|that|this) out|never ?mind|nvm(?=[,.!])|problem solved|went away"
    r"|no longer (?:get|see|have)|(?:remember|back) when|used to (?:get|see|hit))\b"
)
_STILL_OPEN = lazy(
    r"(?i)\?|\b(?:but|however|still|again|now (?:i|it|we|there)|(?:i|we) (?:now )?(?:get|see|am getting)|i'm getting"
    r"|another|new|next|then|if|thought|not|cannot|any ideas?|please|help)\b|n't\b"
)
_QUOTED = lazy(r"`[^`]*`|\"[^\"]*\"")


class Account:
    """The words around a log. Tools write sentences too, so they count only where one of them is a person's."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def prose(self) -> str:
        return prose_of(both_ends(self._text, _READ_AT_EACH_END)).replace("’", "'")

    @cached_property
    def is_past_the_basics(self) -> bool:
        """Whoever explains at length has usually been through the everyday causes."""
        knows = len(self.prose.split()) > _WORDS_OF_A_PLAIN_QUESTION or _KNOWS.search(self.prose) is not None
        return (knows and is_personal(self.prose)) or _NOT_A_SLIP.search(self.prose) is not None

    @cached_property
    def is_over(self) -> bool:
        """They tell of an error that they no longer have, and ask nothing."""
        said = _QUOTED.sub(" ", self.prose)
        return _OVER.search(said) is not None and not _STILL_OPEN.search(said)
