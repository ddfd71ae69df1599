"""The properties that a rule can claim. The tests hold each rule to those in its row."""

from enum import StrEnum


class Axiom(StrEnum):
    """A property of a rule, stated for ballots that order every candidate."""

    ANONYMITY = "anonymity"
    NEUTRALITY = "neutrality"
    HOMOGENEITY = "homogeneity"
    PARETO = "pareto"
    MONOTONICITY = "monotonicity"
    REINFORCEMENT = "reinforcement"
    MAJORITY = "majority"
    CONDORCET_WINNER = "condorcet_winner"
    CONDORCET_LOSER = "condorcet_loser"
    SMITH = "smith"
    CLONE_INDEPENDENCE = "clone_independence"


MEANINGS = {
    Axiom.ANONYMITY: "It does not matter which voter cast which ballot.",
    Axiom.NEUTRALITY: "If two candidates swap places on every ballot, they swap places in the result.",
    Axiom.HOMOGENEITY: "Multiplying every weight by the same number does not change the winners.",
    Axiom.PARETO: "A candidate does not win if every voter prefers one particular rival.",
    Axiom.MONOTONICITY: "A winner that a voter moves up still wins.",
    Axiom.REINFORCEMENT: "If two groups of voters have winners in common, those are the winners of both together.",
    Axiom.MAJORITY: "A candidate that more than half the weight puts first wins alone.",
    Axiom.CONDORCET_WINNER: "A candidate that beats every rival head to head wins alone.",
    Axiom.CONDORCET_LOSER: "A candidate that loses to every rival head to head does not win.",
    Axiom.SMITH: "The winners come from the smallest set whose members all beat everyone outside it.",
    Axiom.CLONE_INDEPENDENCE: "Adding a near-copy of one candidate does not change whether any other wins.",
}
