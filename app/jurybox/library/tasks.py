"""Loads the task that a Python caller or a command names."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.lines import decode
from jurybox.core.tasks import Task, read_task

TaskSource = Task | Mapping[str, Any] | str | PathLike[str] | None
"""What `task=` takes: the path of a YAML or JSON file, or the task as a dict."""


def load_task(source: TaskSource) -> Task | None:
    """Return the task in a file or a dict. A fault in it is located under the file's name, or under `task`."""
    is_path = isinstance(source, str | PathLike)
    try:
        if isinstance(source, str | PathLike):
            return read_task(decode(Path(source).read_bytes()))
        return None if source is None else read_task(source)
    except InvalidInput as error:
        raise error.under(str(source) if is_path else "task") from None
