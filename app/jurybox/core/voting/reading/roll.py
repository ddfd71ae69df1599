"""Keeps the list of candidates, and maps each spelling on a ballot to its index in that list."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count

from jurybox.core.errors import InvalidInput, near_miss, quote
from jurybox.core.voting.limits import Limits
from jurybox.core.voting.names import best_spelling, counted, fold, listed
from jurybox.core.voting.reading.text import are_plain_names, read_name


class Roll:
    """Numbers the candidates. Where none were declared, it grows as the ballots name them."""

    def __init__(self, declared: Sequence[str] | None, ballots: int, limits: Limits) -> None:
        self.declared = declared is not None
        self.names: list[str] = []
        self.known: dict[str, int] = {}
        """Every spelling met so far. Looking here first is what makes reading fast."""
        self.respelt = False
        self._ballots = ballots
        self._limits = limits
        if declared is not None:
            self._declare(declared)

    def _declare(self, names: Sequence[str]) -> None:
        """Validate the declared candidates, and number them in their order."""
        try:
            self._check_size(len(names))
        except InvalidInput as error:
            raise error.under("candidates") from None
        if are_plain_names(names, self._limits.name_length):
            self.known.update(zip(names, count()))
        else:
            for index, name in enumerate(names):
                read_name(name, self._limits.name_length, "A candidate's name", ("candidates", index))
                if self.known.setdefault(name, index) != index:
                    raise InvalidInput.at(("candidates", index), f"The candidate {quote(name)} is listed twice.")
        self.names.extend(names)

    @cached_property
    def _folded(self) -> dict[str, list[int]]:
        """Return the indexes of the candidates by their case-folded names."""
        folded: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            folded.setdefault(fold(name), []).append(index)
        return folded

    def index(self, value: object) -> int:
        """Return the index of the candidate that a spelling means.

        A new name is added, unless candidates were declared.
        """
        if isinstance(value, str) and value in self.known:
            return self.known[value]
        spelling = read_name(value, self._limits.name_length, "A candidate's name")
        folded = fold(spelling)
        matches = self._folded.get(folded, [])
        if len(matches) > 1:
            alike = listed([self.names[match] for match in matches])
            raise InvalidInput.at((), f"The name {quote(spelling)} could be any of {alike}; spell it exactly.")
        if not matches:
            if self.declared:
                hint = near_miss(spelling, self.names) or f" The candidates are {listed(self.names)}."
                raise InvalidInput.at((), f"{quote(spelling)} is not a candidate.{hint}")
            matches = self._folded[folded] = [self.add(spelling.strip())]
        index = self.known[spelling] = matches[0]
        self.respelt |= spelling != self.names[index]
        return index

    def add(self, name: str) -> int:
        """Add a new candidate, and return its index."""
        self._check_size(len(self.names) + 1)
        self.names.append(name)
        return len(self.names) - 1

    def _check_size(self, candidates: int) -> None:
        """Raise InvalidInput if this many candidates are over the limit on candidates, or on ballots
        times candidates.
        """
        limits = self._limits
        if candidates > limits.candidates:
            raise InvalidInput.at((), f"There are more candidates than the limit of {limits.spelt('candidates')}.")
        if candidates * self._ballots > limits.cells:
            raise InvalidInput.at(
                (),
                f"{counted(self._ballots, 'ballot')} by {counted(candidates, 'candidate')} "
                f"are more ballot-candidate cells than the limit of {limits.spelt('cells')}.",
            )

    def rename(self, uses: Iterable[tuple[int, str]]) -> None:
        """Name each undeclared candidate by its best spelling, given every (candidate, spelling) on the ballots."""
        spellings: dict[int, dict[str, int]] = {}
        for (index, spelling), times in Counter(uses).items():
            tally, name = spellings.setdefault(index, {}), spelling.strip()
            tally[name] = tally.get(name, 0) + times
        for index, tally in spellings.items():
            self.names[index] = best_spelling(tally) if len(tally) > 1 else next(iter(tally))

    def respellings(self) -> str | None:
        """Return a sentence that lists the names that were read as another spelling, or None if there were none."""
        changed = sorted(spelling for spelling, index in self.known.items() if spelling != self.names[index])
        if not changed:
            return None
        meant = listed(dict.fromkeys(self.names[self.known[spelling]] for spelling in changed))
        return f"{listed(changed)} {'was' if len(changed) == 1 else 'were'} read as {meant}."
