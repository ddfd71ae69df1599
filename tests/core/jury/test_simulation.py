from statistics import correlation, fmean

import pytest

from jurybox.core.jury.simulation import JURORS, simulate


def test_a_seed_fixes_the_rows():
    assert list(simulate(20, seed=1)) == list(simulate(20, seed=1)) != list(simulate(20, seed=2))


def test_jurors_are_as_accurate_and_as_flaky_as_they_were_told():
    rows = list(simulate(4000))
    for juror in JURORS:
        cast = [row["votes"][juror.name] == row["gold"] for row in rows if row["votes"][juror.name]]
        assert fmean(cast) == pytest.approx(juror.accuracy, abs=0.025)
        assert 1 - len(cast) / len(rows) == pytest.approx(juror.failure_rate, abs=0.02)


def test_kin_err_together_more_than_strangers_do():
    rows = list(simulate(2000))
    twin, other_twin, expert = (
        [row["votes"][name] != row["gold"] for row in rows] for name in ("sim-twin-a", "sim-twin-b", "sim-expert")
    )
    assert correlation(twin, other_twin) > 0.6 > correlation(twin, expert) > 0.1
