"""Finds the votes and outcomes of a file that are not in the words which its judges share.

Where a file declares no candidates, each word would silently become a label of its own: `True` beside `pass`, or
`ERROR`. Such a file is refused, with the option that settles it. A file of free-text answers is left alone.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from typing import TypeGuard

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.cells import Number, read_grade, read_written_grade
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded import Notes, RecordedRow
from jurybox.core.tasks.vocabulary import (
    MOST_LABELS,
    Vocabulary,
    are_booleans,
    is_non_answer,
    label_keys,
    success_first,
)
from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.names import fold, listed

Source = str | None
"""Who gave a word: a judge, or None for the outcomes and annotations."""

_ROWS_PER_LABEL = 3
"""With fewer rows than this for each word, a few words may just be the answers to a few questions."""
ROWS_KEPT = 500
_LONGEST_PLACEHOLDER = 30
_MOST_WORDS = 2 * MOST_LABELS
_FEWEST_DECIMAL_GRADES = 4
_USUAL_SCALES = ((0, 1), (1, 5), (0, 5), (1, 10), (0, 10), (0, 100))


@dataclass(slots=True)
class WordCount:
    """The words in the rows of one criterion that declare no candidates and no scale."""

    uses: Counter[tuple[Source, str]] = field(default_factory=Counter)
    rows: int = 0
    first_rows: list[RecordedRow] = field(default_factory=list)
    row_of: dict[tuple[Source, str], RecordedRow] = field(default_factory=dict)
    """The first row in which each source gave each word."""
    is_free_text: bool = False

    def add(self, row: RecordedRow) -> None:
        """Count the words of one more row."""
        if self.is_free_text:
            return
        self.rows += 1
        further_answers = [(None, answer) for answer in row.annotations.values()][row.gold is None :]
        for use in (*_words_in(row).items(), *further_answers):
            self.uses[use] += 1
            self.row_of.setdefault(use, row)
        if self.rows <= ROWS_KEPT:
            self.first_rows.append(row)
        if self.rows == ROWS_KEPT and not shared_labels(self.uses, self.rows):
            self.is_free_text = True  # Its many answers need not be held in memory.

    def labels(self) -> list[str] | None:
        """Return the labels among the words, or None where there are so many that they are free text."""
        labels = distinct_labels(list(dict.fromkeys(word for _, word in self.uses)))
        return None if self.is_free_text or len(labels) > MOST_LABELS else labels

    def question_grades(self, options: ReadOptions, notes: Notes) -> None:
        """Warn if the votes are numbers on a usual scale, and so may be grades. Refuse them if many have decimals.

        Matched as text, 4 and 5, or 0.71 and 0.72, just disagree. A task that has no scale says that they are answers.
        """
        if options.task or not self.first_rows or self.first_rows[0].is_sample:
            return
        votes = {word for source, word in self.uses if source}
        for low, high in _USUAL_SCALES:
            grades = _grades_on(votes, (low, high))
            if not grades or grades <= {0, 1}:
                continue
            message = f"The votes are numbers from {min(grades)} to {max(grades)}, and have no scale"
            as_grades = Suggestion.of(
                "If they are grades, with these the lowest and the highest", scale=f"{low},{high}"
            )
            if sum(not isinstance(grade, int) for grade in grades) >= max(_FEWEST_DECIMAL_GRADES, len(grades) / 3):
                message += ". If they are answers that must match exactly, give a task with only `instructions`."
                raise self.first_rows[0].locate(InvalidInput.at(["votes"], message, as_grades))
            notes.warn(f"{message}, so they were read as labels in no order.", suggest=as_grades)
            return

    def refuse_strays(self, options: ReadOptions, read_as: Mapping[str, str]) -> None:
        """Raise InvalidInput if the judges share a few labels, and some vote or outcome is in other words.

        `read_as` gives each column's role, so that the refusal can offer to ignore the column of outcomes.
        """
        labels = [] if self.is_free_text else shared_labels(self.uses, self.rows)
        if not labels:
            return
        words = list(dict.fromkeys(word for _, word in self.uses))
        if non_answers := [word for word in words if is_non_answer(word)] + _failure_code(words):
            answers = [word for word in words if word not in non_answers]
            raise self._refusal(non_answers, distinct_labels(answers), options, read_as)
        key = dict(zip(words, label_keys(words), strict=True))
        strays = self._words_of_outsiders(key)
        if not strays and len(set(key.values())) > 2 and not is_one_series(words):
            strays = [word for word in words if key[word] not in {key[label] for label in labels}]
        if strays:
            raise self._refusal(
                strays, distinct_labels([word for word in words if word not in strays]), options, read_as
            )

    def refuse_words_outside(self, labels: list[str], options: ReadOptions, read_as: Mapping[str, str]) -> None:
        """Raise InvalidInput if the rows are in other words than the labels that their panel's judges already share."""
        words = list(dict.fromkeys(word for _, word in self.uses))
        if self.labels() and (strays := stray_outcomes(words, labels)):
            raise self._refusal(strays, distinct_labels(labels), options, read_as)

    def _words_of_outsiders(self, key: Mapping[str, str]) -> list[str]:
        """Return the words used only by sources that share no word with a judge who often voted on the same rows.

        A source is a judge or the column of outcomes. `key` maps each word to its label's key.
        """
        keys: defaultdict[Source, set[str]] = defaultdict(set)
        for source, word in self.uses:
            keys[source].add(key[word])
        # The outcomes come last, so that of two sources it is they who are called strays.
        benches = Counter(tuple(_words_in(row)) for row in self.first_rows)
        outsiders = set()
        for (first, second), rows in _count_disjoint_pairs(benches, keys).items():
            words = keys[first] | keys[second]
            # Two judges that each always give one label just disagree, unless only one of them writes booleans.
            is_telling = len(words) > 2 or second is None or are_booleans(keys[first]) != are_booleans(keys[second])
            if is_telling and rows >= _ROWS_PER_LABEL * len(words) and not (second and is_one_series(words)):
                in_gold = not keys[second].isdisjoint(keys.get(None, ())) and second is not None
                outsiders.add(first if in_gold else second)
        usual = {each for source in keys.keys() - outsiders for each in keys[source]}
        return list(dict.fromkeys(word for source, word in self.uses if source in outsiders and key[word] not in usual))

    def _refusal(
        self, strays: list[str], labels: list[str], options: ReadOptions, read_as: Mapping[str, str]
    ) -> InvalidInput:
        """Build the error that names the stray words and suggests fixes, located at the first row that has one."""
        source, word = next(use for use in self.uses if use[1] in strays)
        message = not_labels(strays, labels) + alias_advice(strays, labels, self._likely_meanings(strays, labels))
        offers = [missing_suggestion(strays, options)]
        if len(strays) <= MOST_LABELS:
            purpose = "If it is one more label" if len(strays) == 1 else "If they are more labels"
            offers.append(
                Suggestion.of(purpose, candidates=distinct_labels([*labels, *(word for _, word in self.uses)]))
            )
        for heading, role in read_as.items() if source is None and not options.outcomes else ():
            offers += options.suggest_ignoring(heading) if role == "gold" and heading != "gold" else []
        row = self.row_of[source, word]
        of_people = [("annotations", person) for person, answer in row.annotations.items() if answer == word]
        loc = ("votes", source) if source is not None else of_people[0] if of_people else ("gold",)
        return row.locate(InvalidInput.at(loc, message, offers))

    def _likely_meanings(self, strays: list[str], labels: list[str]) -> dict[str, str]:
        """Return, for each stray word, the label that most often stands in the same row."""
        beside: defaultdict[str, Counter[str]] = defaultdict(Counter)
        label_of = {label_keys([label])[0]: label for label in labels}
        for row in self.first_rows:
            words = _words_in(row).values()
            others = [label_of.get(label_keys([word])[0]) for word in words if word not in strays]
            for word in set(words).intersection(strays):
                beside[word].update(filter(None, others))
        return {word: beside[word].most_common(1)[0][0] for word in strays if beside[word]}


