"""The checks that `jurybox doctor` runs. A fault in one part of the set-up does not hide faults in the others."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, suppress
from difflib import get_close_matches
from typing import Literal, NamedTuple, get_args

from redis import AuthenticationError, OutOfMemoryError, ReadOnlyError, RedisError, ResponseError
from redis.asyncio import Redis
from sqlalchemy import Connection

from jurybox import __version__
from jurybox.core.errors import near_miss
from jurybox.core.voting.names import counted
from jurybox.features.ensembles.budgets.settings import load_budgets
from jurybox.features.ensembles.checkup import check_ensembles
from jurybox.features.ensembles.config import load_ensembles
from jurybox.features.ensembles.settings import EnsembleSettings
from jurybox.features.panels.store import names as panel_names
from jurybox.features.registry import build_runtime
from jurybox.infra import tracing
from jurybox.infra.auth import Key, Keyring, Scope, check_default_panels
from jurybox.infra.errors import Misconfigured
from jurybox.infra.reach import Reach
from jurybox.infra.retention import RUN_EVERY, RetentionSettings
from jurybox.infra.settings import EnvironmentSettings, Settings
from jurybox.infra.storage import schema
from jurybox.infra.storage.database import Database, DatabaseUnavailable, Postgres, open_database
from jurybox.infra.storage.redis import open_redis
from jurybox.infra.storage.text_erasure import count_in_old_format, describe_old_format, holds_text_before

Level = Literal["ok", "warning", "fault"]

_PREFIX = "JURYBOX_"
_READ_ELSEWHERE = ("JURYBOX_URL", "JURYBOX_API_KEY", "JURYBOX_TEST_")
_WRITE_BRIEFLY = "return redis.call('SET', KEYS[1], '', 'PX', 1)"
"""A test write that expires at once. It is a script because the rate limits and the queue need scripts too."""
_OVERDUE_TEXT = (
    "Some text is overdue for erasure. Check that `serve` or `worker` is running with JURYBOX_TEXT_RETENTION_DAYS set. "
    "An unfinished poll or benchmark also keeps its text until it ends."
)
_REMEDIES = {
    "password authentication failed": "Check the user and password. In the URL, write @ : / % as %40 %3A %2F %25.",
    "root certificate file": "Give the provider's certificate authority as sslrootcert=FILE, or sslrootcert=system.",
    "does not exist": "Create it, or correct its name in JURYBOX_DATABASE_URL.",
    "Connection refused": "Check that PostgreSQL is running there. In Docker, localhost is not your computer.",
    "Name or service not known": "Check the host's name. A name such as `db` works only inside its own network.",
    "Network is unreachable": "If the host has only an IPv6 address, use the provider's pooler, which has IPv4.",
    "does not support SSL": "The server has no TLS. Turn it on, or leave sslmode out.",
    "certificate verify failed": "Give the provider's certificate authority as sslrootcert=FILE.",
    "pg_hba.conf": "Allow this machine in pg_hba.conf or the provider's allow-list. You may also need sslmode=require.",
    "timeout expired": "Check the host, the port and any firewall or allow-list.",
    "parameter": "Remove it from JURYBOX_DATABASE_URL.",
    "not a database": "Point JURYBOX_DATABASE_URL or JURYBOX_DATA_DIR elsewhere.",
}
_POSTGRES_FAULTS: dict[str, tuple[Level, str]] = {
    "NOT pg_is_in_recovery() AND current_setting('transaction_read_only') = 'off'": (
        "fault",
        "It is read-only. Give the address of the primary.",
    ),
    "getdatabaseencoding() IN ('UTF8', 'SQL_ASCII')": ("fault", "It is not in UTF-8. Create one with ENCODING 'UTF8'."),
    "has_schema_privilege(current_schema(), 'CREATE')": (
        "warning",
        "This user may not create tables, so it cannot migrate. GRANT CREATE ON SCHEMA public to it.",
    ),
    "current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off'": (
        "warning",
        "fsync or synchronous_commit is off, so a crash can lose acknowledged elections. Turn both on.",
    ),
}
"""Each SQL condition that must hold, with the level and the message to report where it does not."""


class CheckResult(NamedTuple):
    """One line of the doctor's output: what a check found, and how serious that is."""

    level: Level
    text: str


async def check_all(*, call: bool) -> AsyncIterator[tuple[str, CheckResult]]:
    """Run every check, and yield each result with the name of the part checked. `call` also calls each model."""
    for part, check in (
        ("settings", _check_settings),
        ("database", _check_database),
        ("redis", _check_redis),
        ("keys", _check_keys),
        ("keys", _check_budgets),
        ("tracing", _check_tracing),
        ("retention", _check_retention),
    ):
        try:
            async for finding in check():
                yield part, finding
        except Misconfigured as fault:
            yield part, CheckResult("fault", str(fault))
    async for ok, text in check_ensembles(call=call):
        for line in text.splitlines():  # A file may have several faults.
            yield "ensembles", CheckResult("ok" if ok else "fault", line)


