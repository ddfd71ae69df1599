"""Weights each vote by the log-odds that its voter is right, which is the best rule for independent voters."""

import math
from functools import lru_cache

from pydantic import Field

from jurybox.core.errors import InvalidInput, near_miss, quote
from jurybox.core.voting.exact import Chance, Written, fraction, log, rounded
from jurybox.core.voting.options import AnswerOptions
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import TOLERANCE, Verdict, by_tiers, descending


class LogOddsOptions(AnswerOptions):
    """Options of `log_odds`."""

    accuracy: dict[str, Chance] = Field(
        description="Every voter's measured accuracy, strictly between 0 and 1.", examples=[{"a": 0.9, "b": 0.7}]
    )


def log_odds(profile: Profile, context: RuleContext[LogOddsOptions]) -> Verdict:
    """Elect by weighing each vote by ln((m−1)p/(1−p)), for m candidates and a voter whose accuracy is p.

    That is multiplied by the ballot's own weight. A lone candidate is weighed as one of two.
    """
    size, accuracy = len(profile.candidates), context.options.accuracy
    heaviest = max([*profile.weights, *(seat.weight for seat in profile.missing)], default=1)

    def evidence(voter: str, weight: int) -> float:
        """Return a voter's log-odds times its weight, relative to the heaviest seat's so that none underflows."""
        return vote_weight(accuracy[voter], size) * (weight / heaviest)

    weights = {
        voter: evidence(voter, weight) for voter, weight in zip(profile.voters, profile.weights, strict=True) if voter
    }
    shares: list[list[float]] = [[] for _ in range(size)]
    for chosen, weight in zip(profile.choices(), weights.values(), strict=True):
        for candidate in chosen:
            shares[candidate].append(weight / len(chosen))
    totals = [math.fsum(column) for column in shares]
    tolerance = TOLERANCE * math.fsum(map(abs, weights.values()))
    scale = heaviest / profile.unit
    verdict = by_tiers(profile, descending(totals, tolerance), [rounded(total * scale) for total in totals])
    verdict.details["weights"] = {voter: rounded(weight * scale) for voter, weight in weights.items()}
    verdict.conventions = _conventions(profile, min(weights.values(), default=0))

    def could_change() -> bool | None:
        """Return whether the missing seats could change the winners, or None if that cannot be proved."""
        known = [(seat.voter, seat.weight) for seat in profile.missing if seat.voter in accuracy]
        swing = math.fsum(abs(evidence(voter, weight)) for voter, weight in known)
        lead, *rivals = sorted(totals, reverse=True)
        if rivals and swing and rivals[0] + swing + tolerance >= lead:
            return True
        # A new candidate would change m, and with it every weight.
        return False if profile.declared and (not rivals or len(known) == len(profile.missing)) else None

    verdict.could_change = could_change
    return verdict


@lru_cache(maxsize=1024, typed=True)
def vote_weight(accuracy: Written, candidates: int) -> float:
    """Return the weight ln((m−1)p/(1−p)) of a voter whose accuracy is p, among m candidates (at least two).

    It is cached because exact fractions are slow, and a panel sends the same accuracies in every election.
    """
    right = fraction(accuracy)
    return log(max(candidates - 1, 1) * right / (1 - right))


def check_accuracies(profile: Profile, options: LogOddsOptions) -> Profile:
    """Return the profile unchanged, or raise InvalidInput if a counted ballot's voter has no stated accuracy."""
    for voter, position in zip(profile.voters, profile.positions, strict=True):
        if voter is None:
            raise InvalidInput.at(("profile", "ballots", position), "Under 'log_odds' a ballot must name its voter.")
        if voter not in options.accuracy:
            message = (
                f"The voter {quote(voter)} of ballot {position} has no accuracy.{near_miss(voter, options.accuracy)}"
            )
            raise InvalidInput.at(("options", "accuracy"), message)
    return profile


def _conventions(profile: Profile, least_weight: float) -> list[str]:
    """Return the sentences that explain any negative weight, ballots' own weights or lone candidate in this count."""
    sentences = []
    if least_weight < 0:
        sentences.append("A voter whose accuracy is below chance counts against the candidate that it chose.")
    if any(weight != profile.unit for weight in profile.weights):
        sentences.append("Each voter's log-odds were multiplied by its ballot's weight.")
    if len(profile.candidates) == 1:
        sentences.append("With a single candidate, votes were weighed as if there were two.")
    return sentences
