import json
import pickle
import re
from decimal import Decimal
from typing import Literal

import pytest
from pydantic import Field

from jurybox.core.errors import InvalidInput, suggest
from jurybox.core.voting import ElectionRequest
from jurybox.core.voting.validation import StrictModel, validate


class Member(StrictModel):
    name: str
    share: float = 1.0


class Team(StrictModel):
    members: list[Member] | int = 0
    close: Literal["when_full", "when_settled"] = "when_full"
    tags: list[str] | None = Field(default=None, min_length=1, max_length=2)


def faults(data):
    with pytest.raises(InvalidInput) as caught:
        validate(Team, data)
    return {fault.loc: fault.msg for fault in caught.value.faults}


def test_an_unknown_field_is_located_and_the_nearest_name_suggested():
    found = faults({"members": [{"name": "a", "shaer": 1}]})
    assert found["members", 0, "shaer"] == "Unknown field 'shaer'. Did you mean 'share'?"


def test_a_misspelt_choice_gets_a_suggestion():
    assert faults({"close": "when_setled"})["close",].endswith("Did you mean 'when_settled'?")


def test_a_list_of_the_wrong_length_is_told_its_bound():
    assert faults({"tags": []})["tags",] == "This must not be empty."
    assert faults({"tags": ["a", "b", "c"]})["tags",] == "List should have at most 2 items, not 3."


def test_a_missing_field_is_named():
    assert ("members", 0, "name") in faults({"members": [{}]})


@pytest.mark.parametrize("share", ["1", True, float("nan"), Decimal("1e999")])
def test_nothing_is_coerced_to_a_number(share):
    assert ("members", 0, "share") in faults({"members": [{"name": "a", "share": share}]})


def test_a_long_decimal_is_a_number():
    assert validate(Member, {"name": "a", "share": Decimal("0.50000000000000000001")}).share == 0.5


def test_a_lone_surrogate_is_refused_and_nul_is_kept():
    assert "surrogate" in faults({"members": [{"name": "\ud800"}]})["members", 0, "name"]
    assert validate(Member, {"name": "a\0"}).name == "a\0"


def test_the_error_survives_pickling_and_can_be_encoded():
    error = pickle.loads(pickle.dumps(InvalidInput.at(["\ud800", 1], "Wrong.").under("elections", 2)))
    assert str(error).encode() == rb"elections[2].\ud800[1]: Wrong."


@pytest.mark.parametrize(
    ("typed", "valid"),
    [
        ("and", "any"),
        ("vote", "voter"),
        ("judge", "judgements"),
        ("mean", "kemeny"),
        ("unsafe", "safe"),
        ("gpt-4", "gpt-5"),
    ],
)
def test_a_hint_never_offers_another_word(typed, valid):
    assert suggest(typed, [valid, "other"]) == f" Valid here: {valid!r}, 'other'."


def test_no_published_bound_is_past_what_a_double_holds():
    schema = json.dumps(ElectionRequest.model_json_schema())
    assert max(map(int, re.findall(r"\d+", schema))) <= 2**53
    assert validate(ElectionRequest, {"rule": "borda", "profile": {"ballots": []}, "seed": 2**64 - 1}).seed == 2**64 - 1
