"""Writes a panel's task as the YAML that a person edits on its page."""

from collections.abc import Sequence

import yaml

from jurybox.core.tasks import Task
from jurybox.server.pages.text import visible

_LINE_WIDTH = 100


def task_as_yaml(task: Task) -> str:
    """Return the task as YAML that `read_task` reads back to the same task, even after a page has shown it."""
    return yaml.dump(task.as_data(), Dumper=_TaskDumper, sort_keys=False, allow_unicode=True, width=_LINE_WIDTH)


class _TaskDumper(yaml.SafeDumper):
    """Writes lists on one line, and text of several lines as a block."""

    def represent_words(self, words: Sequence[object]) -> yaml.Node:
        """Write a list on one line, in square brackets."""
        return self.represent_sequence("tag:yaml.org,2002:seq", words, flow_style=True)

    def represent_text(self, text: str) -> yaml.Node:
        """Write text of several lines as a block, and text with an invisible character in double quotes."""
        # A page spells out an invisible character as \u200b, which YAML reads back only between double quotes.
        style = '"' if visible(text) != text else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_TaskDumper.add_representer(tuple, _TaskDumper.represent_words)
_TaskDumper.add_representer(list, _TaskDumper.represent_words)
_TaskDumper.add_representer(str, _TaskDumper.represent_text)
