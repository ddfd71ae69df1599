"""The assembly of an analysis from its parts. A part that passes its work limit is skipped, and the rest go on."""

from collections.abc import Callable
from typing import Any, TypeVar

from jurybox.core.errors import InvalidInput, quote, suggest
from jurybox.core.voting.analysis.agendas import agenda_wins
from jurybox.core.voting.analysis.edits import in_blocs
from jurybox.core.voting.analysis.influence import Influence
from jurybox.core.voting.analysis.method import Method
from jurybox.core.voting.analysis.peaks import find_axis, is_single_peaked
from jurybox.core.voting.analysis.schemas import Analysis, AnalysisRequest, Manipulation
from jurybox.core.voting.contest import Contest
from jurybox.core.voting.conversions import CONVERSIONS, Reading, check_readable
from jurybox.core.voting.effort import pairwise_steps, reading_steps, spelling_steps
from jurybox.core.voting.limits import DEFAULT_LIMITS, Limits
from jurybox.core.voting.names import listed
from jurybox.core.voting.options import DEFAULT_MATCHING, AnswerOptions
from jurybox.core.voting.pairwise import Matrix, find_cycle, margins_of, named_support, pairwise_support, smith_tiers
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.reading import read_profile
from jurybox.core.voting.registry import RULES
from jurybox.core.voting.rule_api.rule import Rule
from jurybox.core.voting.rule_api.verdict import named
from jurybox.core.voting.validation import validate
from jurybox.core.voting.work import RequestBudget, WorkBudget, WorkLimitExceeded

T = TypeVar("T")

DEFAULT_RULE = "borda"
_STEPS_FOR_A_PART = 6_000_000
_STEPS_FOR_LARGER_PARTS = {"pairwise": 20_000_000, "manipulations": 10_000_000, "borda": 12_000_000}
_FROM_PAIRS = ("pairwise", "condorcet_winner", "condorcet_loser", "cycle", "smith_set", "agenda_wins")
_FROM_THE_WINNER = ("winner", "spoilers", "pivotal_voters", "manipulations")


def analyse(data: object, limits: Limits = DEFAULT_LIMITS) -> Analysis:
    """Analyse the profile of an `AnalysisRequest` given as plain JSON data, or raise InvalidInput.

    A part that passes its own work limit is skipped. Only the limit on the whole request refuses it.
    """
    request = validate(AnalysisRequest, data)
    rule = _rule_to_analyse(request.rule or DEFAULT_RULE)
    options = rule.read_options(request.options)
    matching = options if isinstance(options, AnswerOptions) else DEFAULT_MATCHING
    profile = read_profile(request.profile, limits, matching=matching)
    if request.rule:
        profile = rule.admit(profile, options)
    axis = None if request.axis is None else _read_axis(request.axis, profile)
    return _Diagnosis(profile, Method(rule, options, request.seed or 0), limits).analysis(axis)


def analyse_contest(
    contest: Contest, rule_name: str | None = None, seed: int = 0, limits: Limits = DEFAULT_LIMITS
) -> Analysis:
    """Analyse an election's ballots under the named rule, or Borda. Its seats are kept, but its quorum is ignored.

    If the named rule is the election's own, the election's options are used.
    """
    rule, profile = _rule_to_analyse(rule_name or DEFAULT_RULE), contest.profile
    options = contest.options if rule is contest.rule else rule.default_options
    if options is None:
        raise InvalidInput.at(("rule",), f"The rule {rule.name!r} needs options, and this election has none for it.")
    if rule_name:
        profile = rule.admit(profile, options)
    return _Diagnosis(profile, Method(rule, options, seed), limits).analysis(None)


def _rule_to_analyse(name: str) -> Rule[Any]:
    """Return the rule of this name, or raise InvalidInput for `jury`, which needs a calibration."""
    if name == "jury":
        raise InvalidInput.at(
            ("rule",),
            "The rule 'jury' cannot be analysed, because it needs a panel's calibration. Choose another rule.",
        )
    return RULES[name]


