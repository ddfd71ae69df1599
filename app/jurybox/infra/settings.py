"""Settings, read from `JURYBOX_*` environment variables."""

from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from platformdirs import user_data_path
from pydantic import Field, NonNegativeInt, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from jurybox.core.formats.strict_json import DEFAULT_DEPTH
from jurybox.core.voting.limits import DEFAULT_LIMITS, Limits
from jurybox.infra.errors import Misconfigured

MIB = 1024 * 1024


class EnvironmentSettings(BaseSettings):
    """The base of every group of settings. Each feature declares its own."""

    model_config = SettingsConfigDict(env_prefix="JURYBOX_", env_ignore_empty=True, frozen=True)

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        """Read the environment. An error names the variable but not its value, which may be a secret."""
        try:
            return cls(**overrides)
        except ValidationError as error:
            faults = (f"JURYBOX_{str(fault['loc'][0]).upper()}: {fault['msg']}." for fault in error.errors())
            raise Misconfigured(" ".join(faults)) from None


class Settings(EnvironmentSettings):
    """The settings of the server and its storage. `docs/operations.md` explains each one."""

    database_url: SecretStr | None = None
    require_database_url: bool = False
    database_connections: PositiveInt = 10
    data_dir: Path = Field(default_factory=lambda: user_data_path("jurybox", appauthor=False))
    redis_url: SecretStr | None = None

    api_keys: SecretStr | None = None
    allowed_hosts: str = ""
    open_metrics: bool = False
    rate_limit_per_minute: NonNegativeInt = 0
    idempotency_days: int = Field(default=7, ge=7, le=36_500)

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    compute_processes: PositiveInt = 2
    max_compute_queue: PositiveInt = 32
    max_requests_in_flight: PositiveInt = 2_000
    max_bytes_in_flight: PositiveInt = 512 * MIB

    max_body_bytes: PositiveInt = 32 * MIB
    max_history_bytes: PositiveInt = 128 * MIB
    max_json_depth: int = Field(default=DEFAULT_DEPTH, ge=8, le=200)
    max_batch: PositiveInt = 1_000
    max_ballots: PositiveInt = DEFAULT_LIMITS.ballots
    max_candidates: PositiveInt = DEFAULT_LIMITS.candidates
    max_cells: PositiveInt = DEFAULT_LIMITS.cells
    max_name_length: PositiveInt = DEFAULT_LIMITS.name_length
    max_text_length: PositiveInt = DEFAULT_LIMITS.text_length
    max_metadata_bytes: PositiveInt = DEFAULT_LIMITS.metadata_bytes
    max_work: PositiveInt = DEFAULT_LIMITS.work

    @cached_property
    def limits(self) -> Limits:
        """The limits on one election's size and work, in the form that the core takes."""
        return Limits(
            ballots=self.max_ballots,
            candidates=self.max_candidates,
            cells=self.max_cells,
            name_length=self.max_name_length,
            text_length=self.max_text_length,
            metadata_bytes=self.max_metadata_bytes,
            work=self.max_work,
        )
