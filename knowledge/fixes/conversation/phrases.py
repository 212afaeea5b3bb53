"""What people say around a fix, by meaning.

A phrase is written in the words that `wording` produces: lower case, no apostrophes, every negative as "not", and
a placeholder such as _pull for a link or code. `a|b` is a choice of one word, and a last `?` makes a word optional.
"""

_ADVERB = "now|all|just|finally|actually|also|indeed|really|completely|definitely?"
_PROBLEM = "problem|problems|issue|issues|error|errors|crash|crashes|bug|warning|message"
_MENDED = "fixed|resolved|addressed|solved|implemented|corrected|added|closed"
_SUBMIT = "report|ask|post|file|raise|submit"
_CHANGE = "_pull|_commit|_ref"

PHRASES = {
    # The first two turn into "fails", "asks_if_cured" or "should_cure" when negated, asked or hedged.
    "cured": f"""
        worked; solved; resolved; helped; fixed it|this|that|my|the|by|after|now|for|them|thanks; cured; succeeded
        did|does the trick|job; did it .; do the trick; like a charm; got|get it|this|that|everything working|running
        got it to; works|working|work|compiles|builds|runs|fine|ok|good|well now|again; successfully; success
        now it|everything|all|this|that works|compiles|builds|runs; now works|working|i can; now it is working
        that|this was it|exactly; that|this was indeed? the {_PROBLEM}|cause|reason|culprit|solution|case
        you are|were {_ADVERB} right|correct; youre right|correct; exactly what i; just what i; all good
        all is good|well; {_PROBLEM}|it is|are|was|has|have? {_ADVERB} gone|disappeared|disappears; went|goes away
        saved my|me; fixes|solves|resolves it|this|that|the|my; fix|solve|resolve it|this|that|the|my|your
        seems|is|was fixed; i was|am {_ADVERB} able to; i managed to; can be closed; sorted it|out; sorted .
        everything|all|it|its is|was|looks|seems? ok|fine|good; everything works|compiled|compiles|builds|built
        succeeds; thats it|exactly|perfect|the; that is it|perfect; seems|appears to be? work|working
        works fine|great|perfectly|well; it works .|,; not longer crashes|crash|fails|occurs|get|happens|crashing
        gets|got rid of; without any? {_PROBLEM}; you both|guys are|were right
        was the {_PROBLEM}|cause|culprit|key|solution .|,; not more {_PROBLEM}; all|everything is now? ok|fine|working
        is|its|are working .|,|fine|as|perfectly|great; you right; synced|ran|loaded fine
        my|the {_PROBLEM} has been fixed; that|this explains it; problem solved; solves .; fixed .|,; did help
        builds|built successfully
    """,
    "works": """
        works; working; work; help; helps; compiles; builds fine|ok; built fine|ok; runs fine|ok; perfect; perfectly
    """,
    "fails": f"""
        still not|get|gets|getting|got|have|has|having|fails|failing|failed|crashes|crashing|the|happens|happening|see
        still seeing|broken|there|occurs|present|an|stuck|same|gives|shows|unable|exists|a|facing|experiencing; persists
        persist; remains; not luck|success|avail|effect|difference|change|solution|joy; without success|luck
        get|got|getting|gives|with the? same {_PROBLEM}|result|results|thing; nothing changed|works|worked|happens|helps
        unfortunately; sadly; already tried; not able to; unable to; gave|give|giving up; unresolved; unsolved
        continues to; keep|keeps getting|crashing|failing; . nope; all|its|just the same .; same .
        tried everything|that|all; have|ive tried; not solve|fix|resolve|figure|find; happened|happens|occurred again
    """,
    "new_trouble": f"""
        another|new|different|other|following {_PROBLEM}; but now|then|when; now i get|got|have|am; however; but i
        one more question|thing|problem; another|followup question
    """,
    "me_too": f"""
        same here|for|on; me too
        have|having|got|getting|get|facing|experiencing|seeing|hit|encountered the? exact? same
        have|having|facing|encountered a? similar; same|similar {_PROBLEM}; also have|having|get|getting|seeing|facing
        this too; this {_PROBLEM} too; affects me; _plusone
    """,
    "nudge": """
        any update|updates|news|progress|luck|ideas|idea|suggestions|suggestion|help|solution|thoughts|advice|hints
        bump; ping; did you ever? find|solve|figure|manage|resolve; were you able; anyone; anybody; please help; help me
        in advance; appreciated; what should|can i; how can|do i
    """,
    "asks_details": """
        can|could|would you please|also? post|share|provide|paste|send|upload|attach|give|show|describe|tell|explain
        please post|share|provide|paste|send|upload|attach|give|describe|report|tell|file|open|submit|include
        what|which version|os|operating|compiler|platform|is|are|does|do|happens|command|exactly; more information|info
        more details|detail; stack trace; backtrace; log level; full|complete|application|whole log|output|error
        to reproduce; reproduces; the output of; post|paste|attach|share logs|log|output; logs; report back
        are you using|running|sure; do you have|use|get|see; post the|a|your; need|needs more|some; provide more|us|some
        please elaborate; what|how did you; are you|there; did you build|use|get|run; if you share|provide|can
        sample|example data|code|project; a|the screenshot; does it|this still|happen|also; narrow down|it|this
    """,
    "cannot_reproduce": """
        not able? to? reproduce|replicate|repro; unable to reproduce|replicate; works|worked fine|well|ok? here
        not reproducible; i just? tested
    """,
    "for_me": "for me|us; in my case",
    "unsure": """
        not sure|know|idea|clue|familiar|understand|remember; maybe; perhaps; might; guess; wonder; possibly; strange
        weird; odd; suspect
    """,
    "later": """
        i|we will try|look|check|investigate|test|have|take|report|give|let|see|ask|keep|get
        ill try|look|check|give|take; ill test|have|report|let|see|ask|keep|investigate; will try; looking into
        working on; going to try; let me
    """,
    "thanks": "thanks; thank; thx; ty; cheers; tnx; appreciate",
    "delight": """
        great; awesome; excellent; wonderful; brilliant; amazing; fantastic; nice; cool; so|very much; a lot; yay; wow
        helpful; useful
    """,
    "agrees": """
        yes; yep; yup; yeah; indeed; ah; oh; aha; i see; makes sense; got it; understood; good to know; clarifying
    """,
    "found": f"""
        figured it|this|that? out; i|ive have|just|finally? found|discovered|realized|realised|noticed|figured
        turns|turned out; found the|a {_PROBLEM}|solution|cause|reason|fix|workaround|answer|culprit|way; found it
        i|ive have|just|finally? solved|fixed|resolved; solved|fixed|resolved it|this? by; had to; needed to; ended up
        the {_PROBLEM}|cause|reason|culprit|solution|fix|trick was; for anyone|others|future|posterity|reference
        in case anyone|someone|anybody|others; if anyone|someone else; my own question; all i needed
        my|the {_PROBLEM} was|i; it was a|the|my|because|due|caused|just; was caused|due|related|missing; traced
        got it working; managed to; i did this|it; here are the steps; here is how|what; heres how|what; the way to
        what i did; just realised|realized; i just? changed|removed|deleted|installed|added|replaced|switched
        i just? updated|upgraded|downgraded|renamed|used|disabled|reinstalled
        after changing|removing|deleting|installing|adding|updating
        after upgrading|switching|reinstalling|setting|disabling|some
        i|ive have|just|finally? enabled|ran|put|set|moved|deleted|rebuilt|recompiled|reverted|modified|copied
        i closed|restarted; after restoring|cleaning|recompiling|rebuilding|restarting|using|enabling
        was my|the missing; the answer is; solved :; i got a|the solution; to myself; what worked; works only
        only works; root cause; caused by; apparently
    """,
    "own_fault": """
        my bad|fault|mistake|error; i forgot|missed|overlooked; nevermind; never mind; nvm; stupid; silly; idiot; dumb
        for the noise; i was missing|using; oops; user error; i had not; realized; realised; on my end|side
        my apologies; embarrassing; facepalm; doh; scratch that; sorry , fixed; i was wrong|running|trying|doing
    """,
    "shipped": f"""
        {_MENDED} in|by|with|via|on the? {_CHANGE}|_version|_link
        fixed|resolved|addressed|available in|on the? master|main|latest|current|trunk|git|next|recent|nightly|release
        been|now|already|just|is|was|be|are fixed|addressed|merged|integrated|corrected|patched; merged; reverted
        pushed|committed|commited|submitted|made|merged|added a|the fix|patch|change|pr|pull
        the fix is|was|has|will|should
        i|ive|we|weve have|just? updated|pushed|committed|added|changed|corrected|patched; {_CHANGE} fixes|fixed|should
        tomorrows; in|from tomorrow; available tomorrow; in the? master|main|trunk branch|now?; . fixed .|in|by; fix in
        patched|fixed|solved|resolved in|by _number|{_CHANGE}; i|ive have? opened|created|submitted a? {_CHANGE}|pr|pull
        this fixes it; are|is now silenced|removed|supported|handled; use current|latest code|master
        supposed to be fixed
    """,
    "advises": """
        you need|must|should|have|can|could|want; you will|may|might|just|probably|also|only need|have|want
        youll need|have; need|needs|has|have to be; make sure; ensure; i would? recommend|suggest; id recommend|suggest
        instead; try; have|did you tried|try; should be|work|do; the easiest|simplest|best; simply; requires; required
        consider; considering; alternatively; you are|were supposed to; must be|not|have|match
        do not use|run|install|mix; is what you need|want; please use; one option; another option; you may use|try|find
        it is better|best|recommended to
    """,
    "commands": """
        .|,|please|just|then|to|and use|install|add|set|remove|delete|run|update|upgrade|change|replace|disable|enable
        .|,|please|just|then|to|and downgrade|uninstall|reinstall|rebuild|pass|call|switch|rename|put|move|edit|include
        by adding|using|setting|removing|installing|changing|running|deleting|disabling|updating|replacing|upgrading
        .|,|just|then|so|or|either free|restart|regenerate|clean|clear|nuke|copy|increase|decrease|reduce
        .|,|just|then|so|or|either avoid|resync|define|link
        .|,|just|then|so|or|either select|click|choose|go|create|specify|turn|comment|convert
        .|,|just|then|so|or|either export|build|clone|download|type
    """,
    "remedy": "workaround; work around; solution; the fix; to fix|solve|avoid|resolve; in the meantime; for now; hth",
    "explains": f"""
        because; due to; caused|causes by?; the {_PROBLEM}|reason|cause is; means; indicates; that is why; thats why
        this|that happens|occurs; you are|were missing|using|running|trying; youre missing|using|running; most likely
        looks|seems like|that; not supported|support|compatible|possible; too old; out of memory|date; known {_PROBLEM}
        is missing|wrong|incorrect|expected|normal; not a bug; by design; ran|run out of
        is|was|are probably? corrupt|corrupted|deprecated|obsolete|removed|renamed; probably the|you|your|it
        only supported|supports|available|works; not longer supported|available; its|thats normal|expected|fine
        a limitation; you are|were confusing|comparing|mixing; the|this error|message says|tells|suggests
        as the error says; supposed to work
    """,
    "harmless": """
        ignore; ignored; harmless; not worry; not have to worry; innocuous; benign; just a warning; safely; ignorable
        false alarm; not an error|issue; just noise|noisy; these|those|they are normal|fine|expected; nothing to worry
    """,
    "refers": "see; as described|explained|shown|mentioned; look at; check out; documentation; docs; readme; example",
    "duplicate": """
        duplicate; dupe; dup; same as; in favor|favour of; merged into an existing; already reported|answered|tracked
        answered here|in; tracked here|in|at
    """,
    "abandoned": """
        inactivity; stale; not reply|response|followup|activity|further; lack of; abandoned; not a help
        wrong repo|project; wontfix; reopen; split to a new
    """,
    "sends_away": f"""
        {_SUBMIT} this|it|that|the|your|an|a? issue|question|bug|problem? to|at|on|over|in|here|there
        contact|contacting the|them; open|opening|filing|file|create a|an new|separate? issue|topic|ticket
        issue tracker; not the right? place; cc _name; _name can|could|may|might|do|any
        monitor|track|follow the|its progress|status
    """,
    "promises": """
        will|ill|well|should be? fix|fixed|update|push|add|address|addressed; to be fixed|addressed|done; working on|a
        soon; not yet; get back
    """,
    "closes": "closing; close; closed; invalid",
    "glad": "glad; youre welcome; you are welcome; good|great to hear; for the update; for confirming|sharing|letting",
    "edited": "edit; update :; solution :; solved :; fix :; workaround :; answer :",
    "cannot_help": """
        not help with|you|much|,|.; not much we; hard to tell|say|know|guess
        someone|somebody else|who|can|may|might|could; others can|may|might; not tried|used|seen|tested
        not enough information|info; wrong place; not a support|helpdesk
    """,
    "if_not": """
        if that|this|it not|fails|still|persists; if you still; if the problem|issue|error persists|is|remains; if not
        let us|me know; see if; check if|whether; try if|again; try with? the? latest|newest|current
    """,
    "shows_error": f"""
        get|got|getting|gives|throws|see|shows this|the|an following? {_PROBLEM}; error :; traceback; here is|are the|my
        this is the|my {_PROBLEM}|log|output; attached; failed to|with; fails with|at
    """,
    "reported": "for reporting; for the report; good catch; a bug; regression; can reproduce|confirm; confirmed",
}

# Two posts that share these are not about the same thing.
COMMON_WORDS = frozenset(
    """
    about actually after again also anything because been before being better both case code could does doesn doing done
    didn each error even file files find first following from going good great have help here however http https html
    issue just know like look looks make many maybe more most much need only other please probably problem really right
    same seems should since some something still such sure than thank thanks that their them then there these they thing
    things think this those though time tried trying used using very want well were what when where which while will
    with without work worked working works would your
    """.split()
)
