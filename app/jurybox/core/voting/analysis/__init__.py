"""The analysis of an election, which asks whether the voters chose the winner or the rule did."""

from jurybox.core.voting.analysis.diagnosis import analyse, analyse_contest
from jurybox.core.voting.analysis.schemas import Analysis, AnalysisRequest

__all__ = ["Analysis", "AnalysisRequest", "analyse", "analyse_contest"]
