"""Logs of Inspect AI, promptfoo and lm-evaluation-harness, as recorded votes."""

import json

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.lines import decode, first_line
from jurybox.core.formats.recorded.logs import inspect_ai, lm_eval, promptfoo
from jurybox.core.formats.recorded.logs.archive import Archive, UnpackingAllowance, is_archive
from jurybox.core.formats.recorded.logs.attempts import Log, parse
from jurybox.core.formats.recorded.logs.votes import rows_of

__all__ = ["Log", "UnpackingAllowance", "is_archive", "read_archive", "read_log", "rows_of"]

_LOG_ENDINGS = (".eval", ".json", ".jsonl")


def read_log(name: str, text: str) -> Log | None:
    """None for a text that is no log."""
    opening = first_line(text)
    if not opening.startswith("{"):
        return None
    try:
        document = json.loads(text if opening == "{" else opening)
    except (ValueError, RecursionError):
        if not any(key in text[:200] for key in ('"evalId"', '"eval"')):
            return None
        document = parse(text)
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


def read_archive(name: str, data: bytes, allowance: UnpackingAllowance) -> list[Log]:
    """One `.eval` log, or a zip file of several logs."""
    archive = Archive(data, allowance)
    if inspect_ai.is_log(archive):
        return [inspect_ai.read_archive(name, archive)]
    members = [member for member in archive.names if member.endswith(_LOG_ENDINGS) and "__MACOSX" not in member]
    logs = [log for member, contents in archive.read(members) if (log := _read_member(member, contents, allowance))]
    if not logs:
        raise InvalidInput.at(("line", 1), "The file is a workbook, or a zip archive of no logs. Save it as CSV.")
    return logs


def _read_member(name: str, data: bytes, allowance: UnpackingAllowance) -> Log | None:
    try:
        if is_archive(data):
            return inspect_ai.read_archive(name, Archive(data, allowance))
        log = read_log(name, decode(data))
        if log is None and name.endswith(".jsonl"):
            raise InvalidInput.at((), "An archive may hold only logs. Send recorded votes by themselves.")
        return log
    except InvalidInput as error:
        raise error.under(name) from None
