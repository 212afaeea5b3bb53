import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.fixes.actions import actions_in
from knowledge.questions.tried import tried_in


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Fixed by #3720", "See https://github.com/acme/rocket/pull/3720/files"),
        ("cmake -D WITH_FOO=OFF ..", "Turn `WITH_FOO` off."),
        ("sudo apt-get install -y libuv1-dev", "You lack libuv1-dev."),
        ("git clone --recursive", "Init the submodules."),
    ],
)
def test_two_wordings_of_one_instruction_have_the_same_actions(one, other):
    assert actions_in(one) == actions_in(other) != []


@pytest.mark.parametrize(
    ("text", "tried"),
    [
        ("I already tried `make clean`. My flags have -DWITH_FOO=ON.", {"~clean"}),
        ("Installing libuv1-dev did not help.", {"libuv1-dev"}),
        ("I tried to build with -DWITH_FOO=ON and got this.", set()),
    ],
)
def test_only_a_remedy_that_was_tried_counts(text, tried):
    assert tried_in(text) == tried


@given(
    st.lists(
        st.sampled_from(["I tried ", "did not help", "-D", "#12", "```", ". ", "\n\n", "a-dev "]) | st.text(max_size=5)
    ).map("".join)
)
def test_actions_are_single_tokens_of_any_text(text):
    assert all(action and action.split() == [action] for action in (*actions_in(text), *tried_in(text)))
