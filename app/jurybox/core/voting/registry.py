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
        summary="The candidate with the most votes, by weight, wins.",
        weakness="Similar candidates split their vote, so one that most voters dislike can win.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.REINFORCEMENT, Axiom.MAJORITY),
    ),
    Rule(
        decide=majority,
        reads="choice",
        options=AnswerOptions,
        summary="The winner needs more than half of the total weight, which includes the voters that failed.",
        weakness="With three or more candidates, or failed seats, there is often no winner.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.MAJORITY, Axiom.CONDORCET_LOSER),
    ),
    Rule(
        decide=threshold,
        reads="choice",
        options=ThresholdOptions,
        summary="The candidate with the most votes wins, if it reaches a given weight or a given share of the "
        "total. The total includes the voters that failed.",
        weakness="A high threshold lets a minority block a decision, and a low one lets a minority decide.",
        axioms=(Axiom.ANONYMITY, Axiom.NEUTRALITY, Axiom.PARETO, Axiom.MONOTONICITY),
    ),
    Rule(
        decide=unanimity,
        reads="choice",
        options=AnswerOptions,
        summary="The winner needs every vote, and no voter may have failed.",
        weakness="A single voter, or a single outage, can block any decision.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.CONDORCET_LOSER),
    ),
    Rule(
        decide=consensus,
        search_steps=consensus_steps,
        reads="choice",
        options=ConsensusOptions,
        summary="The free-text answer that has most in common with the others wins, unless votes for one "
        "answer settle the election.",
        weakness="It compares characters and ignores meaning, so it can miss a negation. The typical answer "
        "need not be the best.",
        axioms=(Axiom.ANONYMITY,),
        cost=lambda profile: costs.linear(profile) + consensus_steps(profile) / 50,
    ),
    Rule(
        decide=approval,
        reads="approval",
        options=AnswerOptions,
        summary="The candidate with the most approvals, by weight, wins.",
        weakness="The result depends on how generous each voter is with its approval.",
        axioms=(*_IMPARTIAL, Axiom.MONOTONICITY, Axiom.REINFORCEMENT),
    ),
    Rule(
        decide=borda,
        reads="ranking",
        options=AnswerOptions,
        summary="With m candidates, a ballot gives m−1 points for first place, down to 0 for last. Tied "
        "candidates share their places' points, and the most points win.",
        weakness="Adding near-copies of a candidate helps that candidate, and a voter can gain by ranking a "
        "strong rival last.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.REINFORCEMENT, Axiom.CONDORCET_LOSER),
    ),
    Rule(
        decide=stv,
        gives_order=False,
        reads="ranking",
        options=BranchOptions,
        summary="This is an instant runoff. The candidate in last place is eliminated and its ballots move to "
        "their next choices, until one candidate has a majority.",
        weakness="Ranking the winner higher can make it lose, and everyone's second choice can be eliminated first.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MAJORITY, Axiom.CONDORCET_LOSER, Axiom.CLONE_INDEPENDENCE),
        cost=costs.search,
    ),
    Rule(
        decide=copeland,
        reads="pairs",
        options=AnswerOptions,
        summary="A candidate earns a point for each rival that it beats head to head, and half a point for "
        "each tie. The most points win.",
        weakness="It ignores margins, so it often ties.",
        axioms=(*_IMPARTIAL, *_CONDORCET_CONSISTENT, Axiom.PARETO, Axiom.MONOTONICITY),
        cost=costs.pairs_with_recounts,
    ),
    Rule(
        decide=condorcet,
        gives_order=False,
        reads="pairs",
        options=AnswerOptions,
        summary="The candidate that beats every rival head to head wins.",
        weakness="There may be no winner, if the majorities form a cycle or two candidates tie head to head.",
        axioms=(*_IMPARTIAL, *_CONDORCET_CONSISTENT, Axiom.PARETO, Axiom.MONOTONICITY),
        cost=costs.pairs,
    ),
    Rule(
        decide=minimax,
        reads="pairs",
        options=AnswerOptions,
        summary="The candidate whose worst head-to-head defeat has the smallest margin wins.",
        weakness="It can elect a candidate that narrowly loses to every rival.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.MAJORITY, Axiom.CONDORCET_WINNER),
        cost=costs.pairs_with_recounts,
    ),
    Rule(
        decide=schulze,
        reads="pairs",
        options=AnswerOptions,
        summary="A candidate wins if no rival has a stronger chain of head-to-head victories over it than it "
        "has over that rival. A chain is as strong as its smallest margin.",
        weakness="It is hard to explain, and a voter can sometimes get a better result by not voting.",
        axioms=(*_IMPARTIAL, *_CONDORCET_CONSISTENT, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.CLONE_INDEPENDENCE),
        cost=costs.search,
    ),
    Rule(
        decide=ranked_pairs,
        reads="pairs",
        options=BranchOptions,
        summary="Head-to-head victories are accepted from the largest margin down, skipping any that would "
        "form a cycle. The candidate left unbeaten wins.",
        weakness="Equal margins are common with few voters. They cause ties, and can make the count exceed the "
        "work limit.",
        axioms=(*_IMPARTIAL, *_CONDORCET_CONSISTENT, Axiom.PARETO, Axiom.MONOTONICITY),
        cost=costs.search,
    ),
    Rule(
        decide=kemeny,
        search_steps=kemeny_steps,
        reads="pairs",
        options=AnswerOptions,
        summary="The winner heads the order that agrees with the most pairwise preferences. The search for "
        "that order is exact.",
        weakness="The work doubles with each candidate in a cycle, and near-copies of a candidate can change "
        "the result.",
        axioms=(*_IMPARTIAL, *_CONDORCET_CONSISTENT, Axiom.PARETO, Axiom.MONOTONICITY),
        cost=costs.search,
    ),
    Rule(
        decide=maximal_lottery,
        reads="pairs",
        options=AnswerOptions,
        summary="The winner is the likeliest candidate in a lottery that no candidate beats on average.",
        weakness="Its guarantees hold for the lottery, and not for its likeliest candidate. Ranking that "
        "candidate higher can make it less likely.",
        axioms=(*_IMPARTIAL, *_CONDORCET_CONSISTENT, Axiom.PARETO),
        cost=costs.unbounded,
    ),
    Rule(
        decide=sequential,
        gives_order=False,
        reads="pairs",
        options=SequentialOptions,
        summary="The candidates meet in a knock-out, in the order of the agenda. If a round is drawn, both "
        "ways of continuing are counted.",
        weakness="If the majorities form a cycle, whoever sets the agenda picks the winner.",
        axioms=(Axiom.ANONYMITY, Axiom.HOMOGENEITY, *_CONDORCET_CONSISTENT, Axiom.MONOTONICITY),
        cost=costs.pairs_with_recounts,
        prepare=check_agenda,
    ),
    Rule(
        decide=bradley_terry,
        reads="pairs",
        options=AnswerOptions,
        summary="A strength is fitted to each candidate's head-to-head results by maximum likelihood, and the "
        "strongest candidate wins.",
        weakness="It assumes one scale of strength, and can pass over a candidate that beats every rival.",
        axioms=(Axiom.ANONYMITY, Axiom.NEUTRALITY, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.CONDORCET_LOSER),
        cost=costs.unbounded,
    ),
    Rule(
        decide=opinion_pool,
        reads="distribution",
        options=AnswerOptions,
        summary="The candidate with the highest weighted mean probability wins.",
        weakness="An overconfident voter counts for more than a careful one.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.REINFORCEMENT),
    ),
    Rule(
        decide=log_pool,
        reads="distribution",
        options=LogPoolOptions,
        summary="The candidate with the highest weighted geometric mean probability wins. The scores are "
        "rescaled to sum to 1.",
        weakness="A single probability near zero almost rules a candidate out, so the option `floor` matters.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.REINFORCEMENT),
    ),
    Rule(
        decide=score_mean,
        reads="scores",
        options=Options,
        summary="The candidate with the highest weighted mean score wins. Only the voters who scored a "
        "candidate count for that candidate.",
        weakness="One extreme score, or one voter who uses a wider scale, can decide the election.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.REINFORCEMENT),
    ),
    Rule(
        decide=score_median,
        reads="scores",
        options=Options,
        summary="The candidate with the highest weighted median score wins. Only the voters who scored a "
        "candidate count for that candidate.",
        weakness="Coarse scales tie often, and a candidate that few voters scored can win.",
        axioms=(*_IMPARTIAL, Axiom.PARETO, Axiom.MONOTONICITY),
    ),
    Rule(
        decide=estimate_mean,
        gives_order=False,
        reads="estimate",
        options=Options,
        summary="The result is the weighted mean of the voters' numerical estimates.",
        weakness="One wild estimate can move the result by any amount.",
        axioms=(Axiom.ANONYMITY, Axiom.HOMOGENEITY),
        adds="value",
    ),
    Rule(
        decide=estimate_median,
        gives_order=False,
        reads="estimate",
        options=Options,
        summary="The result is the weighted median of the voters' numerical estimates.",
        weakness="It ignores how far the other estimates are from the middle one, and keeps any bias that most "
        "voters share.",
        axioms=(Axiom.ANONYMITY, Axiom.HOMOGENEITY),
        adds="value",
    ),
    Rule(
        decide=dictator,
        reads="ranking",
        options=DictatorOptions,
        summary="One named voter's ballot decides, and the other ballots are only recorded.",
        weakness="The result is only as good as that voter, and there is no result if that voter fails.",
        axioms=(Axiom.NEUTRALITY, Axiom.HOMOGENEITY, Axiom.PARETO, Axiom.MONOTONICITY, Axiom.CLONE_INDEPENDENCE),
    ),
    Rule(
        decide=log_odds,
        reads="choice",
        options=LogOddsOptions,
        summary="Each vote is weighted by the log-odds of its voter's measured accuracy, and the most weight wins.",
        weakness="It assumes that voters err independently, so it overcounts those that err together.",
        axioms=(Axiom.NEUTRALITY, Axiom.HOMOGENEITY),
        cost=costs.logarithms,
        prepare=check_accuracies,
    ),
    Rule(
        decide=premise_wise,
        reads="judgements",
        options=JudgementOptions,
        summary="The majority decides each premise, and the conclusion follows from those decisions.",
        weakness="It can reach a conclusion that every voter rejects.",
        axioms=(Axiom.ANONYMITY, Axiom.HOMOGENEITY),
        cost=costs.unbounded,
        prepare=as_yes_or_no,
    ),
    Rule(
        decide=conclusion_wise,
        reads="judgements",
        options=JudgementOptions,
        summary="Each voter's conclusion follows from its own premises, and the majority of those conclusions wins.",
        weakness="Its conclusion can contradict the majority on the premises.",
        axioms=(Axiom.ANONYMITY, Axiom.HOMOGENEITY),
        cost=costs.unbounded,
        prepare=as_yes_or_no,
    ),
    Rule(
        decide=jury,
        reads="opinion",
        options=JuryOptions,
        summary="Each vote is weighted by a calibration learned from the panel's outcomes. The result "
        "includes the probability that the winner is right.",
        weakness="It needs outcomes, and assumes that new questions resemble those that it learned from.",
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
