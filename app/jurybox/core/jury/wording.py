"""Sentences that verdicts and grades share."""

from collections.abc import Collection, Sequence

from jurybox.core.record.observation import ANONYMOUS
from jurybox.core.voting.names import counted, listed


def without_record(voters: Sequence[str], given: str) -> str:
    """Return a sentence on the weight `given` to the ballots of voters that the calibration does not know."""
    named = sorted(set(voters) - {ANONYMOUS})
    who = f": {listed(named)}" if named else ""
    return f"{counted(len(voters), 'ballot')} from voters with no record in this calibration had {given}{who}."


def changed_since(voters: Collection[str]) -> str:
    """Return the opening of a sentence that says that these voters were restarted or retired after the calibration."""
    return (
        f"{listed(sorted(voters))} {'was' if len(voters) == 1 else 'were'} restarted or retired after this calibration"
    )