def _read_axis(names: list[str], profile: Profile) -> list[int]:
    """Convert the names on a left-to-right axis to candidates' indexes. Refuse an axis that lacks or repeats one."""
    axis: list[int] = []
    for place, name in enumerate(names):
        if (candidate := profile.find(name)) is None:
            raise InvalidInput.at(
                ("axis", place), f"{quote(name)} is not a candidate.{suggest(name, profile.candidates)}"
            )
        if candidate in axis:
            raise InvalidInput.at(("axis", place), f"{quote(name)} is listed twice in the axis.")
        axis.append(candidate)
    if absent := set(range(len(profile.candidates))).difference(axis):
        raise InvalidInput.at(
            ("axis",), f"The axis must hold every candidate; it lacks {listed(named(profile, absent))}."
        )
    return axis


class _Diagnosis:
    """One analysis in progress, with its work budget and the notes and skipped parts that it has gathered."""

    def __init__(self, profile: Profile, method: Method, limits: Limits) -> None:
        self._budget = RequestBudget(limits.work)
        self._profile = profile
        self._method = method
        self._blocs, _ = in_blocs(profile)
        self._orders = self._blocs
        """The merged ballots for the rules that read only order, with scores and probabilities sorted once for all."""
        if profile.kinds.keys() & {"score", "distribution"} and self._is_readable_as("choice"):
            self._orders = self._blocs.with_votes(self._blocs.rankings())
        self._skipped: list[str] = []
        self._notes = [*profile.conventions] if profile.votes else ["No ballot was counted."]

    def analysis(self, axis: list[int] | None) -> Analysis:
        """Compute every part of the analysis. `axis` is the caller's axis for single-peakedness, if there is one."""
        profile, names = self._profile, self._profile.candidates
        support = self._support()
        margins = None if support is None else margins_of(support)
        tiers = [sorted(tier, key=names.__getitem__) for tier in smith_tiers(margins or [])]
        cycle = next(filter(None, (find_cycle(margins or [], tier) for tier in tiers)), None)
        winners_by_rule = self._winners_by_rule()
        winner_sets = {tuple(winners) for winners in winners_by_rule.values() if winners}
        single_peaked, axis = self._single_peakedness(axis)
        winners = winners_by_rule.get(self._method.rule.name)
        winner = winners[0] if winners else None
        influence = self._influence(winners_by_rule, winner, margins)
        return Analysis(
            winners_by_rule=winners_by_rule,
            rules_agree=len(winner_sets) == 1 if winner_sets else None,
            pairwise=None if support is None else self._within_limit("pairwise", self._named_support),
            condorcet_winner=names[tiers[0][0]] if tiers and profile.votes and len(tiers[0]) == 1 else None,
            condorcet_loser=names[tiers[-1][0]] if len(tiers) > 1 and len(tiers[-1]) == 1 else None,
            cycle=[names[candidate] for candidate in cycle] if cycle else None,
            smith_set=None if support is None else named(profile, tiers[0] if tiers else ()),
            agenda_wins=None if margins is None else self._agenda_wins(margins),
            single_peaked=single_peaked,
            axis=None if axis is None else [names[candidate] for candidate in axis],
            rule=self._method.rule.name,
            winner=winner,
            spoilers=self._within_limit("spoilers", influence.spoilers)
            if influence and self._is_readable_as("pairs")
            else None,
            pivotal_voters=self._within_limit("pivotal_voters", influence.pivotal_voters) if influence else None,
            manipulations=self._manipulations(influence) if influence else None,
            skipped=self._skipped,
            notes=self._notes,
        )

    def _budget_of(self, part: str) -> WorkBudget:
        """Return a new work budget for one field or rule of the analysis, so a hard one costs the rest nothing."""
        steps = _STEPS_FOR_LARGER_PARTS.get(part, _STEPS_FOR_A_PART)
        return WorkBudget(steps, ("profile",), "This part of the analysis exceeds its work limit.", self._budget)

    def _within_limit(self, part: str, work: Callable[[WorkBudget], T]) -> T | None:
        """Run one part of the analysis on its own budget. If it passes that, record it as skipped and return None."""
        try:
            return work(self._budget_of(part))
        except WorkLimitExceeded:
            self._skipped.append(part)
            return None

    def _is_readable_as(self, reading: Reading) -> bool:
        """Return whether every ballot of the profile can be converted to this form of vote."""
        try:
            check_readable(self._profile, reading, self._method.rule.name)
        except InvalidInput:
            return False
        return True

    def _support(self) -> Matrix | None:
        """Return the head-to-head tallies, or None if the ballots compare no candidates or the work limit is passed."""
        if not self._is_readable_as("pairs"):
            self._notes.append(
                "These ballots do not compare candidates, so the analysis has no pairwise results and no spoilers."
            )
            return None
        try:
            self._budget_of("pairwise").spend(pairwise_steps(self._orders))
            return pairwise_support(self._orders)
        except WorkLimitExceeded:
            self._skipped.extend(_FROM_PAIRS)
            return None

    def _named_support(self, budget: WorkBudget) -> dict[str, dict[str, float]]:
        """Return the head-to-head tallies by candidates' names, and charge the budget for the size of that table."""
        budget.spend(len(self._profile.candidates) * spelling_steps(self._profile))
        return named_support(self._profile, pairwise_support(self._orders))

    def _winners_by_rule(self) -> dict[str, list[str] | None]:
        """Return the winners under each rule that can read the ballots and has the options that it needs."""
        winners_by_rule = {}
        for name, rule in RULES.items():
            options = self._method.options if rule.options is self._method.rule.options else rule.default_options
            applies = name != "jury" and (name != "consensus" or self._profile.free_text)
            if options is not None and applies and self._is_readable_as(rule.reads):
                winners_by_rule[name] = self._winners(Method(rule, options, self._method.seed))
        return winners_by_rule

    def _winners(self, method: Method) -> list[str] | None:
        """Return the winners under one rule and its options, or None if counting passes the work limit."""
        blocs = self._orders if "ranking" in CONVERSIONS[method.rule.reads] else self._blocs
        profile = blocs if method.is_anonymous else self._profile
        return self._within_limit(method.rule.name, lambda budget: method.winners(profile, budget))

    def _agenda_wins(self, margins: Matrix) -> dict[str, int] | None:
        """Return how many running orders of a knock-out each candidate wins, or None if that passes the work limit."""
        names = self._profile.candidates
        if not self._profile.votes:
            return dict.fromkeys(names, 0)
        wins = self._within_limit("agenda_wins", lambda budget: agenda_wins(margins, budget))
        return None if wins is None else dict(zip(names, wins, strict=True))

    def _single_peakedness(self, axis: list[int] | None) -> tuple[bool | None, list[int] | None]:
        """Return whether the ballots are single-peaked, and the axis: the one given, or else one that was found.

        The answer is None if the ballots are not rankings, or the check passes its work limit.
        """
        profile = self._orders
        if not self._is_readable_as("ranking"):
            self._notes.append("These ballots cannot be read as rankings, so `single_peaked` does not apply.")
            return None, axis

        def check(budget: WorkBudget) -> tuple[bool | None, list[int] | None]:
            """Test single-peakedness on the given axis, or search for an axis if none was given."""
            budget.spend(reading_steps(profile))
            if axis is not None:
                return is_single_peaked(profile.rankings(), axis, budget), axis
            by_name = sorted(range(len(profile.candidates)), key=profile.candidates.__getitem__)
            found = find_axis(profile.rankings(), by_name, budget)
            return found is not None, found

        return self._within_limit("single_peaked", check) or (None, axis)

    def _influence(
        self, winners_by_rule: dict[str, list[str] | None], winner: str | None, margins: Matrix | None
    ) -> Influence | None:
        """Return the finder of spoilers, pivotal voters and lies, or None if the rule could not count the ballots."""
        name = self._method.rule.name
        if name not in winners_by_rule:
            self._notes.append(
                f"The default rule, {name!r}, cannot read these ballots. "
                "Set `rule` to one that can, to seek spoilers, pivotal voters and lies."
            )
        elif winners_by_rule[name] is None:
            self._skipped.extend(_FROM_THE_WINNER)
        else:
            return Influence(self._profile, self._method, winner, margins)
        return None

    def _manipulations(self, influence: Influence) -> list[Manipulation] | None:
        """Return the lies that would pay, or None if the rule reads no rankings or the search passes its work limit."""
        rule = self._method.rule
        if "ranking" not in CONVERSIONS[rule.reads]:
            self._notes.append(
                f"`manipulations` applies only to a rule that reads rankings, and {rule.name!r} does not."
            )
            return None
        return self._within_limit("manipulations", influence.manipulations)
