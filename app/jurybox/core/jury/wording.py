"""Sentences that verdicts and grades share."""

from collections.abc import Collection, Sequence

from jurybox.core.record.observation import ANONYMOUS
from jurybox.core.voting.names import counted, listed


def without_record(voters: Sequence[str], given: str) -> str:
    """Of one or more ballots' voters."""
    named = sorted(set(voters) - {ANONYMOUS})
    who = f": {listed(named)}" if named else ""
    return f"{counted(len(voters), 'ballot')} from voters with no record in this calibration had {given}{who}."


def changed_since(voters: Collection[str]) -> str:
    """The opening of a sentence."""
    return (
        f"{listed(sorted(voters))} {'was' if len(voters) == 1 else 'were'} restarted or retired after this calibration"
    )
