from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.text.dates import parse_date


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-21T14:30:00Z",
        "2024-03-21T14:30:00.000",
        " 2024-03-21 15:30:00+01:00 ",
        "2024-03-21 15:30:00 +0100",
        "2024/03/21 14:30:00 UTC",
        "20240321T143000Z",
        "Thu, 21 Mar 2024 09:30:00 -0500 (EST)",
        "Thu Mar 21 14:30:00 2024",
        "March 21st, 2024 at 2:30 PM",
        "21 March 2024 07:30 PDT",
        "21-Mar-24 14:30",
        "Thu Mar 21 2024 15:30:00 GMT+0100 (Central European Time)",
        "3/21/2024 2:30:00 PM",
        "21/03/2024 14:30",
        "21.03.2024, 14:30",
        1711031400,
        1711031400.0,
        "1711031400000",
        datetime(2024, 3, 21, 14, 30),
    ],
)
def test_spellings_of_one_moment(spelling):
    assert parse_date(spelling) == datetime(2024, 3, 21, 14, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("spelling", "day"),
    [
        ("3.4.2020", (2020, 4, 3)),
        ("4/4/20", (2020, 4, 4)),
        ("May '19", (2019, 5, 1)),
        ("1/31/99 12:00 AM", (1999, 1, 31)),
    ],
)
def test_days(spelling, day):
    assert parse_date(spelling) == datetime(*day, tzinfo=UTC)


@pytest.mark.parametrize(
    "value",
    ["3/4/2020", "03-04-2020", "2024-02-30", "Mar 21", "Decoder 3 2020", "2020", "soon", "", None, 42, "9" * 500],
)
def test_what_is_not_one_certain_date_is_none(value):
    assert parse_date(value) is None


@given(st.lists(st.sampled_from([*"-/.:+ TZ'", "0", "1", "12", "31", "9999", "mar", "pm", "utc"])).map("".join))
def test_nothing_raises_and_every_date_is_in_utc(text):
    moment = parse_date(text)
    assert moment is None or moment.tzinfo == UTC
