import pytest

from jurybox.server.pages import text


@pytest.mark.parametrize(
    ("value", "spelt"),
    [
        (0, "0"),
        (1234567, "1,234,567"),
        (0.1, "0.1"),
        (-2.5, "−2.5"),
        (1 / 3, "≈0.333333"),
        (1e-9, "1e-09"),
        (None, "–"),
    ],
)
def test_a_rounded_number_says_so(value, spelt):
    assert text.number(value) == spelt


def test_long_names_that_differ_at_the_end_still_differ():
    assert [text.clip("x" * 100 + end, 12) for end in "12"] == ["xxxxxxx…xxx1", "xxxxxxx…xxx2"]
