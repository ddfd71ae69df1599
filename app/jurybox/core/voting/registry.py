"""The registry of voting rules. It drives the API's enum and descriptions, the docs and the property tests."""

from dataclasses import replace
from typing import Any

from jurybox.core.voting.options import AnswerOptions, BranchOptions, Options
from jurybox.core.voting.rule_api import costs
from jurybox.core.voting.rule_api.axioms import Axiom
from jurybox.core.voting.rule_api.rule import Rule
from jurybox.core.voting.rules import graded_jury
from jurybox.core.voting.rules.approval import approval
from jurybox.core.voting.rules.borda import borda
from jurybox.core.voting.rules.bradley_terry import bradley_terry
from jurybox.core.voting.rules.condorcet import condorcet
from jurybox.core.voting.rules.consensus import ConsensusOptions, consensus, consensus_steps
from jurybox.core.voting.rules.copeland import copeland
from jurybox.core.voting.rules.dictator import DictatorOptions, dictator
from jurybox.core.voting.rules.estimates import estimate_mean, estimate_median
from jurybox.core.voting.rules.judgements import JudgementOptions, as_yes_or_no, conclusion_wise, premise_wise
from jurybox.core.voting.rules.jury import JuryOptions, check_error_costs, jury
from jurybox.core.voting.rules.kemeny import kemeny, kemeny_steps
from jurybox.core.voting.rules.log_odds import LogOddsOptions, check_accuracies, log_odds
from jurybox.core.voting.rules.maximal_lottery import maximal_lottery
from jurybox.core.voting.rules.minimax import minimax
from jurybox.core.voting.rules.plurality import plurality
from jurybox.core.voting.rules.pools import LogPoolOptions, log_pool, opinion_pool
from jurybox.core.voting.rules.quotas import ThresholdOptions, majority, threshold, unanimity
from jurybox.core.voting.rules.ranked_pairs import ranked_pairs
from jurybox.core.voting.rules.schulze import schulze
from jurybox.core.voting.rules.scores import score_mean, score_median
from jurybox.core.voting.rules.sequential import SequentialOptions, check_agenda, sequential
from jurybox.core.voting.rules.stv import stv

_IMPARTIAL = (Axiom.ANONYMITY, Axiom.NEUTRALITY, Axiom.HOMOGENEITY)
_CONDORCET_CONSISTENT = (Axiom.MAJORITY, Axiom.CONDORCET_WINNER, Axiom.CONDORCET_LOSER, Axiom.SMITH)

