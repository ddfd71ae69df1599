"""Reads a profile's ballots, seat by seat."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import chain, count, groupby
from typing import Any

from jurybox.core.errors import InvalidInput, quote, suggest
from jurybox.core.voting.ballots import KIND_OF_FIELD, Ballot, ProfileRequest
from jurybox.core.voting.exact import Written, read_weight, scaled
from jurybox.core.voting.limits import DEFAULT_LIMITS, Limits
from jurybox.core.voting.names import counted, listed
from jurybox.core.voting.options import DEFAULT_MATCHING, AnswerOptions
from jurybox.core.voting.profile import Absence, Profile, State
from jurybox.core.voting.reading.ballot_fields import FieldReader, Mark, spellings
from jurybox.core.voting.reading.grouping import Meanings
from jurybox.core.voting.reading.roll import Roll
from jurybox.core.voting.reading.text import are_plain_names, are_plain_texts, as_text, read_name, read_text
from jurybox.core.voting.validation import unknown_field
from jurybox.core.voting.votes import Choice, Vote
from jurybox.core.voting.work import RequestBudget

Electorate = Mapping[str, Written]
Unheard = Collection[str] | int
"""The seats that a poll closed without: voters of the electorate, or a number of anonymous seats."""

_STEPS_FOR_A_CHARACTER = 15


def read_profile(
    written: ProfileRequest,
    limits: Limits = DEFAULT_LIMITS,
    *,
    matching: AnswerOptions = DEFAULT_MATCHING,
    electorate: Electorate | None = None,
    unheard: Unheard = 0,
    budget: RequestBudget | None = None,
) -> Profile:
    """Check and index a profile, or raise InvalidInput for its first fault, located under `profile`."""
    try:
        if len(written.ballots) > limits.ballots:
            message = f"There are {len(written.ballots):,} ballots; the limit is {limits.spelt('ballots')}."
            raise InvalidInput.at(("ballots",), message)
        if (seats := len(written.ballots) + written.silent) > limits.ballots:
            raise InvalidInput.at(("silent",), f"There are {seats:,} seats; the limit is {limits.spelt('ballots')}.")
        if written.silent and electorate is not None:
            raise InvalidInput.at(
                ("silent",),
                "Leave `silent` out when you give an electorate. Its voters who sent no ballot are counted as failed.",
            )
        reader = _Reader(written, limits, electorate)
        reader.read_ballots()
        if budget is not None and (steps := reader.grouping_steps()):
            budget.expect(steps)
            budget.spend(steps)
        reader.resolve_candidates(matching)
    except InvalidInput as error:
        raise error.under("profile") from None
    reader.add_silent_seats(unheard)
    return reader.profile()


class _Reader:
    """Holds the columns of a profile while they are filled: one entry a seat, the ballots' seats first."""

    def __init__(self, written: ProfileRequest, limits: Limits, electorate: Electorate | None) -> None:
        self._ballots: Sequence[Any] = written.ballots
        self._limits = limits
        self._electorate = electorate
        self._roll = Roll(written.candidates, len(self._ballots), limits)
        self._marks = FieldReader(self._roll, limits)
        self._conventions = self._marks.conventions
        self._cast: list[Vote | State] = []
        self._voters: dict[str, int] = {}
        self._weights: dict[int, Written] = {}
        self._answers: dict[int, str] = {}
        self._groups: dict[int, list[int]] = {}
        self._unnamed: dict[State, int] = {"failed": written.silent}

    def read_ballots(self) -> None:
        """Validate every ballot, and store its voter, weight and vote."""
        for position, ballot in enumerate(self._ballots):
            if not isinstance(ballot, dict):
                raise InvalidInput.at(("ballots", position), f"A ballot must be an object, not {quote(ballot)}.")
        # Neighbouring ballots mostly have the same fields, which are then checked once for them all.
        for fields, run in groupby(self._ballots, key=tuple):
            self._read_run(fields, list(run))

    def _read_run(self, fields: tuple[str, ...], ballots: list[dict[str, Any]]) -> None:
        """Validate and store a run of consecutive ballots that all have the same fields."""
        cast = self._cast
        position = len(cast)
        try:
            field = _vote_field(fields)
            kind = KIND_OF_FIELD[field]
            bare = len(fields) == 1 or (len(fields) == 2 and [b.get("kind") for b in ballots] == [kind] * len(ballots))
            if self._electorate is not None or not (bare or self._register_plain_voters(fields, ballots, position)):
                for ballot in ballots:
                    self._read_ballot_details(ballot, field, position)
                    position += 1
        except InvalidInput as error:
            raise error.under("ballots", position) from None
        read = self._answer if field == "answer" else self._marks.reader(field)
        try:
            for ballot in ballots:
                cast.append(read(ballot[field]))
        except InvalidInput as error:
            raise error.under("ballots", len(cast), field) from None

    def _register_plain_voters(self, fields: tuple[str, ...], ballots: list[dict[str, Any]], first: int) -> bool:
        """Register the voters in one step, if each ballot holds only a vote, a plain, new name and any plain reason.

        Return False, having changed nothing, where the ballots need the full check.
        """
        has_reasons = "reason" in fields
        if len(fields) != 2 + has_reasons or "voter" not in fields:
            return False
        if has_reasons and not are_plain_texts([ballot["reason"] for ballot in ballots], self._limits.text_length):
            return False
        voters = [ballot["voter"] for ballot in ballots]
        if not are_plain_names(voters, self._limits.name_length) or not self._voters.keys().isdisjoint(voters):
            return False
        self._voters.update(zip(voters, count(first)))
        return True

    def _read_ballot_details(self, ballot: dict[str, Any], field: str, position: int) -> None:
        """Validate everything on a ballot but its vote, and store its voter and weight."""
        if (kind := ballot.get("kind")) is not None and kind != KIND_OF_FIELD[field]:
            message = f"A ballot with {quote(field)} is of kind {quote(KIND_OF_FIELD[field])}, not {quote(kind)}."
            raise InvalidInput.at(("kind",), message)
        if (voter := ballot.get("voter")) is not None:
            read_name(voter, self._limits.name_length, "A voter's name", ("voter",))
            if (earlier := self._voters.setdefault(voter, position)) != position:
                raise InvalidInput.at(("voter",), f"The voter {quote(voter)} has already cast ballot {earlier}.")
        if self._electorate is not None:
            self._weights[position] = _weight_in(self._electorate, ballot)
        elif "weight" in ballot:
            try:
                self._weights[position] = read_weight(ballot["weight"])
            except InvalidInput as error:
                raise error.under("weight") from None
        if (reason := ballot.get("reason")) is not None:
            read_text(reason, self._limits.text_length, "A reason", ("reason",))
        if (cites := ballot.get("cites")) is not None:
            if not isinstance(cites, list):
                raise InvalidInput.at(("cites",), f"A list of ids is expected, not {quote(cites)}.")
            for place, cited in enumerate(cites):
                read_text(cited, self._limits.name_length, "An id of evidence", ("cites", place), setting="name_length")

    def _answer(self, value: object) -> Mark:
        """Set a free-text answer aside until all candidates are known.

        Its seat is failed until the answer is matched.
        """
        text = "" if value is None else read_text(as_text(value), self._limits.text_length, "An answer")
        self._answers[len(self._cast)] = text.strip()
        return "failed"

    def grouping_steps(self) -> int:
        """Return the steps of work to charge for grouping the free-text answers."""
        return _STEPS_FOR_A_CHARACTER * sum(map(len, set(self._answers.values())))

    def resolve_candidates(self, matching: AnswerOptions) -> None:
        """Match the free-text answers to candidates, and name each undeclared candidate by its best spelling."""
        roll = self._roll
        if self._answers:
            self._place_answers(Meanings(matching, roll.known.items()))
        elif not roll.respelt:
            return
        if not roll.declared:
            named = ((roll.known[name], name) for ballot in self._ballots for name in spellings(ballot))
            answered = ((index, self._answers[at]) for index, group in self._groups.items() for at in group)
            roll.rename(chain(named, answered))
        if sentence := roll.respellings():
            self._conventions.add(sentence)
        if any(self._answers[at] != roll.names[index] for index, group in self._groups.items() for at in group):
            self._conventions.add("Answers that mean the same were counted together; details.groups lists them.")

    def _place_answers(self, meanings: Meanings) -> None:
        """Turn each free-text answer into a choice of a known or new candidate. An unusable one stays a failed seat."""
        is_multiple_choice = self._roll.declared and all(len(name) == 1 for name in self._roll.names)
        for position, text in self._answers.items():
            candidate = meanings.candidate(text)
            if candidate is None and is_multiple_choice:
                candidate = meanings.lettered(text)
            if candidate is None:
                if meanings.meaning(text) is None:
                    self._conventions.add("An answer that was blank, punctuation or a placeholder is a failed seat.")
                    continue
                if self._roll.declared:
                    self._conventions.add("An answer that means no single declared candidate is a failed seat.")
                    continue
                candidate = self._new_group(text, position, meanings)
            self._cast[position] = Choice(candidate)
            self._groups.setdefault(candidate, []).append(position)

    def _new_group(self, text: str, position: int, meanings: Meanings) -> int:
        """Add a candidate for an answer that matches none so far, and return the candidate's index."""
        try:
            candidate = self._roll.add(text)
        except InvalidInput as error:
            raise error.under("ballots", position, "answer") from None
        meanings.open_group(text, candidate)
        return candidate

    def add_silent_seats(self, unheard: Unheard) -> None:
        """Add a seat for each voter who sent no ballot: an unheard seat if `unheard` says so, or else a failed one."""
        if isinstance(unheard, int):
            if unheard and self._electorate is not None:
                raise InvalidInput.at(("electorate",), "With an electorate, the unheard seats must be named.")
            self._unnamed["unheard"] = unheard
            unheard = ()
        if self._electorate is None and not unheard:
            return
        silent = {voter: weight for voter, weight in (self._electorate or {}).items() if voter not in self._voters}
        excused = set(unheard)
        if strays := sorted(excused - silent.keys()):
            raise InvalidInput.at(("electorate",), f"Only a silent voter can be unheard, not {listed(strays)}.")
        for voter, weight in silent.items():
            self._voters[voter] = len(self._cast)
            self._weights[len(self._cast)] = weight
            self._cast.append("unheard" if voter in excused else "failed")
        if failed := len(silent) - len(excused):
            self._conventions.add(f"{counted(failed, 'voter')} of the electorate sent no ballot: counted as failed.")

    def _integer_weights(self) -> tuple[list[int], int]:
        """Return every seat's weight scaled to an integer, and the integer that stands for a weight of 1."""
        if not self._weights:
            return [1] * len(self._cast), 1
        integers, unit = scaled(self._weights.values())
        weights = [unit] * len(self._cast)
        for seat, weight in zip(self._weights, integers, strict=True):
            weights[seat] = weight
        return weights, unit

    def profile(self) -> Profile:
        """Build the `Profile` from what has been read, with the counted votes apart from the absent seats."""
        cast = self._cast
        weights, unit = self._integer_weights()
        voters: list[str | None] = [None] * len(cast)
        for voter, seat in self._voters.items():
            voters[seat] = voter
        types = list(map(type, cast))
        votes: Sequence[Any] = cast
        positions: Sequence[int] = range(len(cast))
        absent = []
        if str in types:
            absent = [
                Absence(state, voters[seat], weights[seat], seat if seat < len(self._ballots) else None)
                for seat, state in enumerate(cast)
                if isinstance(state, str)
            ]
            positions = [seat for seat, vote in enumerate(cast) if not isinstance(vote, str)]
            weights, voters = [weights[seat] for seat in positions], [voters[seat] for seat in positions]
            votes = [cast[seat] for seat in positions]
        for state, seats in self._unnamed.items():
            absent += [Absence(state, None, unit, None)] * seats
        firsts = sorted(map(types.index, set(types)))
        names = self._roll.names
        return Profile(
            candidates=tuple(names),
            votes=votes,
            weights=weights,
            voters=voters,
            positions=positions,
            unit=unit,
            absent=absent,
            declared=self._roll.declared,
            kinds={vote.kind: seat for seat in firsts if not isinstance(vote := cast[seat], str)},
            groups={names[index]: group for index, group in self._groups.items()} if self._answers else None,
            conventions=sorted(self._conventions),
        )


