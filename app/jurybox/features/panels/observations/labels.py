"""Finds the few labels that a panel's judges share, against which a file or a sheet is checked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, select

from jurybox.core.record.observation import Observation, decode_observation
from jurybox.core.record.stray_words import Source, shared_labels
from jurybox.core.voting.names import fold
from jurybox.features.panels.observations.store import COUNTED, observations

ELECTIONS_READ = 500
"""How many of the panel's latest elections show which labels the judges share."""


def judges_labels(connection: Connection, panel: str, also: Mapping[int, Observation]) -> dict[str, list[str]]:
    """Return the judges' labels by folded criterion, from the panel's latest elections and those in `also`."""
    row = observations.c
    latest = select(row.sequence, row.packed).where(row.panel == panel, row.state == COUNTED)
    recent = connection.execute(latest.order_by(row.sequence.desc()).limit(ELECTIONS_READ))
    return _labels_by_criterion({**also, **{at: decode_observation(packed) for at, packed in recent}}.values())


def _labels_by_criterion(elections: Iterable[Observation]) -> dict[str, list[str]]:
    """Return the few labels that the judges share in each criterion. There are none where they give free text."""
    uses: defaultdict[str, Counter[tuple[Source, str]]] = defaultdict(Counter)
    sizes: Counter[str] = Counter()
    for each in elections:
        criterion = fold(each.item.criterion or "")
        sizes[criterion] += 1
        seats = zip(each.voters, each.choices, strict=True)
        uses[criterion].update((voter, each.candidates[at]) for voter, at in seats if at >= 0)
    are_labels = (criterion for criterion, size in sizes.items() if shared_labels(uses[criterion], size))
    return {criterion: list(dict.fromkeys(word for _, word in uses[criterion])) for criterion in are_labels}
