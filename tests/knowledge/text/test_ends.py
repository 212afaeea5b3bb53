from knowledge.text.ends import both_ends


def test_only_the_middle_of_a_long_text_is_left_out():
    assert both_ends("abcd", 2) == "abcd"
    assert both_ends("abcde", 2) == "ab\nde"