async def _check_settings() -> AsyncIterator[CheckResult]:
    """Check that every setting is valid, and warn of `JURYBOX_` variables that are not settings."""
    groups, faults = EnvironmentSettings.__subclasses__(), []
    for group in groups:
        try:
            group.load()
        except Misconfigured as fault:
            faults.append(CheckResult("fault", str(fault)))
    for finding in faults or [CheckResult("ok", "Every value is valid.")]:
        yield finding
    known = [name.upper() for group in groups for name in group.model_fields]
    for variable in sorted(os.environ):
        name = variable.removeprefix(_PREFIX)
        if name != variable and name not in known and not variable.startswith(_READ_ELSEWHERE):
            hint = "".join(f" Did you mean {_PREFIX}{near}?" for near in get_close_matches(name, known, 1))
            yield CheckResult("warning", f"{variable} is not a jurybox setting, so it has no effect.{hint}")


async def _check_database() -> AsyncIterator[CheckResult]:
    """Check the configured database. If it cannot be used, give the cause and a remedy where one is known."""
    database = open_database(_load_only("database_url", "require_database_url", "data_dir"))
    try:
        async for finding in _check_open_database(database):
            yield finding
    except DatabaseUnavailable as failure:
        remedy = next((remedy for sign, remedy in _REMEDIES.items() if sign in failure.cause), "")
        yield CheckResult("fault", f"Cannot use {database.address}: {failure.cause.rstrip('.')}. {remedy}".rstrip())
    finally:
        await database.close()


async def _check_open_database(database: Database) -> AsyncIterator[CheckResult]:
    """Check that an open database answers and can be written, and say whether its schema is up to date."""
    if file := database.file:
        for path in (file, next(folder for folder in file.absolute().parents if folder.exists())):
            if path.exists() and not (os.access(path, os.W_OK) and path.is_dir() != (path == file)):
                raise Misconfigured(
                    f"Cannot write {file}, because of {path}. Make that writable, or set JURYBOX_DATA_DIR."
                )
        if not file.exists():
            yield CheckResult("ok", f"There is none yet. `jurybox serve` will create {file}.")
            return
    is_current = await database.read(schema.is_current)
    yield CheckResult(
        "ok", f"{database.address} {'is up to date' if is_current else 'answers; `serve` will migrate it'}."
    )
    if isinstance(database, Postgres):
        if database.connector.is_pooled:
            yield CheckResult("ok", "It is behind a connection pooler, so jurybox keeps no state in a session.")
        for finding in await database.read(_postgres_faults):
            yield finding


def _postgres_faults(connection: Connection) -> list[CheckResult]:
    """Ask PostgreSQL about each condition in `_POSTGRES_FAULTS`, and report those that do not hold."""
    holding = connection.exec_driver_sql(f"SELECT {', '.join(_POSTGRES_FAULTS)}").one()
    return [CheckResult(*fault) for holds, fault in zip(holding, _POSTGRES_FAULTS.values(), strict=True) if not holds]


async def _check_redis() -> AsyncIterator[CheckResult]:
    """Check that Redis, if it is configured, answers, runs scripts, takes writes and evicts the right keys."""
    redis = open_redis(_load_only("redis_url"))
    if redis is None:
        yield CheckResult("ok", "JURYBOX_REDIS_URL is not set, so the database holds the cache of models' replies.")
        return
    try:
        await redis.eval(_WRITE_BRIEFLY, 1, "jurybox:doctor")
        yield CheckResult("ok", "It answers, runs scripts and takes writes.")
        if policy := await _harmful_eviction(redis):
            yield CheckResult("warning", f"{policy} can evict the rate limits before the cache. Use volatile-lru.")
    except AuthenticationError:
        yield CheckResult("fault", "It refused the user or the password in JURYBOX_REDIS_URL.")
    except OutOfMemoryError:
        yield CheckResult(
            "fault", "It is full, and evicts nothing. Raise maxmemory, or set maxmemory-policy volatile-lru."
        )
    except ReadOnlyError:
        yield CheckResult("fault", "It is a read-only replica. Give the address of the primary.")
    except ResponseError as refusal:
        yield CheckResult(
            "fault", f"It refused: {refusal} Check the database's number, and that this user may use EVAL."
        )
    except RedisError as failure:
        cause = str(failure).rstrip(".")
        yield CheckResult("fault", f"{cause}. Check JURYBOX_REDIS_URL: rediss:// is with TLS, redis:// without.")
    finally:
        await redis.aclose()


async def _harmful_eviction(redis: Redis) -> str | None:
    """Return Redis's eviction policy if it could evict rate limits before cached replies, and otherwise None."""
    try:
        memory = await redis.info("memory")
    except ResponseError:  # Some providers do not allow INFO.
        return None
    policy: str = memory.get("maxmemory_policy", "")
    return policy if memory.get("maxmemory") and policy.endswith(("-ttl", "-random")) else None


