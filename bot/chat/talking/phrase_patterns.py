"""The English that `phrases` listens for. Each line is one pattern for lower-cased text, and <name> is a part."""

import re
from functools import cache

_PARTS = {
    "thank": r"thanks?|thank (?:you|u)|thankyou|thx|tnx|tyvm|ty|cheers|much appreciated",
    "that": r"that|this|it|(?:that|this|the \w+) one|your \w+|the (?:fix|patch|command|change|workaround)|fix \d|both",
    "trouble": r"(?:error|issue|problem|warning|crash|failure|bug|message|result|thing|output|build)s?",
    "runs": r"(?:work|compil|build|built|link|run|ran|pass|start|load)(?:e|s|es|ed|ing)?",
    "person": r"(?:human|person|helper|maintainer|moderator|the mod|anyone real|someone (?:else|real|from))s?"
    r"(?=$| (?:please|pls|help|to|take|look|have|here|around|who|about|on|for|the|being)\b)",
    "solved": r"solved|resolved|fixed|sorted",
}

_PHRASES = {
    "greeting": r"(?:(?:hi|hello|hey)(?: there)?|help|what can you do|who are you)?",
    "only thanks": r"(?:(?:many|ok|okay|great|ah|oh|perfect|awesome|nice) )*<thank>(?: a lot| so much| very much)?",
    "thanks": r"\b<thank>\b",
    # These are read as "works", so that their words need not count as plain anywhere else.
    "idiom": r"""
        \b(?:did|was) (?:it|the trick|the job)(?= *(?:$|[^\w' ]|thank))
        \bno longer (?:fails|crashes)\b|\blike a charm\b|\b<trouble>(?: is|'s)? gone\b|\b(?:good|fine) now\b
    """,
    # Only in a clause of plain words.
    "worked": r"\b(?:works|worked|working|helped|builds|compiles|passes|success|<solved>)\b",
    "person": r"""
        \b(?:can|could|need|want|get|call|ask|ping|talk|speak|escalate|there|any|please)(?: \w+){0,4} <person>
        ^(?:an? |real )*<person>
    """,
    "failed": r"""
        \bstill (?:\w+ )?(?:fail|crash|freez|hang|error|happen|occur|repro|persist|complain|throw|stuck|broken$)
        \bstill (?:get|gets|getting|got|see|seeing|says|gives|giving|the same|same|no (?:luck|go|joy|dice))\b
        \bstill hav(?:e|ing) (?:\w+ ){1,2}<trouble>
        \bstill (?:\w+n't|cannot|(?:\w+ )?not) (?:\w+ ){0,3}(?:<runs>|found)\b
        (?:^|\b(?:<that>|but|and|which) )(?:also )?(?:did|does|is)(?: not|n't) (?:seem to |really )?(?:work|help)(?! as)
        \b(?:did|does)(?: not|n't) (?:fix|solve|change) (?:it|anything|the <trouble>)\b
        (?<!not the )\bsame (?:\w+ )?<trouble>\b(?! as| here)
        \b<trouble> (?:persists|remains|is the same|is still (?:here|there|present))
        \b(?:no|without) (?:luck|dice|joy|success)\b|\bto no avail\b|\b(?:made|makes) no difference\b
        ^(?:no|nope|nah|no change|nothing changed|not working|not <solved>|fails again|that fails too)$
        \b(?:none of (?:them|these|those)|neither(?: of them)?) (?:work|help)
        ^(?:i )?(?:already (?:tried|did)|(?:tried|did) (?:that|this|it) already)
    """,
    # The clause tells of no outcome: it is a condition, a hope, or about another time.
    "unreal": r"""
        \b(?:if|unless|whether|hope\w*|should|would|will|'ll|might|maybe|may|once|until)\b
        \b(?:used to|before|previously|earlier|wonder\w*|assum\w+|why|how)\b
    """,
    "question": r"""
        ^(?:(?:so|and|but|hi|hey|ok) )*(?:what|how|why|where|which|who|can|could|does|do|is|are|should|did)\b(?!'t)
    """,
    "refers back": r"\b(?:that|this|it|those|these|both|instead|there|you|your)\b",
    "catch": r"\b(?:but|however|though|although|except|yet)\b|\b(?:new|another|different) (?:error|problem|issue)",
    "plan": r"""
        (?:\b(?:will|ill|going to|gonna|let me|lemme)|'ll) (?:\w+ )?(?:try|give|do|check|test|look|report|let|see)\b
        \b(?:in advance|anyway)\b
    """,
    "in need": r"n't\b|\b(?:not|cannot|unable|fail\w*|crash\w*|gives|hangs|broken|slow|need|want|trying to)\b",
    "own setup": r"""
        \b(?:i'm|im|i am|we're|we are|this is|it's|mine is) (?:\w+ly )?(?:on|using|running|building (?:on|with))\b
        \b(?:i|we) use\b|\bmy (?:os|system|distro|machine|version) is\b|^(?:platform|os|system):
    """,
    "elsewhere": r"\b(?:on|for) (?:a |an |my )?\w+(?: \d+)*$",
    "number": r"\b(?:fix|number|option) #?([123])\b|\b(first|second|third) (?:one|fix|option)\b",
    "advice": r"""
        \b(?:if|when|whenever|in case) (?:you|anyone|someone)(?: \w+)? (?:get|see|hit|run|have|are|encounter)
        \byou(?:'ll| will| \w+ly| just| may| might| also| still)* (?:need|have to|should|must|forgot|want to|can)\b
        \byou(?:'re| are) (?:\w+ly )?(?:missing|using|getting|seeing)
        \byour (?:log|error|output|compiler|build|problem|system|version)
        \b(?:that|this|it|which|error|line) (?:\w+ly |just )?(?:means|indicates|tells you|suggests)\b
        \b(?:did|have|can|could) you (?:tr|install|run|ran|check|post|paste)
        (?:^|[.!?:,] )(?:please |just |so |then )?(?:try|install|make sure|use|remove|delete|update|upgrade) (?!to\b)\w
        \bthe (?:fix|solution|cause|real error|actual error) (?:is|was)\b|\b(?:is|was) (?:caused|fixed) by\b
        \bi (?:fixed|solved) (?:it|this|that)\b
    """,
    "asking": r"""
        \b(?:i|we)(?:'m| am|'re| are| also| still| now| keep)* (?:get|getting|seeing|stuck|can't|cannot|have the same)\b
        \b(?:any (?:ideas?|help|clue|suggestions?)|how (?:do|can|to)|what (?:does|do|should|am|is))\b
        \b(?:please help|same here|can (?:any|some)\w+)\b
    """,
    "me too": r"""
        (?:\+1|same(?: here| for me| <trouble>)|me too|bump|following|any (?:updates?|news|luck))\b
        i(?: also| am|'m)* (?:have|having|get|getting|see|seeing) (?:this|the same)\b
    """,
}


@cache
def pattern(name: str) -> re.Pattern[str]:
    source = "|".join(row.strip() for row in _PHRASES[name].strip().split("\n"))
    for _ in range(2):  # A part may hold another.
        source = re.sub(r"<([a-z ]+)>", lambda part: f"(?:{_PARTS[part[1]]})", source)
    return re.compile(source, re.MULTILINE)
