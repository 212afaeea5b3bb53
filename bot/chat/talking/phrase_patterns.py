"""The English that `phrases` listens for. Each line is one pattern for lower-cased text, and <name> is a part."""

import re
from functools import cache

_PARTS = {
    "thank": r"thanks?|thank (?:you|u)|thankyou|thx|tnx|tyvm|ty|cheers|much appreciated",
    "that": r"that|this|it|(?:that|this|the \w+) one|your \w+|the (?:fix|patch|command|change|workaround)|fix \d|both",
    "trouble": r"(?:error|issue|problem|warning|crash|failure|bug|message|result|thing|output|build)s?",
    "runs": r"(?:work|compil|build|built|link|run|ran|pass|start|load)(?:e|s|es|ed|ing)?",
    "really": r"(?:(?:\w+ly|indeed|also|all|now|just|even|does|did|is|was|has|(?:seem|appear)\w* to(?: have| be)?) )*",
    "well": r"fine|perfectly|great|well|flawlessly|like a charm|successfully|correctly|properly|normally|ok|okay",
    "tail": r"(?: (?:now|again|indeed|too|as well|for me|thanks|thank you|<well>))*$",
    "solved": r"solved|resolved|fixed|sorted",
    "gone": r"<solved>|gone|went away|disappeared",
    "not me": r"(?<!\bi )(?<!\bwe )(?<!\byou )(?<!\bto )(?<!have )(?<!'ve )",
}

_PHRASES = {
    "greeting": r"(?:(?:hi|hello|hey)(?: there)?|help|what can you do|who are you)?",
    "only thanks": r"(?:(?:many|ok|okay|great|ah|oh|perfect|awesome|nice) )*<thank>(?: a lot| so much| very much)?",
    "thanks": r"\b<thank>\b",
    "worked": r"""
        \b<that> <really>(?:worked|helped|did (?:it|the job)|was it|got (?:me|us) past)\b
        (?:^|\b(?:and|now|yes|yep|yeah|ok|thanks|you|confirmed|reinstall\w*) )<that> <really>work(?:s|ing)?<tail>
        \b(?:it's|its|it is|everything is|have it|got it) <really>(?:working|to work)<tail>
        \b<not me>(?:<solved>|fixes|solves|resolves) (?:it|this|that|(?:(?:the|my|this) (?:\w+ )?)?<trouble>)\b
        \b(?:does|did|to have) (?:fix|solve|<solved>) (?:it|(?:the|my) <trouble>)\b
        \b<runs>(?: <well>)? (?:now|again for me)\b
        (?<!that )\b<runs>(?: <well>)? for me<tail>
        \b(?:and|now) (?:\w+ ){0,2}<runs> <well>$
        \bnow (?:it|everything|all|the \w+) <runs><tail>
        \b<trouble> (?:\w+ ){0,4}(?<!have )(?<!\bbe )<gone>(?: away| now| (?:by|with|after) .*)?$
        \b<trouble> no longer (?:occurs|happens|appears|shows)
        ^(?:(?:yes|yep|ok|confirmed|all|it's|it is|that's|this is|seems|appears|to be|looks) )*<solved><tail>
        ^(?:(?:yes|yep|ok|all|seems to) )*(?:works|worked|working|work <well>|success)<tail>
        \b(?:all|it's|it is|seems|everything is) (?:good|fine|clean|ok) now\b
        \bdid the trick\b
    """,
    "failed": r"""
        \bstill (?:\w+ )?(?:fail|crash|freez|hang|error|happen|occur|repro|persist|complain|throw|stuck|broken$)
        \bstill (?:get|gets|getting|got|see|seeing|says|gives|giving|the same|same|no (?:luck|go|joy|dice))\b
        \bstill hav(?:e|ing) (?:\w+ ){1,2}<trouble>
        \bstill (?:\w+n't|cannot|(?:\w+ )?not) (?:\w+ ){0,3}(?:<runs>|found)\b
        (?:^|\b(?:<that>|but|and|which) )(?:also )?(?:did|does|is)(?: not|n't) (?:seem to |really )?(?:work|help)(?! as)
        \b(?:did|does)(?: not|n't) (?:fix|solve|change) (?:it|anything|the <trouble>)\b
        ^(?:(?:i|we|it|get|gets|got|getting|gives|the|exactly|nope|no|but|and) )*same (?:\w+ )?<trouble>\b(?! as| here)
        \b(?:fails|failed|but i (?:\w+ ){1,2}|and i \w+ )(?: with )?the same <trouble>\b(?! as)
        \b<trouble> (?:persists|remains|is the same|is still (?:here|there|present))
        \b(?:no|without) (?:luck|dice|joy|success)\b|\bto no avail\b|\b(?:made|makes) no difference\b
        ^(?:no change|nothing changed|not working|not <solved>|fails again|that fails too)$
        \b(?:none of (?:them|these|those)|neither(?: of them)?) (?:work|help)
        ^(?:i )?(?:already (?:tried|did)|(?:tried|did) (?:that|this|it) already)
    """,
    # The clause tells of no outcome: it is a condition, a hope, or about another time.
    "unreal": r"""
        \b(?:if|unless|whether|hope\w*|should|would|will|'ll|might|maybe|may|once|until)\b
        \b(?:used to|before|previously|earlier|wonder\w*|assum\w+|why|how)\b
    """,
    "denied": r"\b(?:not|never|no(?! longer)|nothing|none|neither|only|almost|partly|partially)\b|n't\b",
    "catch": r"\b(?:but|however|though|although|except|yet)\b|\b(?:new|another|different) (?:error|problem|issue)",
    "plan": r"\b(?:will|'ll|ill|going to|gonna|let me|lemme|try|trying|later|in advance|anyway)\b",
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
