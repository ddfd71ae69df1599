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


def test_a_name_stays_whole_where_clipping_would_make_it_another():
    small, large = (f"meta-llama/llama-3.1-{size}-instruct" for size in ("70b", "405b"))
    assert text.clip(small, 24, [small, "gpt-4o"]) == "meta-llama/llam…instruct"
    assert [text.clip(name, 24, [small, large]) for name in (small, large)] == [small, large]


def test_an_estimate_is_rounded_and_says_so():
    assert list(map(text.rounded, ["1.6666666666666667", "20", "-0.5", "123456.7"])) == [
        "≈1.667",
        "20",
        "−0.5",
        "≈123,457",
    ]
