"""Holds all that people have said of one version of an item, and makes the entries that change it.

The annotators' result is logged as an ordinary outcome, in the same transaction as the annotation that changes it. So
whatever reads outcomes, such as the feed, needs to know nothing of annotations.
"""

from collections.abc import Collection, Iterable
from itertools import count

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.record.annotations import DerivedOutcome, derive_outcome
from jurybox.core.voting.names import fold
from jurybox.features.elections.annotations import ANNOTATION, OUTCOME, Answer, LoggedAnswer, Person
from jurybox.features.elections.marks import UNMARKED, OutcomeMark
from jurybox.infra import clock
from jurybox.infra.errors import Conflict
from jurybox.infra.storage.records import Entry

_UNLOGGED = 2**62
"""The first of the sequence numbers that stand in for those of entries which have yet to be logged."""
_IS_FINAL = (
    "The answer of {person} is final, since they have seen what the judges said of this item. If it is wrong, ask "
    "whoever runs the labelling to overrule it."
)
_NAME_IS_TAKEN = (
    "Someone called {person} has already answered this item with another key, and only that key can change the answer. "
    "If this is the same person, use that key, or leave this item out. If it is someone else, use another name."
)


class ItemAnswers:
    """The standing annotations and outcomes of the elections of one version of an item.

    A method that returns entries also applies them to this object. The caller must append them to the log, in the
    transaction in which it read these answers.
    """

    def __init__(self, panel: str | None, logged: Iterable[LoggedAnswer], heirs: Collection[str] = ()) -> None:
        """Replay the version's records, oldest first. `heirs` are the ids of the elections that inherit its outcome."""
        self._panel, self._heirs = panel, heirs
        self._outcomes: dict[str, LoggedAnswer] = {}
        self._annotations: dict[str, dict[str, LoggedAnswer]] = {}
        """Each person's standing annotation of each election, by their identity and the election's id."""
        self._history: list[LoggedAnswer] = []
        """Every annotation that was ever given, including those that were later corrected or withdrawn."""
        self._next_sequence = count(_UNLOGGED)
        for each in logged:
            self._apply(each)

    @property
    def annotations(self) -> list[LoggedAnswer]:
        """Return each person's standing annotation, in the order in which the people first answered."""
        return [_latest(own.values()) for own in self._annotations.values()]

    @property
    def outcome(self) -> LoggedAnswer | None:
        """Return the outcome that counts for the version, which is the last word or the annotators' result."""
        return _latest(self._outcomes.values()) if self._outcomes else None

    @property
    def has_last_word(self) -> bool:
        """Tell whether an outcome stands that was given as such, and not derived from annotations."""
        return any(not each.answer.is_derived for each in self._outcomes.values())

    @property
    def is_conflict(self) -> bool:
        """Tell whether the annotators have no majority, and no last word has settled that."""
        return not self.has_last_word and self._result().is_conflict

    @property
    def annotators_mark(self) -> OutcomeMark:
        """Return how the item was chosen for its annotators.

        The first person's mark holds, since whoever answers next was sent to an item that had already been chosen. A
        `chosen_by` that any of them declared outranks it.
        """
        annotations = self.annotations
        if declared := [each for each in annotations if each.answer.mark.declared]:
            return _latest(declared).answer.mark
        return annotations[0].answer.mark if annotations else UNMARKED

    def of(self, person: Person) -> LoggedAnswer | None:
        """Return a person's standing annotation, if they have one."""
        own = self._annotations.get(person.identity)
        return _latest(own.values()) if own else None

    def under_name(self, by: str | None) -> LoggedAnswer | None:
        """Return the standing annotation that was given under this name with any key, if there is one."""
        return next((each for each in self.annotations if _has_name(each, by)), None)

    def outcome_of(self, election_id: str) -> LoggedAnswer | None:
        """Return the outcome that an election shows: its own, or else the one that it inherits."""
        return self._outcomes.get(election_id) or (self.outcome if election_id in self._heirs else None)

    def annotate(self, election_id: str, answer: Answer, key: str, *, is_blind: bool = False) -> list[Entry]:
        """Return the entries for a person's annotation, and then for any change that it makes to the outcome."""
        return [*self.add_annotation(election_id, answer, key, is_blind=is_blind), *self.derive(key)]

    def add_annotation(self, election_id: str, answer: Answer, key: str, *, is_blind: bool = False) -> list[Entry]:
        """Return the entry for a person's annotation, or none if it says nothing new. Call `derive` after the last one.

        An answer with no comment keeps the person's earlier comment. An old file never undoes a correction or a
        withdrawal. One name never counts as two people, so the same answer under another key adds nothing.

        `is_blind` means that the key must not learn other people's answers. A name that another key has used is then
        refused whatever the answer is, since accepting only the same answer would give that answer away.

        Raises:
            Conflict: The answer differs from a final one, or from one that another key gave under this name.
        """
        if answer.by is None:
            raise InvalidInput.at(["by"], "An annotation needs the name of the person who gives it.")
        person = Person(answer.by, key)
        earlier = self.of(person) or self.under_name(answer.by)
        if earlier and earlier.key != key and is_blind:
            raise Conflict(_NAME_IS_TAKEN.format(person=person))
        if self._is_old_row(answer, earlier, only_key=key if is_blind else None):
            if earlier is None or earlier.truth != answer.truth:
                return []
            answer = answer._replace(comment=None)  # The row may still say how its item was chosen.
        if earlier is None:
            return [self._log(ANNOTATION, election_id, answer, key)]
        if earlier.truth != answer.truth and (earlier.key != key or earlier.answer.is_final):
            raise Conflict((_IS_FINAL if earlier.key == key else _NAME_IS_TAKEN).format(person=person))
        mark = answer.mark if answer.mark.declared else earlier.answer.mark
        answer = answer._replace(mark=mark, comment=answer.comment or earlier.comment, is_final=earlier.answer.is_final)
        if earlier.key != key or _repeats(answer, earlier.answer):
            return []
        return [self._log(ANNOTATION, election_id, answer, key)]

    def make_final(self, person: Person) -> list[Entry]:
        """Return the entry that makes a person's annotation final, or none if it is final already.

        Raises:
            Conflict: The person has no standing annotation.
        """
        if (own := self.of(person)) is None:
            raise Conflict("What the judges said is shown only once you have answered.")
        if own.answer.is_final:
            return []
        return [self._log(ANNOTATION, own.election, own.answer._replace(is_final=True), person.key)]

    def withdraw(self, person: Person) -> list[Entry]:
        """Return the entries that withdraw a person's annotation, and then those for any change to the outcome.

        Raises:
            Conflict: The annotation is final.
        """
        own = list(self._annotations.get(person.identity, {}).values())
        if any(each.answer.is_final for each in own):
            raise Conflict(_IS_FINAL.format(person=person))
        return [*(self._withdrawal(each, person.key) for each in own), *self.derive(person.key)]

    def give_last_word(self, election_id: str, answer: Answer, key: str, seen: int | None = None) -> list[Entry]:
        """Return the entries for an outcome that overrides any annotations, or none if the election already has it.

        By default the outcome keeps the item's mark. `seen` is as for `refuse_stale`.
        """
        shown, own = self.outcome_of(election_id), self._outcomes.get(election_id)
        answer = answer._replace(mark=answer.mark.replacing(shown.answer.mark if shown else self.annotators_mark))
        if own and own is self.outcome and not own.answer.is_derived and _repeats(answer, own.answer):
            return []
        self.refuse_stale(election_id, seen)
        return [self._log(OUTCOME, election_id, answer, key), *self.derive(key)]

    def withdraw_last_word(self, election_id: str, key: str, seen: int | None = None) -> list[Entry]:
        """Return the entries that withdraw the last word, and then those that restore the annotators' result.

        The withdrawal covers every election of the version, unless this one does not share the version's outcome.
        """
        shared = (each for each in self._outcomes.values() if election_id in (each.election, *self._heirs))
        last_words = [each for each in shared if not each.answer.is_derived]
        if not last_words:
            return []
        self.refuse_stale(election_id, seen)
        last_words.sort(key=lambda each: (each.election != election_id, -each.sequence))
        return [*(self._withdrawal(each, key) for each in last_words), *self.derive(key)]

    def refuse_stale(self, election_id: str, seen: int | None) -> None:
        """Raise Conflict unless the election shows the outcome with the sequence number `seen`, or none where it is 0.

        None asks for no check.
        """
        shown = self.outcome_of(election_id)
        if seen is None or seen == (shown.sequence if shown else 0):
            return
        if shown is None:
            news = "it has been withdrawn"
        elif shown.answer.is_derived:
            news = f"people's answers now make it {quote(shown.truth)}"
        else:
            news = f"{shown.person} has set it to {quote(shown.truth)}"
        raise Conflict(f"The outcome has changed since you saw it: {news}. Nothing was stored. Look at it again.")

    def derive(self, key: str) -> list[Entry]:
        """Return the entries that bring the logged outcomes into line with the annotations.

        Afterwards each annotated election has the annotators' result as its own outcome, and no other election has. So
        erasing one election leaves the others theirs. Under a last word, or in a conflict, none has it.
        """
        truth = None if self.has_last_word else self._result().answer
        annotated = dict.fromkeys(election for own in self._annotations.values() for election in own if truth)
        derived = [each for each in self._outcomes.values() if each.answer.is_derived]
        entries = [self._withdrawal(each, key) for each in derived if each.election not in annotated]
        if truth:
            stand_in = next((each.answer.stand_in for each in self.annotations if each.truth == truth), None)
            result = Answer(truth, truth, self.annotators_mark, is_derived=True, stand_in=stand_in)
            stale = [at for at in annotated if at not in self._outcomes or self._outcomes[at].answer != result]
            entries += [self._log(OUTCOME, election, result, key) for election in stale]
        return entries

    def _is_old_row(self, answer: Answer, standing: LoggedAnswer | None, only_key: str | None) -> bool:
        """Tell whether an answer comes from a file, and repeats one that was given under its name before.

        A new comment makes the row new. So does a withdrawal of an answer that came in no file, so that a person can
        undo an answer in the browser and then give it in a sheet. `only_key` limits the search to one key's answers.
        """
        return answer.is_imported and any(
            _has_name(each, answer.by)
            and only_key in (None, each.key)
            and each.truth == answer.truth
            and (answer.comment in (None, each.comment) or each.is_text_erased)
            and (each.answer.is_imported or standing is not None)
            for each in self._history
        )

    def _result(self) -> DerivedOutcome:
        """Return what the annotations come to, whatever the last word is."""
        answers = [each.answer for each in self.annotations]
        return derive_outcome(
            [answer.truth for answer in answers],
            is_graded=all(answer.is_grade for answer in answers),
            candidates={answer.truth for answer in answers if answer.is_candidate},
        )

    def _withdrawal(self, logged: LoggedAnswer, key: str) -> Entry:
        """Return the entry that withdraws an answer. It repeats the answer, for whoever follows the feed."""
        by = logged.answer.by if logged.kind == ANNOTATION else None
        answer = logged.answer._replace(by=by, comment=None, is_withdrawn=True)
        return self._log(logged.kind, logged.election, answer, key)

    def _log(self, kind: str, election_id: str, answer: Answer, key: str) -> Entry:
        """Apply a new answer to this object, and return its entry for the log."""
        self._apply(LoggedAnswer(kind, election_id, answer, key, next(self._next_sequence), clock.now()))
        if kind == OUTCOME:
            return answer.as_outcome(election_id, self._panel)
        return answer.as_annotation(election_id, self._panel, key)

    def _apply(self, logged: LoggedAnswer) -> None:
        """Let an answer or a withdrawal take the place of the earlier one from its source about its election."""
        person = logged.person.identity if logged.kind == ANNOTATION else ""
        standing = self._annotations.setdefault(person, {}) if person else self._outcomes
        standing[logged.election] = logged
        if logged.answer.is_withdrawn:
            del standing[logged.election]
            if person and not standing:
                del self._annotations[person]
        elif person:
            self._history.append(logged)


def _latest(answers: Iterable[LoggedAnswer]) -> LoggedAnswer:
    """Return the answer that was logged last."""
    return max(answers, key=lambda each: each.sequence)


def _has_name(logged: LoggedAnswer, by: str | None) -> bool:
    """Tell whether an answer was given under this name, whatever its capitals."""
    return fold(logged.answer.by or "") == fold(by or "")


def _repeats(answer: Answer, earlier: Answer) -> bool:
    """Tell whether an answer adds nothing to an earlier one: no other truth or mark, and no new comment."""
    return (answer.truth, answer.mark) == (earlier.truth, earlier.mark) and answer.comment in (None, earlier.comment)
