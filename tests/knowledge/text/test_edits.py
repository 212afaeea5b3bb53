import random

import pytest

from knowledge.text.edits import kind_of_edit, words_digest

FIX = "You can now enable teh cache: install requests, then run `make -j4 clean`."


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("You can", "you  can", "layout"),
        ("enable", "**enable**", "layout"),
        (", then", ".\n\nThen", "layout"),
        ("`make -j4 clean`.", "\n```sh\nmake -j4 clean\n```", "layout"),
        ("teh", "the", "typos"),
        ("enable", "enabel", "typos"),
        ("cache", "caches", "typos"),
        ("now", "not", "substance"),
        ("enable", "disable", "substance"),
        ("install", "uninstall", "substance"),
        ("requests", "reqeusts", "substance"),
        ("clean", "claen", "substance"),
        ("-j4", "-j8", "substance"),
        ("You can", "Do NOT run this. You can", "substance"),
        ("You can", "~~You~~ can", "substance"),
        (" then run `make -j4 clean`", "", "substance"),
    ],
)
def test_an_edit_is_one_of_substance_unless_it_only_mends_layout_or_typos(old, new, kind):
    assert kind_of_edit(FIX, FIX.replace(old, new)) == kind
    assert (words_digest(FIX) == words_digest(FIX.replace(old, new))) == (kind == "layout")


def test_any_word_added_is_of_substance():
    chance = random.Random(1)
    for _ in range(300):
        words = chance.choices(["run", "`", "```\n", "not", "*", "-f", "é", "\n", "http://a.example"], k=8)
        assert kind_of_edit(" ".join(words), " ".join([*words, "never"])) == "substance"
