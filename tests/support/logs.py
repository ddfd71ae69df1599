"""Making evaluation logs for tests, and reading them."""

import io
import json
import zipfile

from jurybox import Panel
from jurybox.core.formats.recorded import File, ReadOptions, read_files
from jurybox.core.record.cases import read_case


def read(*files, notes=None, allowance=None, **options):
    """Return the rows of files or paths, having checked that each is a valid election."""
    named = [file if isinstance(file, File) else File(str(file), file.read_bytes()) for file in files]
    rows = list(read_files(named, ReadOptions.of(**options), notes, allowance))
    for row in rows:
        read_case(row)
    return rows


def inspect_log(*scores, model="m", run=None, spec=None, log=None, **sample):
    """Return an Inspect AI log with a sample for each mapping of scorers to values.

    `spec`, `log` and `sample` give more fields for its `eval`, for the whole log and for every sample.
    """
    samples = [
        {
            "id": at,
            "input": "Why?",
            "target": "7",
            "scores": {name: {"value": value, "answer": "7"} for name, value in each.items()},
        }
        | sample
        for at, each in enumerate(scores)
    ]
    spec = {"task": "t", "model": model, "task_id": run or model} | (spec or {})
    log = {"version": 2, "status": "success", "eval": spec, "samples": samples} | (log or {})
    return File(f"{model}.json", json.dumps(log, indent=1).encode())


def zipped(*files):
    """Return a zip file of pairs of a name and its contents."""
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files:
            archive.writestr(name, contents)
    return File("logs.zip", data.getvalue())


def judged(*paths, **options):
    """Return the pass rate or mean that a report gives each system on each criterion, by (system, criterion)."""
    panel, rows = Panel.read(*paths, **options), read(*paths, **options)
    figures = {}
    for criterion, is_graded in {row.item.criterion: bool(row.scale) for row in rows}.items():
        estimate = panel.estimate(label=None if is_graded else "pass", criterion=criterion)
        figures |= {(each["system"], criterion): each["judged"] for each in estimate["systems"]}
    return figures
