from itertools import product

import pytest

from jurybox.core.voting import RULES, InvalidInput
from jurybox.core.voting.advice import advise

DECISIONS = list(product(["judgement", "preference", "hybrid"], [2, 3, 50], [False, True]))


@pytest.mark.parametrize(("species", "options", "stakes"), DECISIONS)
def test_only_an_interested_preference_among_many_options_is_refused_a_rule(species, options, stakes):
    advice = advise({"species": species, "options": options, "stakes": stakes})
    if species == "preference" and stakes and options > 2:
        assert advice["rule"] is None
    else:
        assert RULES[advice["rule"]].default_options is not None
        assert (advice["rule"] == "majority") == (options == 2)
    assert advice["why"]
    assert advice["cautions"]


def test_interested_judges_draw_a_warning():
    honest, interested = (advise({"species": "judgement", "stakes": stakes})["cautions"] for stakes in (False, True))
    assert ["disinterested" in " ".join(cautions) for cautions in (honest, interested)] == [False, True]


@pytest.mark.parametrize(("fields", "words"), [({"species": "judgment"}, "'judgement'"), ({"options": 1}, "2")])
def test_a_bad_request_says_what_would_do(fields, words):
    with pytest.raises(InvalidInput, match=words):
        advise({"species": "hybrid"} | fields)
