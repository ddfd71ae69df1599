"""Settings of reviews."""

from pydantic import PositiveInt

from jurybox.core.evidence.report import ReportLimits
from jurybox.infra.settings import EnvironmentSettings

_DEFAULTS = ReportLimits()


class ReviewSettings(EnvironmentSettings):
    max_claims: PositiveInt = _DEFAULTS.claims
    max_sources: PositiveInt = _DEFAULTS.sources

    @property
    def limits(self) -> ReportLimits:
        return ReportLimits(self.max_claims, self.max_sources)
