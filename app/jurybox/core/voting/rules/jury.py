"""Rule `jury`: a panel's calibration weighs the votes. The statistics live in `jurybox.core.jury`."""

from dataclasses import replace
from typing import Any, cast

from pydantic import Field

from jurybox.core.voting.options import AnswerOptions
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.result import Details
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_tiers
from jurybox.core.voting.rules.pools import linear_pool
from jurybox.core.voting.votes import Distribution


class JuryOptions(AnswerOptions):
    """Options of `jury`."""

    calibration: int | None = Field(
        default=None, ge=1, lt=2**31, description="The version of the panel's calibration; by default, the active one."
    )
    max_error: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        description="Decide only where a calibration certifies at most this error rate; otherwise escalate.",
    )
    coverage: float = Field(
        default=0.9, gt=0, lt=1, description="With a `scale`: the probability that `interval` holds the outcome."
    )


def jury(profile: Profile, context: RuleContext[JuryOptions]) -> Verdict:
    """Elect by weighing the votes with the panel's calibration, which also gives a confidence and may escalate.

    With no calibration, or none that knows these voters, the votes are pooled equally.
    """
    model, max_error = context.calibration, context.options.max_error
    weighed = (
        "There is no calibration yet"
        if model is None
        else model.weigh(profile, context.topic, context.system, max_error)
    )
    if isinstance(weighed, str):
        verdict = _equal_pool(profile)
        verdict.note = f"{weighed}, so the votes were pooled equally and there is no confidence."
        if max_error is not None:
            verdict.reason = "not_certified"
            verdict.note += f" An error rate of at most {max_error} cannot be certified."
    else:
        if weighed.unchosen:
            profile = replace(profile, candidates=(*profile.candidates, *weighed.unchosen))
        verdict = by_tiers(profile, weighed.tiers, weighed.probabilities)
        verdict.reason, verdict.note, verdict.figure = weighed.escalation, weighed.note, weighed.confidence
        verdict.details, verdict.conventions = cast(Details, weighed.details), weighed.conventions
        verdict.could_change = lambda: weighed.missing_could_change
    if "coverage" in context.options.model_fields_set:
        verdict.conventions = [*verdict.conventions, "The option coverage was ignored: only a grade has an interval."]
    verdict.conventions = [*verdict.conventions, *on_own_weights(profile)]
    return verdict


def on_own_weights(profile: Profile) -> list[str]:
    """Return a sentence saying that the jury ignored the ballots' own weights, or nothing if those are all equal."""
    is_uneven = len(set(profile.weights)) > 1
    return ["Ballots' own weights were ignored: only a record sets a weight."] if is_uneven else []


def _equal_pool(profile: Profile) -> Verdict:
    """Return the verdict from averaging the votes with equal weights, for use where no calibration applies."""
    opinions = [_as_probabilities(vote) for vote in profile.votes]
    verdict = linear_pool(profile, opinions, [1] * len(opinions), len(profile.missing))
    verdict.details = {"weights": {voter: 1 for voter in profile.voters if voter is not None}, "calibration": None}
    return verdict


def _as_probabilities(vote: Any) -> Distribution:
    """Return a vote as a distribution. Any other kind of vote is split equally among its top choices."""
    if isinstance(vote, Distribution):
        return vote
    chosen = vote.as_choice()
    return Distribution(dict.fromkeys(chosen, 1), len(chosen))