async def _check_keys() -> AsyncIterator[CheckResult]:
    """List the API keys with their scopes and reach, and warn of any needed scope that no key has."""
    keys = Keyring(_load_only("api_keys")).keys
    if not keys:
        yield CheckResult("ok", "JURYBOX_API_KEYS is not set, so only this machine can reach `serve`.")
        return
    for key in keys:
        scopes = ", ".join(scope for scope in get_args(Scope) if scope in key.scopes)
        yield CheckResult("ok", f"{key.name} may {scopes}. {key.reach.describe()}")
    for scope in get_args(Scope):
        is_needed = os.environ.get("JURYBOX_ENSEMBLES") if scope == "spend" else scope != "annotate"
        if is_needed and not any(scope in key.scopes for key in keys):
            yield CheckResult(
                "warning", f"No key has the scope {scope}, so its routes answer 403. Add +{scope} to a key."
            )
    if limited := [key for key in keys if key.reach.is_limited]:
        async for finding in _check_reaches(limited):
            yield finding


async def _check_reaches(keys: list[Key]) -> AsyncIterator[CheckResult]:
    """Say where each limited key's calls are stored, and warn of a name that matches no ensemble and no panel."""
    if _load_only("open_metrics").open_metrics:
        yield CheckResult("warning", "JURYBOX_OPEN_METRICS shows every team's panels to anyone who asks for /metrics.")
    try:
        path = EnsembleSettings.load().ensembles
        ensembles = list(load_ensembles(path.expanduser())) if path else []
    except Misconfigured:
        return  # The check of the ensembles reports it.
    check_default_panels(keys, ensembles)
    panels = await _stored_panels()
    for reach in dict.fromkeys(key.reach for key in keys):
        if defaults := [reach.default_panel(ensemble) for ensemble in ensembles if reach.matches(ensemble)]:
            text = f"When {reach.key_name} calls an ensemble and names no panel, the call is stored in"
            yield CheckResult("ok", f"{text} {' or '.join(defaults)}.")
        for pattern in reach.patterns or ():
            if panels is not None and not any(map(Reach((pattern,)).matches, known := [*ensembles, *panels])):
                text = f"{reach.key_name} reaches {pattern}, which matches no ensemble, and no panel so far."
                yield CheckResult("warning", text + near_miss(pattern, known))


async def _stored_panels() -> list[str] | None:
    """Return the names of the database's panels, or None if the database cannot tell."""
    try:
        database = open_database(_load_only("database_url", "require_database_url", "data_dir"))
        async with AsyncExitStack() as stack:
            stack.push_async_callback(database.close)
            await schema.require_current(database)
            return await database.read(panel_names)
    except (Misconfigured, DatabaseUnavailable):
        return None  # The check of the database says why.


async def _check_budgets() -> AsyncIterator[CheckResult]:
    """List the monthly budget of each API key that has one."""
    for name, budget in load_budgets(_load_only("api_keys")).items():
        yield CheckResult("ok", f"{name} may spend {budget:.15g} on models each month.")


async def _check_tracing() -> AsyncIterator[CheckResult]:
    """Check that the tracer can be made, if the `OTEL_` variables ask for one. Nothing is sent to the collector."""
    if tracer := tracing.open_tracer(__version__):
        tracer.close()
        yield CheckResult("ok", f"Spans will be exported by {', '.join(tracing.exporter_names())}.")


async def _check_retention() -> AsyncIterator[CheckResult]:
    """Say how long text is kept, and warn of any in the database that is older than that."""
    settings = RetentionSettings.load()
    if (cutoff := settings.cutoff()) is None:
        yield CheckResult("ok", "JURYBOX_TEXT_RETENTION_DAYS is not set, so text is kept until it is redacted.")
        return
    days = counted(settings.text_retention_days or 0, "day")
    yield CheckResult("ok", f"Text is erased after {days}, by a worker or, where there is none, by `serve`.")
    with suppress(Misconfigured, DatabaseUnavailable):  # The checks of the settings and the database report these.
        async with build_runtime(Settings.load()) as runtime:
            await schema.require_current(runtime.database)
            if await runtime.database.read(holds_text_before, cutoff - 2 * RUN_EVERY):
                yield CheckResult("warning", _OVERDUE_TEXT)
            if records := await count_in_old_format(runtime.log, cutoff):
                yield CheckResult("warning", describe_old_format(records))


def _load_only(*names: str) -> Settings:
    """Load just these settings from the environment, so that a fault in another setting does not fail this check."""
    others = {name: field for name, field in Settings.model_fields.items() if name not in names}
    return Settings.load(**{name: field.get_default(call_default_factory=True) for name, field in others.items()})
