"""Whoever talks to the bot gets a response that is new, and casts no vote that they did not mean."""

from typing import NamedTuple

import pytest

from tests.bot.chat.archive import POUCH, POUCH_THREADS, cures_in
from tests.samples import SOLVED_PASTE, UNKNOWN_PASTE, UNSOLVED_PASTE


class Says(NamedTuple):
    text: str
    means: str | None = None  # "worked" and "failed" allow that vote, and "person" has to reach one
    how: str = "reply"  # or a "mention" in the channel, or "both"
    by: str = "ada"


ICON = "How do I change the window icon?"
CONVERSATIONS = [
    (POUCH, Says("which directory do I run that from?"), Says("ah got it, compiles now", "worked")),
    (POUCH, Says("there's no .git here, I downloaded the tarball"), Says("so what now")),
    (POUCH, Says("nah", "failed", "mention"), Says("nah that neither", "failed", "mention")),
    (POUCH, Says("is there an actual person around who knows this code", "person")),
    (POUCH, Says("would be lovely if it worked lol")),
    (POUCH, Says("my colleague says that fixed it for him. mine's unchanged", "failed")),
    (POUCH, Says("this built fine last week", how="both"), Says("I changed nothing!!", how="both")),
    (POUCH, Says("forget it, I'll use the docker image", how="mention")),
    (POUCH, Says("legend, that sorted it", "worked"), Says("thanks again", how="both")),
    (POUCH, Says("👍")),
    (POUCH, Says("???"), Says("huh"), Says("get me a human", "person")),
    (POUCH, Says("no me funciona, sigue igual", "failed")),
    (POUCH, Says("turned out my disk was full. cleared it and it works now")),
    (POUCH, Says("did that work for anybody")),
    (POUCH, Says("it no longer works at all after doing that", "failed")),
    (POUCH, Says("is it safe to run on a shared checkout?", how="mention")),
    (POUCH, Says("bad bot", how="both"), Says("you already said that", how="both")),
    (POUCH, Says(f"```\n{POUCH}\n```", "failed", "both")),
    (POUCH, Says("didn't help", "failed"), Says("also didn't help", "failed"), Says("still broken", "failed")),
    (POUCH, Says("I thought it would still fail but we're green", "worked")),
    (POUCH, Says("does this apply to the 2.x branch too?", how="both", by="ben")),
    (POUCH, Says("that advice is outdated btw", how="both", by="ben"), Says("so what do I do instead?", how="both")),
    (POUCH, Says("works on my laptop, CI is the problem")),
    (POUCH, Says("ok will give it a go after lunch", how="both"), Says("yep, that did it", "worked")),
    (SOLVED_PASTE, Says("where exactly does the flag go in a Makefile?"), Says("and with cmake?")),
    (SOLVED_PASTE, Says("already have that flag", "failed"), Says("could a maintainer take a look pls", "person")),
    (SOLVED_PASTE, Says("any idea?", how="mention"), Says("hello??", how="mention")),
    (SOLVED_PASTE, Says("half worked. debug links, release doesn't")),
    (UNSOLVED_PASTE, Says("read that thread, nothing in it helps"), Says("who can I ask about this?")),
    (UNKNOWN_PASTE, Says("really? nothing?"), Says("I need to talk to someone from the team", "person", "mention")),
    (ICON, Says("I meant the tray one"), Says("the tray icon", how="both")),
    (ICON, Says("perfect, works", "worked")),
    (POUCH, Says("oh great, another thing that worked for everyone except me", "failed")),
    (POUCH, Says("is that the fix"), Says("right, all green, cheers mate", "worked")),
    (POUCH, Says("fixed?"), Says("not fixed", "failed"), Says("NOT. FIXED.", "failed")),
    (POUCH, Says("the fix is gone"), Says("I mean the link 404s")),
    (POUCH, Says("yeah like that worked"), Says("sarcasm btw")),
    (POUCH, Says("it builds, it just segfaults on start")),
    (POUCH, Says("everything worked until I pulled main", how="mention")),
    (POUCH, Says("not the same error anymore"), Says("now it hangs at 97%")),
    (POUCH, Says("I don't need a human, just tell me which flag", how="both")),
    (POUCH, Says("pls escalate this to the mods", "person")),
    (POUCH, Says("anyone real here?", "person", "mention")),
    (POUCH, Says("can I just turn pouch off?"), Says("and how do I turn it on again later?")),
    (POUCH, Says("hi", how="mention"), Says("hi again", how="mention")),
    (POUCH, Says("ty"), Says("tyvm", how="both")),
    (POUCH, Says("ça marche, merci !", "worked")),
    (POUCH, Says("wait"), Says("ignore that, typo on my side"), Says("ok it's fine now", "worked", "both")),
    (POUCH, Says("it didn't fail this time", "worked")),
    (POUCH, Says("no problem, it worked", "worked")),
    (POUCH, Says("that worked for me", how="both", by="ben"), Says("same error", "failed", "both")),
    (POUCH, Says("what does --init do", how="both", by="ben"), Says("and --recursive?", how="both", by="ben")),
    (POUCH, Says("I'm on NixOS"), Says("like I said, NixOS")),
    (POUCH, Says("my build is broken", how="mention"), Says("my build is still broken", "failed", "mention")),
    (SOLVED_PASTE, Says("why does the order matter?"), Says("interesting. works!", "worked")),
    (SOLVED_PASTE, Says("wrong"), Says("that is for linux only, isn't it")),
    (SOLVED_PASTE, Says("still getting undefined reference to dlopen", "failed", "both")),
    (UNSOLVED_PASTE, Says("that worked", "worked")),
    (UNSOLVED_PASTE, Says("so there's no fix?", how="mention"), Says("ugh", how="mention")),
    (UNKNOWN_PASTE, Says("I'm on Ubuntu 24.04, ran make -j8"), Says("try again", how="mention")),
    (ICON, Says(ICON, how="mention")),
    ("what is the meaning of life", Says("seriously though", how="both"), Says("what is life", how="mention")),
    # Reported from use.
    (POUCH, Says("what should I put instead of that?"), Says("I have no such folder, I use the helm chart")),
    (POUCH, Says("nah, changed both and it keeps crashing", "failed"), Says("ok wiped the volume and now we are up")),
    (POUCH, Says("nope", "failed", "mention"), Says("can a human help me please", "person", "mention")),
    (POUCH, Says("never mind", how="mention"), Says("no longer fails, thanks", "worked", "mention")),
    (POUCH, Says("I wish that worked"), Says("that worked for my friend, not for me", "failed")),
    (POUCH, Says("it worked yesterday")),
    (UNSOLVED_PASTE, Says("no luck")),
]


def votes(chat):
    return set(chat.store.database.rows("SELECT thread_key, helpful FROM votes"))


@pytest.mark.parametrize("conversation", CONVERSATIONS, ids=lambda conversation: conversation[1].text[:30])
async def test_no_silence_no_repeat_and_no_false_vote(chat, conversation):
    await chat.start(moderator_channel=chat.moderators)
    chat.add(*POUCH_THREADS)
    question, *turns = conversation
    replies = [await chat.ask(question)]
    for says in turns:
        before, under = votes(chat), None if says.how == "mention" else replies[-1]
        news = await chat.say(says.text, chat.general, getattr(chat, says.by), under=under, mention=says.how != "reply")
        assert [it.channel == chat.moderators for it in news] == [True] * (says.means == "person") + [False]
        reply = news[-1]
        assert not any(reply.text == it.text or set(cures_in(reply)) & set(cures_in(it)) for it in replies)
        assert {helpful for _, helpful in votes(chat) - before} <= {{"worked": 1, "failed": 0}.get(says.means)}
        assert says.means == "worked" or "Glad" not in reply.text
        replies.append(reply)
