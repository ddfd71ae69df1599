"""Reads the logs of Inspect AI, promptfoo and lm-evaluation-harness.

`read_log` and `read_archive` turn each tool's files into the runs of `runs.py`. `rows_of` then joins the runs and makes
recorded rows of them, with either their scorers (`by_scores.py`) or their models (`by_models.py`) as the judges.
"""

import json

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.lines import decode, first_line
from jurybox.core.formats.recorded.logs import inspect_ai, lm_eval, promptfoo
from jurybox.core.formats.recorded.logs.archive import Archive, UnpackingAllowance, is_archive
from jurybox.core.formats.recorded.logs.parsing import parse_json
from jurybox.core.formats.recorded.logs.rows import rows_of
from jurybox.core.formats.recorded.logs.runs import EvaluationLog

__all__ = ["EvaluationLog", "UnpackingAllowance", "is_archive", "read_archive", "read_log", "rows_of"]

_LOG_ENDINGS = (".eval", ".json", ".jsonl")


def read_log(name: str, text: str) -> EvaluationLog | None:
    """Read a text as the log of whichever tool its keys show, or return None if it is no log."""
    opening = first_line(text)
    if not opening.startswith("{"):
        return None
    try:
        document = json.loads(text if opening == "{" else opening)
    except (ValueError, RecursionError):
        if not any(key in text[:200] for key in ('"evalId"', '"eval"')):
            return None
        document = parse_json(text)
    if "votes" in document:
        return None
    if document.keys() >= {"doc_id", "filtered_resps"}:
        return lm_eval.read_samples(name, text)
    if document.keys() >= {"status", "eval", "version"}:
        return inspect_ai.read_json(name, document)
    if document.keys() >= {"results", "configs"}:
        return lm_eval.read_results(name, document)
    if document.keys() >= {"testIdx", "promptIdx", "provider"}:
        return promptfoo.read_result_lines(name, text)
    if isinstance(document.get("results"), dict) and "results" in document["results"]:
        return promptfoo.read_results(name, document)
    return None


def read_archive(name: str, data: bytes, allowance: UnpackingAllowance) -> list[EvaluationLog]:
    """Read one `.eval` log, or a zip file of several logs."""
    allowance.allow_values_for(data)
    archive = Archive(data, allowance)
    if inspect_ai.is_log(archive):
        return [inspect_ai.read_archive(name, archive)]
    members = [member for member in archive.names if member.endswith(_LOG_ENDINGS) and "__MACOSX" not in member]
    logs = [log for member, contents in archive.read(members) if (log := _read_member(member, contents, allowance))]
    if not logs:
        raise InvalidInput.at(
            ("line", 1), "The file is a workbook, or a zip archive that holds no evaluation logs. Save it as CSV."
        )
    return logs


def _read_member(name: str, data: bytes, allowance: UnpackingAllowance) -> EvaluationLog | None:
    """Read one member of a zip file as a log. Return None for a JSON file that is no log."""
    try:
        if is_archive(data):
            return inspect_ai.read_archive(name, Archive(data, allowance))
        log = read_log(name, decode(data))
        if log is None and name.endswith(".jsonl"):
            raise InvalidInput.at((), "An archive may hold only logs. Send recorded votes by themselves.")
        return log
    except InvalidInput as error:
        raise error.under(name) from None
