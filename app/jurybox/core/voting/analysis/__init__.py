"""Diagnosis: did the voters choose the winner, or did the rule?"""

from jurybox.core.voting.analysis.diagnosis import analyse, analyse_contest
from jurybox.core.voting.analysis.schemas import Analysis, AnalysisRequest

__all__ = ["Analysis", "AnalysisRequest", "analyse", "analyse_contest"]
