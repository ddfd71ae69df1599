"""Turns the stored records of an election and of its answers into a row of observations. It is plain computation."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Raw, Struct, field, msgpack
from msgspec.json import Decoder
from msgspec.structs import replace

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.record.annotations import derive_outcome
from jurybox.core.record.cases import Case
from jurybox.core.record.completeness import stratum_of
from jurybox.core.record.from_contest import observe, position_of, time_asked
from jurybox.core.record.items import item_key
from jurybox.core.record.observation import Observation, encode_observation
from jurybox.core.record.text_facts import TextFacts
from jurybox.core.voting import Contest, resolve_truth
from jurybox.core.voting.stand_ins import find_same_text
from jurybox.features.elections.annotations import ANNOTATION, Answer, LoggedAnswer
from jurybox.features.elections.answers import ItemAnswers
from jurybox.features.elections.choices import choice_labels, resolve_choice
from jurybox.features.elections.entries import NO_LIMITS, stored_contest
from jurybox.features.elections.marks import OutcomeMark, StoredChoice
from jurybox.features.elections.textless import KeptNames
from jurybox.features.panels.observations.log_page import Logged
from jurybox.features.panels.observations.plain_choices import read_plain_choices
from jurybox.features.panels.observations.store import NO_OUTCOME_COLUMNS, UNSETTLED
from jurybox.features.panels.observations.stored_groups import contest_as_grouped


class _Reply(Struct):
    voter: str | None = None
    served_model: str | None = None
    cached: bool = False


class _Shown(Struct):
    replies: list[_Reply] = []


class _Kept(Struct):
    asked: dict[str, Any] = {}


class _Result(Struct):
    status: str = ""


class _Contents(Struct):
    """The parts of an election's record that an observation needs. The request and the result are left undecoded."""

    request: Raw
    result: Raw
    on_record: bool
    inherits_outcome: bool = True
    needs_same_content: bool = False
    replaces: bool = False
    has_labels: bool = False
    text_facts: TextFacts | None = None
    unheard: Any = 0
    shown: _Shown = field(default_factory=_Shown)
    kept: _Kept = field(default_factory=_Kept)

    def with_ensemble(self, observation: Observation) -> Observation:
        """Return the observation with an ensemble's served models and choice texts added.

        A cached reply is not used, since it tells nothing of today's model.
        """
        if not self.shown.replies:
            return observation
        served = {each.voter: each.served_model for each in self.shown.replies if not each.cached}
        choices = self.kept.asked.get("choices") or ()
        return replace(
            observation,
            served_models=tuple(
                (at, model) for at, voter in enumerate(observation.voters) if (model := served.get(voter))
            ),
            lettered=bool(choices),
            choice_texts=choice_labels(choices),
        )


class StoredOutcome(Struct):
    """The contents of an outcome's record."""

    truth: str
    given: Any = None
    selected: bool = False
    chosen_by: StoredChoice = None
    from_annotations: bool = False
    withdrawn: bool = False

    @property
    def mark(self) -> OutcomeMark:
        """Return what the record says of how the item was chosen."""
        return OutcomeMark(self.selected, self.chosen_by)


class ObservedAnnotation(Struct, array_like=True):
    """What a panel's record keeps of an annotation. `person` is the digest `Person.identity`."""

    person: str
    by: str
    truth: str


class _Reading(NamedTuple):
    time: float
    """When the election was asked."""
    observation: Observation
    metadata: dict[str, Any] | None


_CONTENTS, _RESULT = Decoder(_Contents), Decoder(_Result)
read_outcome = Decoder(StoredOutcome, float_hook=Decimal).decode
decode_annotations = msgpack.Decoder(list[ObservedAnnotation]).decode


