"""Keeps a small file that lets an unfinished run resume without paying twice for the replies that were no votes."""

import json
import uuid
from contextlib import suppress
from pathlib import Path


class Journal:
    """The id of a run, and its calls that were paid for but gave no vote. It holds no prompt and no reply.

    The cache keeps only votes, so that a later request may do better. A run that was stopped must not ask again, so it
    keeps its failures here until it is finished.
    """

    def __init__(self, data_dir: Path, run_digest: str) -> None:
        self._path = data_dir / "judging" / f"{run_digest}.jsonl"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._earlier: dict[str, str] = {}
        with suppress(FileNotFoundError), self._path.open(encoding="ascii") as file:
            for line in file:
                with suppress(ValueError):  # The run was killed as it wrote this line.
                    self._earlier |= json.loads(line)
        self.run_id = self._earlier.get("run") or uuid.uuid4().hex
        """An id that stays the same until the run is finished."""
        self.note("run", self.run_id)

    def earlier_failure(self, call_digest: str) -> str | None:
        """Return why this call failed before the run was stopped, or None."""
        return self._earlier.get(call_digest)

    def note(self, key: str, value: str) -> None:
        """Append an entry, such as a call's digest and why it failed. It is written before this returns."""
        with self._path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps({key: value}))

    def discard(self) -> None:
        """Delete the journal of a finished run, so that the next run asks its failed calls again."""
        self._path.unlink(missing_ok=True)
