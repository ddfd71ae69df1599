"""Rule `jury`: a panel's calibration weighs the votes. The statistics live in `jurybox.core.jury`."""

from dataclasses import replace
from typing import Annotated, Any, Self, cast

from pydantic import Field, model_validator

from jurybox.core.errors import InvalidInput
from jurybox.core.voting.options import AnswerOptions
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.result import Details
from jurybox.core.voting.rule_api.context import JuryModel, RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict, by_tiers
from jurybox.core.voting.rules.jury_losses import by_least_cost, with_corrected_confidence, with_costed_candidates
from jurybox.core.voting.rules.pools import linear_pool
from jurybox.core.voting.votes import Distribution

_Cost = Annotated[float, Field(gt=0, le=1e12)]
_Term = Annotated[float, Field(ge=-1e6, le=1e6)]


class JuryOptions(AnswerOptions):
    """Options of `jury`."""

    calibration: int | None = Field(
        default=None,
        ge=1,
        lt=2**31,
        description="The version of the panel's calibration to use. The default is the active version.",
    )
    max_error: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        description="The largest error rate that you accept. The jury decides only where its calibration is "
        "certified to keep to this rate, and otherwise escalates.",
    )
    coverage: float = Field(
        default=0.9,
        gt=0,
        lt=1,
        description="With a `scale`, the probability with which `interval` should hold the outcome.",
    )
    error_costs: dict[str, _Cost] | None = Field(
        default=None,
        min_length=1,
        max_length=1_000,
        description="The cost of wrongly electing each candidate. The winner then has the least expected cost.",
        examples=[{"approve": 20, "reject": 1}],
    )
    escalation_cost: float | None = Field(
        default=None,
        ge=0,
        le=1e12,
        description="The cost of asking a person. The election escalates where that is cheaper than the expected "
        "cost of any decision. Without `error_costs`, an error costs 1.",
    )
    early_confidence: list[_Term] | None = Field(
        default=None,
        min_length=2,
        max_length=2,
        description="A slope and an intercept that correct the leader's log-odds when only some judges were "
        "asked. A poll sets this itself when it stops early by price.",
    )

    @model_validator(mode="after")
    def _certificate_is_not_corrected(self) -> Self:
        """Refuse `early_confidence` with `max_error`, since no error rate is certified for a corrected confidence."""
        if self.early_confidence and self.max_error is not None:
            raise InvalidInput.at(
                ("early_confidence",),
                "early_confidence cannot be used with max_error, because no error rate is certified for a "
                "corrected confidence.",
            )
        return self

    @property
    def cost_option(self) -> str | None:
        """Return the name of an option that makes the jury decide by expected cost, or None where none is given."""
        return next((name for name in ("error_costs", "escalation_cost") if getattr(self, name) is not None), None)


def check_error_costs(profile: Profile, options: JuryOptions) -> Profile:
    """Return the profile unchanged, or raise InvalidInput if `error_costs` does not fit its candidates."""
    if options.error_costs:
        with_costed_candidates(profile, options.error_costs)
    return profile


def require_confidence(model: JuryModel | None, *field: str) -> None:
    """Refuse the request's field at this location, unless the calibration gives a confidence."""
    if model is None or not model.fair:
        lack = "there is no calibration" if model is None else "this one rests on no fair outcome of a choice"
        raise InvalidInput.at(field, f"{field[-1]} needs a calibration that gives a confidence, and {lack}.")


def jury(profile: Profile, context: RuleContext[JuryOptions]) -> Verdict:
    """Elect by weighing the votes with the panel's calibration, which also gives a confidence and may escalate.

    With no calibration, or none that knows these voters, the votes are pooled equally.
    """
    model, options, max_error = context.calibration, context.options, context.options.max_error
    if options.cost_option:
        require_confidence(model, "options", options.cost_option)
    if options.error_costs:
        profile = with_costed_candidates(profile, options.error_costs)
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
        elif options.cost_option:
            verdict.reason = "low_confidence"
            verdict.note += " No decision's cost can be told."
    else:
        if weighed.unchosen:
            profile = replace(profile, candidates=(*profile.candidates, *weighed.unchosen))
        if options.early_confidence:
            weighed = with_corrected_confidence(weighed, *options.early_confidence)
        if options.cost_option:
            weighed = by_least_cost(weighed, profile, options.error_costs, options.escalation_cost)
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
