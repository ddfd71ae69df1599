"""Rule `jury` for an election with a `scale`. Its result has the same form as that of `estimate_mean`."""

from dataclasses import replace

from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import RuleContext
from jurybox.core.voting.rule_api.verdict import Verdict
from jurybox.core.voting.rules.estimates import estimate_mean, estimate_text
from jurybox.core.voting.rules.jury import JuryOptions, on_own_weights


def jury(profile: Profile, context: RuleContext[JuryOptions]) -> Verdict:
    """Combine the judges' grades into a value and an interval, using the panel's calibration.

    With no calibration that fits, the value is the plain mean of the grades.
    """
    model, verdict = context.calibration, estimate_mean(replace(profile, weights=[1] * len(profile.votes)), context)
    if model is None or context.scale is None:
        return _uncalibrated(verdict, profile, "There is no calibration for grades yet")
    graded = model.grade(profile, context.scale, context.criterion, context.options.coverage)
    if isinstance(graded, str):
        return _uncalibrated(verdict, profile, graded)
    verdict.winners, verdict.figure = [estimate_text(repr(graded.value))], graded.value
    verdict.note, verdict.conventions = graded.note, [*graded.conventions, *on_own_weights(profile)]
    verdict.fields, verdict.details = {"interval": graded.interval}, {"calibration": model.version}
    return verdict


def _uncalibrated(mean: Verdict, profile: Profile, cause: str) -> Verdict:
    """Complete the verdict for the grades' plain mean: no interval, and a note that gives `cause` as the reason."""
    mean.note = f"{cause}, so the value is the judges' mean and there is no interval."
    mean.conventions = [*mean.conventions, *on_own_weights(profile)]
    mean.fields, mean.details = {"interval": None}, {"calibration": None}
    return mean
