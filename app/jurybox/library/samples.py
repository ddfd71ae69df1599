"""Applies a sample that `Panel.sample` drew to a record in which its items have since been labelled."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from jurybox.core.errors import InvalidInput
from jurybox.core.jury.samples import SampleDesign
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.voting import Item


def with_answered(record: PanelRecord, items: Sequence[Item], sample: Mapping[str, Any]) -> PanelRecord:
    """Return the record with the outcomes that the sample's items have gained counted as answers to the sample.

    `items` is each row's item. InvalidInput is raised where the rows are not those that the sample was drawn from.
    """
    columns, drawn, stored = record.elections, sample["items"], dict(sample["design"])
    rows = stored.pop("rows")
    if rows > len(items) or any(
        (items[at := each["row"]].item, items[at].system) != (each["item"], each["system"]) for each in drawn
    ):
        raise InvalidInput.at(
            ["sample"], "The sample was drawn from other rows, or from the same rows in another order."
        )
    labelled = set(columns.key[record.has_outcome].tolist())
    answered = [each["row"] for each in drawn if each["row"] in labelled and not each["labelled"]]
    if sample["purpose"] == "teach":
        taught = columns._replace(selected=columns.selected | np.isin(columns.key, answered))
        return replace(record, elections=taught).with_draws(record.draws)
    order, design = [each["row"] for each in drawn], SampleDesign(**stored)
    reached = order[: order.index(answered[-1]) + 1] if answered else []
    apart = columns.key[np.isin(columns.key, reached) & np.isin(columns.first_key, design.apart)].tolist()
    return record.with_draws([*record.draws, design.as_draw(reached, answered, rows - 1, apart)])
