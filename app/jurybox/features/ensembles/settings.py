"""The settings of ensembles."""

from pathlib import Path

from pydantic import Field, PositiveInt

from jurybox.infra.settings import EnvironmentSettings

_DAY = 24 * 3600


class EnsembleSettings(EnvironmentSettings):
    """The environment's settings for ensembles: their file, the cache's lifetime, and the limits on one request."""

    ensembles: Path | None = None
    cache_ttl_seconds: float = Field(default=7 * _DAY, ge=0, le=3650 * _DAY)
    max_model_calls: PositiveInt = 1_000
    max_prompt_length: PositiveInt = 200_000
