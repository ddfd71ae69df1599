"""Tells which of the labels that a calibration or a benchmark names are labels indeed, and which are free text."""

from sqlalchemy import Connection, Text, select, type_coerce

from jurybox.core.formats.strict_json import dumps
from jurybox.core.voting.stand_ins import PREFIX, is_verdict_word, stand_in_for
from jurybox.features.elections.store import elections
from jurybox.infra.storage.tables import audit_log
from jurybox.infra.storage.text_erasure import TEXTLESS_PAYLOAD

HAS_STAND_INS = type_coerce(audit_log.c.textless, Text).contains(f'"{PREFIX}', autoescape=True)
"""The SQL condition for a record that still holds some free-text answer, which an erasure would replace."""

_ELECTIONS_SEARCHED = 2_000


def kept_label(connection: Connection, panel: str, label: str) -> str:
    """Return a label as it is where one of the panel's latest elections keeps it, and otherwise its stand-in.

    A few free-text answers that recur look like labels to a fit, and must not outlive the elections that gave them.
    """
    if not label or is_verdict_word(label):
        return label
    index, log = elections.c, audit_log.c
    latest = select(index.sequence).where(index.panel == panel).order_by(index.sequence.desc())
    keeping = select(log.sequence).where(
        log.sequence.in_(latest.limit(_ELECTIONS_SEARCHED).scalar_subquery()),
        type_coerce(TEXTLESS_PAYLOAD, Text).contains(dumps(label).decode(), autoescape=True),
    )
    return label if connection.scalar(keeping.limit(1)) else stand_in_for(label)
