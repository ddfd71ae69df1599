"""Defines the settings that limit the size of a review's report."""

from pydantic import PositiveInt

from jurybox.core.evidence.report import ReportLimits
from jurybox.infra.settings import EnvironmentSettings

_DEFAULTS = ReportLimits()


class ReviewSettings(EnvironmentSettings):
    """The server's limits on a review's report, read from the environment."""

    max_claims: PositiveInt = _DEFAULTS.claims
    max_sources: PositiveInt = _DEFAULTS.sources

    @property
    def limits(self) -> ReportLimits:
        """Return the configured limits on a report's claims and sources."""
        return ReportLimits(self.max_claims, self.max_sources)
