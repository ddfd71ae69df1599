"""What rule `jury` does with its probabilities where mistakes have costs, or where a poll stopped early by price."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import log, tanh

from jurybox.core.errors import InvalidInput, quote, suggest
from jurybox.core.voting.names import fold, listed
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.rule_api.context import JuryVerdict
from jurybox.core.voting.rule_api.verdict import TOLERANCE, descending

_AT = "options", "error_costs"


def with_costed_candidates(profile: Profile, error_costs: Mapping[str, float]) -> Profile:
    """Return the profile with every name in `error_costs` as a candidate, since the safest may be one that none chose.

    Raise InvalidInput where two names are one candidate, or the names are not exactly the declared candidates.
    """
    if not profile.declared:
        unchosen = {fold(name): name for name in error_costs if profile.find(name) is None}
        profile = replace(profile, candidates=(*profile.candidates, *unchosen.values()))
    names: dict[int, str] = {}
    for name in error_costs:
        if (candidate := _find(profile, name)) is None:
            raise InvalidInput.at((*_AT, name), f"{quote(name)} is not a candidate.{suggest(name, profile.candidates)}")
        if names.setdefault(candidate, name) != name:
            raise InvalidInput.at(
                (*_AT, name), f"{quote(name)} and {quote(names[candidate])} are one candidate. Give its cost only once."
            )
    if profile.declared and (missing := [name for at, name in enumerate(profile.candidates) if at not in names]):
        raise InvalidInput.at(_AT, f"Every candidate needs the cost of electing it wrongly. Add {listed(missing)}.")
    return profile


def by_least_cost(
    weighed: JuryVerdict, profile: Profile, error_costs: Mapping[str, float] | None, escalation_cost: float | None
) -> JuryVerdict:
    """Return the verdict with the candidates ranked by expected cost, and escalated where that is cheaper still.

    A candidate's expected cost is the cost of electing it wrongly × the chance that it is wrong.
    """
    given = {_find(profile, name): cost for name, cost in (error_costs or {}).items()}
    dearest, probabilities = max(given.values(), default=1.0), weighed.probabilities
    expected = [given.get(at, dearest) * (1 - chance) for at, chance in enumerate(probabilities)]
    tiers = descending([-cost for cost in expected], TOLERANCE * min(given.values(), default=1.0))
    escalation, note, conventions, least = weighed.escalation, weighed.note, weighed.conventions, min(expected)
    if not escalation and escalation_cost is not None and escalation_cost < least:
        escalation = "low_confidence"
        costs = ", and ".join(
            f"{expected[at]:.4g} for {quote(profile.candidates[at])}"
            for at in [at for tier in tiers for at in tier][:2]
        )
        note = (
            f"A person should decide, because asking one costs only {escalation_cost:g}. The expected cost of a "
            f"mistake is higher: {costs}."
        )
    elif not escalation and "threshold" in weighed.details and tiers[0] != weighed.tiers[0]:
        escalation = "not_certified"
        note = "`max_error` covers only the likeliest decision, but another decision has a lower expected cost."
    if given and (strays := [name for at, name in enumerate(profile.candidates) if at not in given]):
        conventions = [*conventions, f"error_costs omits {listed(strays)}, so the highest cost, {dearest:g}, was used."]
    return weighed._replace(
        tiers=tiers,
        confidence=probabilities[tiers[0][0]],
        escalation=escalation,
        note=note,
        conventions=conventions,
        details=weighed.details | {"expected_costs": dict(zip(profile.candidates, expected, strict=True))},
        missing_could_change=None if profile.absent else False,
    )


def with_corrected_confidence(weighed: JuryVerdict, slope: float, intercept: float) -> JuryVerdict:
    """Return the verdict with the leader's log-odds made `slope` × log-odds + `intercept` (Platt's scaling).

    The other candidates keep their proportions, and none of them overtakes the leader.
    """
    leader, *tied = weighed.tiers[0]
    chance = weighed.probabilities[leader]
    if tied or weighed.confidence is None or not 0 < chance < 1:
        return weighed
    rival = max((other for at, other in enumerate(weighed.probabilities) if at != leader), default=0.0) / (1 - chance)
    corrected = (1 + tanh((slope * log(chance / (1 - chance)) + intercept) / 2)) / 2
    corrected = max(corrected, min(rival / (1 + rival) + 0.001, chance))
    probabilities = [other * (1 - corrected) / (1 - chance) for other in weighed.probabilities]
    probabilities[leader] = corrected
    return weighed._replace(probabilities=probabilities, confidence=corrected)


def _find(profile: Profile, name: str) -> int | None:
    """Return the index of the candidate that has this name or, where candidates are letters, this label."""
    labels: Sequence[str] = list(map(fold, profile.labels))
    found = profile.find(name)
    return labels.index(fold(name)) if found is None and fold(name) in labels else found
