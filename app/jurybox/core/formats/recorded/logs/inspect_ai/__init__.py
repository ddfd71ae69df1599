"""Reads Inspect AI's logs: one JSON document, or a `.eval` archive with a member for each sample."""

from jurybox.core.formats.recorded.logs.inspect_ai.reading import is_log, read_archive, read_json

__all__ = ["is_log", "read_archive", "read_json"]
