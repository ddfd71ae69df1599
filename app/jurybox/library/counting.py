"""Defines `tally`, which counts an election in the caller's own process."""

import secrets
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from jurybox.core.errors import InvalidInput
from jurybox.core.tasks.requests import read_in_vocabulary
from jurybox.core.voting import Contest, Result, count, read_contest
from jurybox.library.jury import Jury, calibration_of

if TYPE_CHECKING:
    from jurybox.library.tasks import TaskSource


def tally(request: Mapping[str, Any], *, jury: Jury | None = None, task: "TaskSource" = None) -> Result:
    """Count an election with no server and no storage.

    Args:
        request: The body of `POST /v1/elections`, in any types that `Client` takes.
        jury: What rule `jury` weighs the votes with. Without one, it pools them equally and says so.
        task: A task, as a dict or the path of a YAML file. It gives its labels or scale to a request that has neither,
            and votes may use its aliases.

    Raises:
        InvalidInput: For anything that the server would answer with a 422. Its `faults` say where and why.
    """
    calibration, contest = calibration_of(jury), _read(request, task)
    seed = draw_seed() if contest.needs_seed else None
    result = count(contest, seed=seed, calibration=calibration)
    if jury and contest.request.rule != "jury":
        result["conventions"].append("The jury was not used: only rule 'jury' reads one.")
    elif (version := (contest.request.options or {}).get("calibration")) is not None:
        if jury:
            result["conventions"].append(f"The jury that was passed stood in for calibration {version}.")
        else:
            advice = (
                f"Only a server has calibration {version}: load its jury.json with Jury.load, and pass it as jury=."
            )
            result["note"] = f"{result['note']} {advice}"
    return result


def draw_seed() -> int:
    """Draw a random seed that is small enough to come back unchanged from any language's JSON parser."""
    return secrets.randbits(53)


def _read(request: Mapping[str, Any], task: "TaskSource") -> Contest:
    """Validate a request. One with a panel or a task is put into that vocabulary, as on a server.

    Copying 100,000 ballots would take as long as counting them, so other types are converted only once refused.
    """
    loaded = None
    if task is not None:
        from jurybox.library.tasks import load_task

        loaded = load_task(task)

    def read(data: Any) -> Contest:
        has_vocabulary = loaded or (isinstance(data, dict) and data.get("panel"))
        return read_in_vocabulary(data, lambda: loaded, read_contest)[1] if has_vocabulary else read_contest(data)

    try:
        return read(request)
    except InvalidInput as refusal:
        from jurybox.client.encoding import as_plain

        try:
            plain = as_plain(request)
        except (TypeError, RecursionError):
            raise refusal from None
    return read(plain)