@dataclass
class LoggedElection:
    """An election's log record, whose parts are decoded only when they are needed."""

    logged: Logged

    @cached_property
    def contents(self) -> _Contents:
        """Decode the record's payload, leaving its request and result as raw JSON."""
        return _CONTENTS.decode(self.logged.payload)

    @cached_property
    def contest(self) -> Contest:
        """Return the election with its whole ballots, as today's code reads them."""
        return stored_contest({"request": loads_stored(self.contents.request), "unheard": self.contents.unheard})

    @cached_property
    def _reading(self) -> _Reading:
        """Return the election's time, observation and metadata, by the fast path where its ballots are plain."""
        contents = self.contents
        if plain := read_plain_choices(contents.request, contents.result):
            return _Reading(time_asked(plain.occurred_at, self.logged.created_at), plain.observation, plain.metadata)
        contest = contest_as_grouped(contents.request, contents.result, contents.unheard) or self.contest
        request = contest.request
        return _Reading(time_asked(request.occurred_at, self.logged.created_at), observe(contest), request.metadata)

    def row(self, panel: str) -> dict[str, Any]:
        """Return the election's row of `observations`, before it is known whether it counts or what its outcome is."""
        (time, observation, metadata), contents = self._reading, self.contents
        has_id = observation.item.item is not None
        facts = contents.text_facts or TextFacts.of(metadata, contents.kept.asked, has_id=has_id)
        observation = replace(
            contents.with_ensemble(observation), question=facts.question, has_response=facts.has_response
        )
        return NO_OUTCOME_COLUMNS | {
            "sequence": self.logged.sequence,
            "panel": panel,
            "item_key": item_key(panel, observation.item) if has_id else self.logged.subject,
            "content": facts.content,
            "time": time,
            "inherits_outcome": contents.inherits_outcome,
            "needs_same_content": contents.needs_same_content,
            "replaces": contents.replaces,
            "first_sequence": self.logged.sequence,
            "own_outcome": None,
            "own_annotation": None,
            "version_key": None,
            "state": UNSETTLED,
            "is_latest": True,
            **stratum_of(observation.item.system, observation.item.criterion)._asdict(),
            "escalated": _RESULT.decode(contents.result).status == "escalate",
            "packed": encode_observation(observation),
        }

    def with_outcome(self, outcome: Logged) -> Case:
        """Return the election as a case. It has no outcome where an inherited one is none of its candidates."""
        return Case(self.contest, self._resolve(read_outcome(outcome.payload)))

    def outcome_columns(self, outcome: Logged) -> dict[str, Any]:
        """Return the columns in which this election's row holds the outcome of its version."""
        stored, observation = read_outcome(outcome.payload), self._reading.observation
        # Its own outcome was matched to its answers when it was stored, as those were grouped then.
        is_matched = outcome.subject == self.logged.subject or stored.truth in observation.candidates
        truth = self._as_named_here(stored.truth) if is_matched else self._resolve(stored)
        if truth is None:
            return NO_OUTCOME_COLUMNS
        columns = NO_OUTCOME_COLUMNS | {"outcome": outcome.sequence, **stored.mark._asdict()}
        if observation.scale:
            return columns | {"true_grade": float(truth)}
        elsewhere = None if truth in observation.candidates else truth.encode()
        return columns | {"truth": position_of(truth, observation.candidates), "truth_elsewhere": elsewhere}

    def annotated_columns(self, outcome: Logged | None, logged: Iterable[LoggedAnswer]) -> dict[str, Any]:
        """Return the columns in which this election's row holds its version's annotations, and any outcome."""
        observation, answers = self._reading.observation, ItemAnswers(None, self.respell(logged))
        standing = [each for each in answers.annotations if each.answer.is_grade or not observation.scale]
        if outcome and not read_outcome(outcome.payload).from_annotations:
            columns = self.outcome_columns(outcome)
        else:
            truths, is_graded = [each.truth for each in standing], bool(observation.scale)
            is_conflict = derive_outcome(truths, is_graded=is_graded, candidates=observation.candidates).is_conflict
            place = max(each.sequence for each in standing) if is_conflict else outcome and outcome.sequence
            columns = NO_OUTCOME_COLUMNS | answers.annotators_mark._asdict()
            columns |= {"outcome": place if standing else None, "is_conflict": is_conflict}
        observed = [ObservedAnnotation(each.person.identity, each.person.by or "", each.truth) for each in standing]
        return columns | {"annotations": msgpack.encode(observed), "people": len(observed)}

    def respell(self, logged: Iterable[LoggedAnswer]) -> list[LoggedAnswer]:
        """Return the answers with other elections' annotations spelt as this election's candidates are."""
        return [
            each._replace(answer=self._respelt(each.answer))
            if each.kind == ANNOTATION
            and (each.election != self.logged.subject or self._as_named_here(each.truth) != each.truth)
            else each
            for each in logged
        ]

    def _respelt(self, answer: Answer) -> Answer:
        """Match another election's answer to this one's candidates. One that fits none keeps its spelling."""
        observation = self._reading.observation
        truth = answer.truth if answer.truth in observation.candidates else self._resolve(answer)
        is_grade, is_candidate = bool(truth and observation.scale), truth in observation.candidates
        if truth not in (None, answer.truth):
            stand_in = KeptNames(self.contest, has_labels=self.contents.has_labels).stand_in_of(str(truth))
            answer = answer._replace(truth=str(truth), stand_in=stand_in)
        return answer._replace(is_grade=is_grade, is_candidate=is_candidate)

    def _as_named_here(self, truth: str) -> str:
        """Return an answer as this election names it, which differs where only one of the two has lost its text."""
        candidates = self._reading.observation.candidates
        return truth if (at := find_same_text(truth, candidates)) is None else candidates[at]

    def _resolve(self, stored: StoredOutcome | Answer) -> str | None:
        """Match an outcome to this election's candidates.

        The stored `truth` names a group of answers as the engine of its day made them, so what was given is tried
        first.
        """
        contest = self.contest
        if not contest.profile.declared:
            with suppress(InvalidInput):
                if (truth := resolve_truth(contest, stored.given, NO_LIMITS)) in contest.profile.candidates:
                    return truth
        try:
            choices = dict(zip(contest.profile.candidates, self.contents.kept.asked.get("choices") or (), strict=False))
            return resolve_choice(contest, stored.truth, choices, NO_LIMITS)
        except InvalidInput:
            return None