def shared_labels(uses: Mapping[tuple[Source, str], int], items: int) -> list[str]:
    """Return the spellings of the few labels that some items' judges share. It is empty where they give free text.

    A word is shared where two sources give it, or the only judge does. Where no word is, the first judge's words stand.
    """
    words = list(dict.fromkeys(word for _, word in uses))
    key = dict(zip(words, label_keys(words), strict=True))
    judges = list(dict.fromkeys(source for source, _ in uses if source is not None))
    givers: defaultdict[str, set[Source]] = defaultdict(set)
    for source, word in uses:
        givers[key[word]].add(source)
    shared = {each for each, sources in givers.items() if len(sources) > 1 and len(judges) > 1}
    shared = shared or {key[word] for source, word in uses if judges and source == judges[0]}
    is_most = 2 * sum(times for (_, word), times in uses.items() if key[word] in shared) > sum(uses.values())
    is_few = len(givers) <= _MOST_WORDS and items >= _ROWS_PER_LABEL * len(givers) / 2
    if len(shared) > MOST_LABELS or items < _ROWS_PER_LABEL * max(len(shared), 2) or not (is_most or is_few):
        return []
    return [word for word in words if key[word] in shared]


def stray_outcomes(outcomes: list[str], labels: list[str]) -> list[str]:
    """Return the outcomes of a sheet that are in other words than the labels which its panel's judges share."""
    vocabulary = Vocabulary(distinct_labels(labels))
    strays = [word for word in dict.fromkeys(outcomes) if vocabulary.label_of(word) is None]
    # Judges that have only ever said `pass` have not made `fail` a stray word.
    is_second_label = len(distinct_labels([*labels, *strays])) == 2 and len(strays) < len(set(outcomes))
    return [] if is_second_label or is_one_series([*labels, *strays]) else strays


def distinct_labels(words: list[str]) -> list[str]:
    """Return the first spelling of each label among some words, with a word for success first."""
    first: dict[str, str] = {}
    for key, word in zip(label_keys(words), words, strict=True):
        first.setdefault(key, word)
    return success_first(first.values())