@lru_cache(maxsize=256)
def _vote_field(fields: tuple[str, ...]) -> str:
    """Return the name of the one field that holds a ballot's vote. Refuse unknown fields, and no vote or several."""
    for name in fields:
        if name not in Ballot.__annotations__:
            raise InvalidInput.at((str(name),), unknown_field(str(name), list(Ballot.__annotations__)))
    votes = [name for name in fields if name in KIND_OF_FIELD]
    if len(votes) != 1:
        found = listed(votes) or "none"
        raise InvalidInput.at((), f"A ballot needs exactly one of {', '.join(KIND_OF_FIELD)}; this has {found}.")
    return votes[0]


def _weight_in(electorate: Electorate, ballot: dict[str, Any]) -> Written:
    """Return the weight that the electorate gives a ballot's voter. Refuse other voters, and a ballot's own weight."""
    voter = ballot.get("voter")
    if voter is None:
        raise InvalidInput.at(("voter",), "With an electorate, every ballot must name its voter.")
    if voter not in electorate:
        raise InvalidInput.at(("voter",), f"{quote(voter)} is not in the electorate.{suggest(voter, electorate)}")
    if "weight" in ballot:
        raise InvalidInput.at(
            ("weight",),
            "With an electorate, a ballot may not have a weight of its own. Give `electorate` as a map "
            "from each voter to its weight.",
        )
    return electorate[voter]
