"""A panel on a server whose outcomes are hidden, and revealed as a person answers samples."""

import json
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from uuid import uuid4

import jurybox
from bench.run import Row


class HiddenOutcomes:
    """Imports rows to a new panel without their outcomes, which it then gives only where it is asked to."""

    def __init__(self, client: jurybox.Client, rows: list[Row]) -> None:
        self._client, self._panel, self._rows = client, uuid4().hex, rows
        client.import_history(self._panel, [row | {"id": str(at), "gold": None} for at, row in enumerate(rows)])

    def answer_sample(self, purpose: Literal["measure", "teach"], size: int, seed: int) -> None:
        """Have the server draw a sample, and record the outcome of each of its items."""
        sample = self._client.create_sample(self._panel, purpose=purpose, size=size, seed=seed)
        outcomes = [
            {"election": each["election"], "gold": self._rows[int(each["item"])]["gold"], "sample": sample["id"]}
            for each in sample["items"]
        ]
        self._client.import_outcomes(self._panel, outcomes)

    def answer_selected(self, positions: Iterable[int]) -> None:
        """Record the outcomes of the rows at these positions, as chosen because of their votes."""
        outcomes = [{"item": str(at), "gold": self._rows[at]["gold"]} for at in positions]
        self._client.import_outcomes(self._panel, outcomes, selected=True)

    def fit(self) -> jurybox.Jury:
        """Fit a calibration on the outcomes that have been recorded, and download it."""
        version = self._client.create_calibration(self._panel)["version"]
        with TemporaryDirectory() as folder:
            file = Path(folder, "jury.json")
            file.write_text(json.dumps(self._client.get_jury(self._panel, version)))
            return jurybox.Jury.load(file)
