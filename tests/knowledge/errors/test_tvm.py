import pytest

from tests.knowledge.errors.logs import first


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("stack-overflow", "OSError: exception: stack overflow"),
        ("halide-int32", "Int(32)"),
        ("reshape-mismatch", "Check failed: oshape_sum"),
        ("prelu-broadcast", "dimension 0 conflicts"),
    ],
)
def test_the_first_error_of_a_forum_page(shared, name, shown):
    error = first((shared / "data/tvm" / f"{name}.txt").read_text("utf-8"))
    assert error.role == "cause"
    assert shown in error.text


def test_a_check_reads_the_same_through_python():
    check = "Check failed: (lanes > 1) is false: The vector is too short"
    traceback = (
        f'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n    build()\nValueError: {check}'
    )
    assert first(traceback).signature == first(f"[09:15:27] /tvm/src/a.cc:9: {check}").signature


def test_a_check_is_not_mistaken_for_a_system_message_inside_it():
    error = first("TVMError: Check failed: (size != nullptr) is false: Cannot allocate memory for a symbolic shape")
    assert error.signature == "check failed size != nullptr cannot allocate memory for a symbolic shape"
