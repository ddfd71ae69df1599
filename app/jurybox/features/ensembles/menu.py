"""Works out which of the options that a member was shown is named by the words of its reply."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from jurybox.core.voting.answers import Unreadable, answer_key, bare_answer
from jurybox.core.voting.answers.final import has_second_thoughts
from jurybox.features.ensembles.prompts import letter

_NOUN = r"(?:(?:option|choice|response|assistant) )?"
_WINS = r" is (?:the )?(?:correct|right|better|best)(?: (?:answer|option|choice|response|one))?| wins"
_LETTER = re.compile(rf"{_NOUN}(?:\((\w+)\)|\[+(\w+)\]+|<(\w+)>|(\w+)\)?)(?:{_WINS})?", re.IGNORECASE)
_LETTER_THEN_TEXT = re.compile(rf"{_NOUN}\(?([a-z]{{1,3}})(?:(?:[.):,]{{1,2}}| [-—]) (.+)| \((.+)\))", re.IGNORECASE)
_END_OF_CLAUSE = re.compile(r"\n|(?<=\S)\. (?=\S++ \S++ \S)|,? (?:because|since|as|which) |, (?=not |the )")
# "A" and "I" before a word in lower case are mostly English.
_LETTER_IN_PROSE = re.compile(r"(?<![\w'])(?![AI] (?!is\b|was\b|has\b|wins\b|and\b|or\b)[a-z])[A-Z]{1,2}(?![\w'#+])")
_PRAISED = re.compile(
    r"""\b(?: (?:must|should|has[ ]to)[ ]be | choose | pick | prefer | go[ ]with
            | switch[ ]to | it's | it[ ]is | so | or )
            [ ](?P<after>[^\n.,;]{1,60}+)(?=[\n.,;]|$)
      | (?: ^ | [\n.,;:][ ]? | \bbut[ ] ) (?P<before>[^\n.,;:]{1,60}?)
            [ ](?: wins
                 | (?:is|seems|looks|fits)[ ](?:(?:also|actually|the)[ ])?(?:right|correct|better|best|answer) )\b""",
    re.IGNORECASE | re.VERBOSE,
)
# A reply that ends on an option has settled on it, unless the words before set that option aside.
_SENTENCE_BREAK = re.compile(r"\n|(?<=\w\w)[.!?]++ ")
_LEAD_IN = re.compile(r"(?:[,;:.—}]|\b(?:is|be|it's|say|said|meant?|choose|pick|actually|really|rather|for))\s")
_SETS_ASIDE = re.compile(
    r"n't|\b(?:no|not|cannot|never|neither|nor|unlike|than|only|merely|too|other|second|third|next|runner"
    r"|wrong|incorrect|false|trap|distractor|mistake|tempting|ruled?|eliminated?|fail|lack)s?\b",
    re.IGNORECASE,
)
_TURN = re.compile(r"(?:^|[\n.!?] ?)\s?(?:but|however|yet|on closer|then again|let me)\b", re.IGNORECASE)
# An option may be spoken for without its name, as in "the other response is better".
_ANOTHER = r"(?:the[ ](?:other|alternative|competing|rival)|another|its[ ](?:rival|competitor))(?:[ ]\w++)??"
_PRAISE_OF_ANOTHER = re.compile(
    rf"""\b(?: (?:choose|pick|prefer|favou?r|go[ ]with|(?:worse|weaker)[ ]than|inferior[ ]to|loses[ ]to
                |(?:better|best|winner)(?:[ ]\w++)?[ ]is) [ ]{_ANOTHER}
            | (?<!than[ ]){_ANOTHER}[ ]
              (?: wins | (?:is|was|seems|looks|does)[ ](?:(?:the|much|far|overall|(?!hardly)\w{{2,12}}ly)[ ]){{0,2}}
                  (?:better|best|stronger|superior|prefer\w++|winner|correct|right|more[ ](?:accurate|helpful)) )
        )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_MOST_PACKAGING = 200
_DENIAL = re.compile(
    r"(?:no|wrong|incorrect|not (?:right|correct|this))\W*+(?:\n|$)"
    r"|(?:this|that|it)(?: one| option)?(?:'s| is| was) (?:wrong|incorrect|not (?:the|right|correct))",
    re.IGNORECASE,
)


class Menu:
    """The options that a member was shown, each in a *slot*, which is its position in the prompt.

    An option is named by its letter, its whole text, or both. A part of its text names nothing.
    """

    def __init__(
        self, options: Sequence[str], aliases: Mapping[str, int] | None = None, *, is_lettered: bool = True
    ) -> None:
        self._options = options
        letters = {letter(slot).lower(): slot for slot in range(len(options)) if is_lettered}
        self._letters = letters | dict(aliases or {})
        self._longest = 2 * max(map(len, options)) + _MOST_PACKAGING
        self._texts = _slots_by(" ".join(option.split()) for option in options)

    @cached_property
    def _meanings(self) -> dict[str | None, list[int]]:
        """Return the options' slots by their answer keys, under which equal answers in other spellings match."""
        return _slots_by(map(answer_key, self._options))

    def find(self, text: str) -> int | None:
        """Return the slot of the option that the whole of the text names, or None."""
        written = " ".join(text.split())
        if len(written) > self._longest:
            return None
        if written.lower() in self._letters:
            return self._letters[written.lower()]
        if len(slots := self._texts.get(written, [])) == 1:
            return slots[0]
        bare = bare_answer(text)
        if (alone := _LETTER.fullmatch(bare)) and (name := "".join(alone.groups("")).lower()) in self._letters:
            return self._letters[name]
        both = _LETTER_THEN_TEXT.fullmatch(bare)
        if both and (slot := self._letters.get(both[1].lower())) in self._slots_meaning(both[2] or both[3]):
            return slot
        return slots[0] if len(slots := self._slots_meaning(text)) == 1 else None

    def in_marked(self, answer: str, after: str, *, is_final: bool) -> int:
        """Return the slot of the option that a marked answer, such as the words after "Answer:", begins with.

        Raise `Unreadable` if it names none, or if the text `after` it turns to another option.
        """
        slot = self.find(answer)
        if slot is None and (end := _END_OF_CLAUSE.search(answer)):
            slot, rest = self.find(answer[: end.start()]), answer[end.end() :]
            if has_second_thoughts(rest) or self.find(rest) not in (None, slot):
                slot = None
            after = f"{rest}\n{after}"
        if slot is None:
            raise Unreadable("the reply names no option")
        named = self._praised(after) | {self.find(after.strip().rpartition("\n")[2]), self._last_word(after, slot)}
        if _PRAISE_OF_ANOTHER.search(after):
            raise Unreadable("it takes its answer back, and marks no other")
        if not is_final:
            named.add(self._sole_subject(after))
        if turn := _TURN.search(after):
            named |= self._mentioned(after[turn.end() :])
        return self._require_sole_option(slot, named)

    def in_prose(self, text: str) -> int:
        """Return the slot that a reply with no marked answer names, as its whole text or on its first or last line.

        Raise `Unreadable` if it names none, takes its answer back, or puts forward another option too.
        """
        if (slot := self.find(text)) is not None:
            return slot
        lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("```")] or [""]
        if (slot := self.find(lines[-1])) is not None:
            others = "\n".join(lines[:-1])
            if " " not in lines[-1] and not others.endswith(":"):
                # A last word on a line of its own concludes a discussion, unless it only ends a list.
                listed = {self.find(line) for line in set(lines[:-1])}
                return self._require_sole_option(slot, listed | self._praised(others))
        elif (slot := self.find(lines[0])) is not None:
            others = "\n".join(lines[1:])
            if has_second_thoughts(others) or _DENIAL.match(others) or _PRAISE_OF_ANOTHER.search(others):
                raise Unreadable("it takes its answer back, and marks no other")
        else:
            raise Unreadable("the reply names no option")
        return self._require_sole_option(slot, self._mentioned(others))

    def _last_word(self, text: str, marked: int) -> int | None:
        """Return the slot that the text ends on, unless its last sentence rejects that or names the `marked` slot."""
        sentence = _SENTENCE_BREAK.split(text.strip()[-self._longest :])[-1]
        if _SETS_ASIDE.search(sentence) or marked in self._mentioned(sentence):
            return None
        return self.find(_LEAD_IN.split(sentence)[-1])

    def _sole_subject(self, text: str) -> int | None:
        """Return the slot of the only option that the text speaks of without setting it aside, or None.

        With two options it is always None, since to speak of one may be to argue against it.
        """
        if len(self._options) == 2:
            return None
        kept = "\n".join(sentence for sentence in _SENTENCE_BREAK.split(text) if not _SETS_ASIDE.search(sentence))
        subjects = self._mentioned(kept) - {None}
        return subjects.pop() if len(subjects) == 1 else None

    def _slots_meaning(self, text: str) -> list[int]:
        """Return the slots of the options that are the same answer as the text, in any spelling."""
        key = answer_key(text)
        return [] if key is None else self._meanings.get(key, [])

    def _praised(self, text: str) -> set[int | None]:
        """Return the slots that the text speaks for, in phrases such as "I prefer B" or "B is correct"."""
        return set(map(self.find, {praise["after"] or praise["before"] for praise in _PRAISED.finditer(text)}))

    def _mentioned(self, text: str) -> set[int | None]:
        """Return the slots of the options whose letter or text appears anywhere in the text."""
        folded = " ".join(text.casefold().split())
        mentioned = {self._letters.get(name.lower()) for name in _LETTER_IN_PROSE.findall(text)}
        for option, slots in self._texts.items():
            spelling = (option or "").casefold().rstrip(".")
            is_telling = len(spelling) > 1 or spelling.isdigit()
            if is_telling and spelling in folded and re.search(rf"(?<!\w){re.escape(spelling)}(?!\w)", folded):
                mentioned.update(slots)
        return mentioned

    @staticmethod
    def _require_sole_option(slot: int, named: set[int | None]) -> int:
        """Return the slot, or raise `Unreadable` if the reply has also `named` another."""
        if named - {None, slot}:
            raise Unreadable("the reply names two options, and marks no option as final")
        return slot


def _slots_by(keys: Iterable[str | None]) -> dict[str | None, list[int]]:
    """Return the positions at which each distinct key occurs."""
    slots = defaultdict(list)
    for slot, key in enumerate(keys):
        slots[key].append(slot)
    return dict(slots)
