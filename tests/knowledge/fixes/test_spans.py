"""A fix is a span of a post, and its id finds it again."""

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from knowledge.fixes.resolving import resolve
from knowledge.fixes.spans import fix_at, fix_named, key_of
from tests.samples import link_error, make_thread

REPLY = "Hi Ann,\n\nThat is a linker problem. You need to add the library:\n```\ncc a.o -lwombat\nmake\n```\nGood luck"
THREAD = make_thread(900, "Link error", link_error("wombat_dig"), REPLY, "Thanks, that fixed it!")


def test_a_passage_knows_where_its_words_stand():
    fix = resolve(THREAD).fix
    assert REPLY[slice(*fix.span)] == fix.text
    assert "-lwombat" in fix.text


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, len(REPLY)), st.integers(0, len(REPLY)))
def test_any_span_is_found_again_by_its_id(one, other):
    known = resolve(THREAD)
    fix = fix_at(THREAD, THREAD.posts[1], min(one, other), max(one, other), known)
    assert key_of(fix.id) == THREAD.key
    assert fix_named(fix.id, THREAD, known).text == fix.text


def test_a_span_that_begins_inside_code_stays_code():
    start = REPLY.index("make")
    assert fix_at(THREAD, THREAD.posts[1], start, start + 4, resolve(THREAD)).text == "```\nmake\n```"


def test_an_id_does_not_find_words_that_were_rewritten():
    fix = resolve(THREAD).fix
    rewritten = replace(THREAD.posts[1], body=REPLY.replace("-lwombat", "-lwallaby"))
    edited = replace(THREAD, posts=(THREAD.posts[0], rewritten, THREAD.posts[2]))
    assert fix_named(fix.id, edited, resolve(edited)) is None
    assert "-lwallaby" in fix_named(f"{THREAD.key} 2", edited, resolve(edited)).text


def test_an_undated_fix_gives_the_date_of_its_thread():
    undated = replace(THREAD, posts=(THREAD.posts[0], replace(THREAD.posts[1], created_at=None), THREAD.posts[2]))
    assert resolve(undated).fix.created_at == THREAD.created_at is not None
