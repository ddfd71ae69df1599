import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import dumps, loads, loads_stored

documents = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text('[]{}"\\\0a😀'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('[]{"\\'), inner, max_size=3),
)


def depth(value):
    if not isinstance(value, list | dict):
        return 0
    return 1 + max(map(depth, value.values() if isinstance(value, dict) else value), default=0)


@given(documents)
def test_a_document_survives_reading_and_storing(value):
    assert loads_stored(dumps(loads(json.dumps(value)))) == value


@given(documents)
def test_the_depth_limit_is_exact_whatever_the_strings_hold(value):
    text = json.dumps([value])
    assert loads(text, depth(value) + 1) == [value]
    with pytest.raises(InvalidInput, match="nested deeper"):
        loads(text, depth(value))


@pytest.mark.parametrize("text", ["0.30000000000000000001", "1e-999", "9007199254740993.0"])
def test_digits_that_a_float_would_lose_are_kept(text):
    assert loads(text) == Decimal(text) == loads_stored(dumps(loads(text)))


def test_a_long_integer_is_kept():
    assert loads_stored(dumps(loads(str(10**40 + 1)))) == 10**40 + 1


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("NaN", "not a finite number"),
        ("-Infinity", "not a finite number"),
        ("1e999", "too large"),
        ("1e-99999999999999999999999", "too large or too long"),
        ("9" * 5000, "too large"),
        ('{"A": 1, "A": 2}', "'A' is repeated"),
        ('"\\ud800"', "lone surrogate"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refused_value_is_located(value, cause):
    with pytest.raises(InvalidInput, match=cause) as refusal:
        loads(f'{{"ballots": [0, {value}]}}')
    assert refusal.value.faults[0].loc == ("ballots", 1)


@pytest.mark.parametrize("raw", [b"", b"{", b"\xff", b"[" * 100_000, b'{"a": NaN,}'], ids=len)
def test_what_is_not_json_is_refused(raw):
    with pytest.raises(InvalidInput, match="valid"):
        loads(raw)


def test_a_depth_that_was_set_names_its_setting():
    with pytest.raises(InvalidInput, match="JURYBOX_MAX_JSON_DEPTH"):
        loads("[" * 9 + "]" * 9, 8)