_ROWS: list[Rule[Any]] = [
    Rule(
        decide=plurality,
        reads="choice",
        options=AnswerOptions,
        summary="The most weight wins.",
        weakness="Similar candidates split their vote, so one that most voters dislike can win.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.REINFORCEMENT, Axiom.MAJORITY),
    ),
    Rule(
        decide=majority,
        reads="choice",
        options=AnswerOptions,
        summary="More than half the weight of the counted and failed seats.",
        weakness="With three or more candidates, or failed seats, there is often no winner.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.MAJORITY, Axiom.CONDORCET_LOSER),
    ),
    Rule(
        decide=threshold,
        reads="choice",
        options=ThresholdOptions,
        summary="The heaviest of the candidates that reach a given weight, or share of the counted and failed seats.",
        weakness="A high bar lets a minority block; a low one lets a minority decide.",
        axioms=(Axiom.ANONYMITY, Axiom.NEUTRALITY, Axiom.PARETO, Axiom.MONOTONICITY),
    ),
    Rule(
        decide=unanimity,
        reads="choice",
        options=AnswerOptions,
        summary="Every counted and failed seat must choose the same candidate.",
        weakness="Any one voter, or one outage, is a veto.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.CONDORCET_LOSER),
    ),
    Rule(
        decide=consensus,
        search_steps=consensus_steps,
        reads="choice",
        options=ConsensusOptions,
        summary="The free-text answer that has most in common with the others, unless votes for one answer settle it.",
        weakness="It compares spelling and not meaning, so it cannot tell yes from no, and typical need not be best.",
        axioms=(Axiom.ANONYMITY,),
        cost=lambda profile: costs.linear(profile) + consensus_steps(profile) / 50,
    ),
    Rule(
        decide=approval,
        reads="approval",
        options=AnswerOptions,
        summary="The most approving weight wins.",
        weakness="The result depends on where each voter draws the line.",
        axioms=(*_IMPARTIAL, Axiom.MONOTONICITY, Axiom.REINFORCEMENT),
    ),
    Rule(
        decide=borda,
        reads="ranking",
        options=AnswerOptions,
        summary="m−1 points for first place down to 0 for last; a tier shares its places' points.",
        weakness="Adding near-copies of a candidate helps it, and burying a rival pays.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.REINFORCEMENT, Axiom.CONDORCET_LOSER),
    ),
    Rule(
        decide=stv,
        gives_order=False,
        reads="ranking",
        options=BranchOptions,
        summary="Instant runoff: the last-placed is eliminated and its ballots move on, until one has a majority.",
        weakness="Moving a winner up can make it lose, and everyone's second choice can go out first.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MAJORITY, Axiom.CONDORCET_LOSER, Axiom.CLONE_INDEPENDENCE),
        cost=costs.search,
    ),
    Rule(
        decide=copeland,
        reads="pairs",
        options=AnswerOptions,
        summary="A point for each rival beaten head to head, and half for each tied.",
        weakness="It ignores margins, so it often ties.",
        axioms=(*_IMPARTIAL, *_CONDORCET_CONSISTENT, Axiom.PARETO, Axiom.MONOTONICITY),
        cost=costs.pairs_with_recounts,
    ),
    Rule(
        decide=condorcet,
        gives_order=False,
        reads="pairs",
        options=AnswerOptions,
        summary="The candidate that strictly beats every rival head to head.",
        weakness="A cycle or a level pair leaves no winner.",
        axioms=(*_IMPARTIAL, *_CONDORCET_CONSISTENT, Axiom.PARETO, Axiom.MONOTONICITY),
        cost=costs.pairs,
    ),
    Rule(
        decide=minimax,
        reads="pairs",
        options=AnswerOptions,
        summary="The candidate whose worst head-to-head defeat is the mildest, by margin.",
        weakness="It can elect a candidate that narrowly loses to every rival.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.MAJORITY, Axiom.CONDORCET_WINNER),
        cost=costs.pairs_with_recounts,
    ),
    Rule(
        decide=schulze,
        reads="pairs",
        options=AnswerOptions,
        summary="The candidates that no rival beats by a stronger chain of victories, by margin.",
        weakness="It is hard to explain, and a voter can do better by staying away.",
        axioms=(*_IMPARTIAL, *_CONDORCET_CONSISTENT, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.CLONE_INDEPENDENCE),
        cost=costs.search,
    ),
    Rule(
        decide=ranked_pairs,
        reads="pairs",
        options=BranchOptions,
        summary="Victories are locked from the largest margin down, skipping any that would close a cycle.",
        weakness="Equal margins, common on small panels, make ties and can pass the work limit.",
        axioms=(*_IMPARTIAL, *_CONDORCET_CONSISTENT, Axiom.PARETO, Axiom.MONOTONICITY),
        cost=costs.search,
    ),
    Rule(
        decide=kemeny,
        search_steps=kemeny_steps,
        reads="pairs",
        options=AnswerOptions,
        summary="The top of an order that agrees with the most pairwise preferences; always exact.",
        weakness="Its work doubles with each candidate in a cycle, and near-copies can sway it.",
        axioms=(*_IMPARTIAL, *_CONDORCET_CONSISTENT, Axiom.PARETO, Axiom.MONOTONICITY),
        cost=costs.search,
    ),
    Rule(
        decide=maximal_lottery,
        reads="pairs",
        options=AnswerOptions,
        summary="The likeliest candidates of a lottery that no candidate beats in expectation.",
        weakness="Its guarantees are the lottery's: moving the likeliest up can make it less likely.",
        axioms=(*_IMPARTIAL, *_CONDORCET_CONSISTENT, Axiom.PARETO),
        cost=costs.unbounded,
    ),
    Rule(
        decide=sequential,
        gives_order=False,
        reads="pairs",
        options=SequentialOptions,
        summary="A knock-out in the order of an agenda; a drawn round is followed both ways.",
        weakness="In a cycle, whoever sets the agenda picks the winner.",
        axioms=(Axiom.ANONYMITY, Axiom.HOMOGENEITY, *_CONDORCET_CONSISTENT, Axiom.MONOTONICITY),
        cost=costs.pairs_with_recounts,
        prepare=check_agenda,
    ),
    Rule(
        decide=bradley_terry,
        reads="pairs",
        options=AnswerOptions,
        summary="The greatest strength, fitted to the head-to-head results by maximum likelihood.",
        weakness="It assumes one scale of strength, and can pass over a candidate that beats every rival.",
        axioms=(Axiom.ANONYMITY, Axiom.NEUTRALITY, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.CONDORCET_LOSER),
        cost=costs.unbounded,
    ),
    Rule(
        decide=opinion_pool,
        reads="distribution",
        options=AnswerOptions,
        summary="The highest weighted mean probability.",
        weakness="An overconfident voter counts for more than a careful one.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.REINFORCEMENT),
    ),
    Rule(
        decide=log_pool,
        reads="distribution",
        options=LogPoolOptions,
        summary="The highest weighted geometric mean probability, normalised.",
        weakness="One probability near zero is almost a veto, so the floor matters.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.REINFORCEMENT),
    ),
    Rule(
        decide=score_mean,
        reads="scores",
        options=Options,
        summary="The highest weighted mean score, over the voters who scored each candidate.",
        weakness="One extreme score, or one voter with a wider scale, can decide it.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.REINFORCEMENT),
    ),
    Rule(
        decide=score_median,
        reads="scores",
        options=Options,
        summary="The highest weighted median score, over the voters who scored each candidate.",
        weakness="Coarse scales tie often, and a candidate that few voters scored can win.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY),
    ),
    Rule(
        decide=estimate_mean,
        gives_order=False,
        reads="estimate",
        options=Options,
        summary="The weighted mean of numerical estimates.",
        weakness="One wild estimate moves it without limit.",
        axioms=(Axiom.ANONYMITY, Axiom.HOMOGENEITY),
        adds="value",
    ),
    Rule(
        decide=estimate_median,
        gives_order=False,
        reads="estimate",
        options=Options,
        summary="The weighted median of numerical estimates.",
        weakness="It ignores how far off the others are, and keeps any bias that most voters share.",
        axioms=(Axiom.ANONYMITY, Axiom.HOMOGENEITY),
        adds="value",
    ),
    Rule(
        decide=dictator,
        reads="ranking",
        options=DictatorOptions,
        summary="One named voter's ballot decides; the others are recorded.",
        weakness="It is only as good, and as available, as that voter.",
        axioms=(Axiom.NEUTRALITY, Axiom.HOMOGENEITY, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.CLONE_INDEPENDENCE),
    ),
    Rule(
        decide=log_odds,
        reads="choice",
        options=LogOddsOptions,
        summary="Each vote weighs the log-odds of its voter's measured accuracy.",
        weakness="It assumes that voters err independently, so it overcounts those that err together.",
        axioms=(Axiom.NEUTRALITY, Axiom.HOMOGENEITY),
        cost=costs.logarithms,
        prepare=check_accuracies,
    ),
    Rule(
        decide=premise_wise,
        reads="judgements",
        options=JudgementOptions,
        summary="The conclusion that follows from the majority on each premise.",
        weakness="It can reach a conclusion that every voter rejects.",
        axioms=(Axiom.ANONYMITY, Axiom.HOMOGENEITY),
        cost=costs.unbounded,
        prepare=as_yes_or_no,
    ),
    Rule(
        decide=conclusion_wise,
        reads="judgements",
        options=JudgementOptions,
        summary="The conclusion that the majority reach, each from its own premises.",
        weakness="Its conclusion can contradict the majority on the premises.",
        axioms=(Axiom.ANONYMITY, Axiom.HOMOGENEITY),
        cost=costs.unbounded,
        prepare=as_yes_or_no,
    ),
    Rule(
        decide=jury,
        reads="opinion",
        options=JuryOptions,
        summary="Votes weighted by a calibration learned from the panel's outcomes, with a confidence.",
        weakness="It needs outcomes, and trusts that new questions resemble those that it learned from.",
        axioms=(Axiom.NEUTRALITY, Axiom.HOMOGENEITY),
        prepare=check_error_costs,
        adds="confidence",
    ),
]

RULES: dict[str, Rule[Any]] = {rule.name: rule for rule in _ROWS}

GRADED_JURY = replace(
    RULES["jury"], decide=graded_jury.jury, reads="estimate", prepare=None, adds="value", gives_order=False
)
"""The variant of rule `jury` that counts an election with a scale, whose votes are grades."""