def is_one_series(words: Collection[str]) -> bool:
    """Tell whether the words are all single letters, or all numbers from 0 up.

    A rare word in such a series is just a rare answer, and no sign of another vocabulary.
    """
    keys = [answer_key(word) or word for word in words]
    are_letters = all(len(key) == 1 and key.isalpha() for key in keys)
    return are_letters or all(key == "0" or (read_grade(key) or 0) > 0 for key in keys)


def alias_advice(strays: list[str], labels: list[str], meanings: Mapping[str, str] | None = None) -> str:
    """Return a sentence, with a leading space, that shows the task in which these words would mean labels."""
    if not labels or all(map(is_non_answer, strays)):
        return ""
    aliases = ", ".join(_aliases(strays[:MOST_LABELS], meanings or {}))
    return (
        f" If {'the word means a label' if len(strays) == 1 else 'they mean labels'}, say so in a task, such as "
        f"`labels: [{_in_yaml(labels[:MOST_LABELS])}]` with `aliases: {{{aliases}}}`."
    )


def missing_suggestion(strays: list[str], options: ReadOptions) -> Suggestion:
    """Suggest the option under which these words would mean no vote or no outcome."""
    purpose = f"If {quote(strays[0])} means no answer" if len(strays) == 1 else "If they mean no answer"
    return Suggestion.of(purpose, missing=[*options.missing, *strays[:MOST_LABELS]])


def not_labels(strays: list[str], labels: list[str]) -> str:
    """Return a sentence saying that the stray words are not among the judges' labels."""
    strays = list({fold(word): word for word in reversed(strays)}.values())[::-1]
    among = f"the judges' labels, which are {listed(labels)}" if labels else "the words that can be a label"
    return f"{listed(strays)} {'is' if len(strays) == 1 else 'are'} not among {among}."


def _grades_on(votes: Iterable[str], scale: tuple[int, int]) -> set[Number]:
    """Return the grades that some votes give, if all but -1 and words such as `N/A` fit a scale, or else none."""
    grades = set()
    for vote in votes:
        grade = read_written_grade(vote, scale)
        if grade is not None and scale[0] <= grade <= scale[1]:
            grades.add(grade)
        elif grade != -1 and not is_non_answer(vote):
            return set()
    return grades


def _failure_code(words: list[str]) -> list[str]:
    """Return the spellings of the only negative number among grades that go past 1, as MT-Bench's -1 for a failure."""
    numbers = {word: number for word in words if (number := read_grade(word)) is not None}
    negatives = {number for number in numbers.values() if number < 0}
    is_code = len(numbers) == len(words) and len(negatives) == 1 and max(numbers.values()) > 1
    return [word for word, number in numbers.items() if number < 0] if is_code else []


def _aliases(strays: list[str], meanings: Mapping[str, str]) -> Iterator[str]:
    """Yield YAML entries for a task's `aliases`, which put each stray word under the label that it likely means.

    A word with no likely meaning goes under the placeholder `LABEL`, for the user to fill in.
    """
    words: defaultdict[str, list[str]] = defaultdict(list)
    for word in strays:
        words[meanings.get(word, "LABEL")].append(word)
    return (f"{_in_yaml([label])}: [{_in_yaml(words[label])}]" for label in success_first(words))


def _in_yaml(words: Iterable[str]) -> str:
    """Join words with commas for a YAML list, quoting those that need it."""
    return ", ".join(word if word.isalnum() and word.lower() != "null" else quote(word) for word in words)


def _words_in(row: RecordedRow) -> dict[Source, str]:
    """Return the word that each judge voted in a row, and last, under the key None, its gold or first annotation."""
    said: dict[Source, str] = {voter: vote for voter, vote in row.votes.items() if _is_word(vote)}
    if row.has_outcome:
        said[None] = next(iter(row.annotations.values())) if row.gold is None else row.gold
    return said


def _is_word(vote: object) -> TypeGuard[str]:
    """Tell whether a vote is text that an election would count. Bare punctuation, such as `-`, is a failed seat."""
    return isinstance(vote, str) and (vote.isalnum() or len(vote) > _LONGEST_PLACEHOLDER or _is_answer(vote))


@lru_cache(maxsize=1024)
def _is_answer(text: str) -> bool:
    """Tell whether a text is a real answer, and not blank, bare punctuation or a placeholder."""
    return answer_key(text) is not None


def _count_disjoint_pairs(
    benches: Mapping[tuple[Source, ...], int], keys: Mapping[Source, set[str]]
) -> Counter[tuple[Source, Source]]:
    """Count, for each pair of sources that have no word in common, the rows in which both gave a word.

    `benches` counts the rows in which each tuple of sources gave words, and `keys` holds the words of each source.
    """
    meetings: Counter[tuple[Source, Source]] = Counter()
    for bench, rows in benches.items():
        by_words = {frozenset(keys[source]): None for source in bench}
        if any(first.isdisjoint(second) for first, second in combinations(by_words, 2)):
            pairs = combinations(bench[:ROWS_KEPT], 2)
            meetings.update({pair: rows for pair in pairs if keys[pair[0]].isdisjoint(keys[pair[1]])})
    return meetings
