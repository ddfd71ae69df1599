from datetime import UTC, datetime
from types import MappingProxyType

import numpy as np
import pytest

import jurybox
from tests.features.panels.histories import simulated

BALLOTS = [{"voter": "sim-expert", "choice": "A"}, {"voter": "sim-guesser", "choice": "B"}]


def test_it_takes_the_types_that_the_client_does():
    plain = {
        "rule": "borda",
        "quorum": 1,
        "profile": {"ballots": [{"ranking": ["A", "B"], "weight": 2}, {"choice": 3}]},
    }
    ballots = MappingProxyType({"ranking": np.array(["A", "B"]), "weight": np.int64(2)}), {"choice": np.int8(3)}
    given = {"rule": "borda", "quorum": np.int32(1), "profile": {"ballots": ballots}, "occurred_at": datetime.now(UTC)}
    assert jurybox.tally(MappingProxyType(given)) == jurybox.tally(plain)


def test_what_json_cannot_hold_is_refused_at_its_place():
    with pytest.raises(jurybox.InvalidInput) as refusal:
        jurybox.tally({"rule": "approval", "profile": {"ballots": [{"approved": {"A"}}]}})
    assert refusal.value.faults[0].loc == ("profile", "ballots", 0, "approved")


def test_a_calibrations_number_means_nothing_here_and_the_note_says_what_does():
    result = jurybox.tally({"rule": "jury", "options": {"calibration": 3}, "profile": {"ballots": BALLOTS}})
    assert (result["status"], result["confidence"]) == ("tie", None)
    assert "Jury.load" in result["note"]


def test_only_rule_jury_reads_a_jury():
    jury = jurybox.Panel(simulated(100)).fit()
    weighed, plain = (
        jurybox.tally({"rule": rule, "profile": {"ballots": BALLOTS}}, jury=jury) for rule in ("jury", "plurality")
    )
    assert (weighed["winner"], plain["status"]) == ("A", "tie")
    assert plain["conventions"] == ["The jury was not used: only rule 'jury' reads one."]
