"""Defines a panel's task, which says what it decides and how the words of votes and outcomes become its labels."""

from jurybox.core.tasks.task import Criterion, Task, read_task

__all__ = ["Criterion", "Task", "read_task"]
