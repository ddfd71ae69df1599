"""Rule `jury` on an election with a `scale`: it answers as `estimate_mean` does."""

from dataclasses import replace

from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.terms import Terms
from jurybox.core.voting.rule_api.verdict import Verdict
from jurybox.core.voting.rules.estimates import estimate_mean
from jurybox.core.voting.rules.jury import JuryOptions


def jury(profile: Profile, terms: Terms[JuryOptions]) -> Verdict:
    """With no calibration, the value is the plain mean of the grades."""
    verdict = estimate_mean(replace(profile, weights=[1] * len(profile.votes)), terms)
    verdict.note = "There is no calibration for grades yet, so the value is the judges' mean and there is no interval."
    verdict.fields = {"interval": None}
    return verdict
