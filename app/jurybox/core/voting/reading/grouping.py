"""Decides which candidate a free-text answer means."""

from collections.abc import Iterable

from jurybox.core.voting.answers import answer_key, option_label
from jurybox.core.voting.answers.whole_replies import reply_key
from jurybox.core.voting.names import fold
from jurybox.core.voting.options import AnswerOptions


class Meanings:
    """Matches free-text answers to the candidates known so far, under the options `matching` and `same`."""

    def __init__(self, options: AnswerOptions, spellings: Iterable[tuple[str, int]]) -> None:
        self._exact = options.matching == "exact"
        self._whole = options.reads_whole_replies
        self._keys: dict[str, str | None] = {}
        self._merged: dict[str, str] = {}
        for group in options.same or ():
            keys = [self._key(text) or _literal(text) for text in map(str.strip, group) if text]
            for key in keys:
                self._merged[self._root(key)] = self._root(keys[0])
        self._spelt: dict[str, int] = {}
        self._folded: dict[str, set[int]] = {}
        self._meant: dict[str | None, set[int]] = {}
        for spelling, candidate in spellings:
            self._spelt.setdefault(spelling.strip(), candidate)
            self._folded.setdefault(fold(spelling), set()).add(candidate)
            if (meaning := self.meaning(spelling.strip())) is not None:
                self._meant.setdefault(meaning, set()).add(candidate)

    def open_group(self, text: str, candidate: int) -> None:
        """Register a new candidate, which every later answer with the same meaning as `text` will match."""
        self._meant[self.meaning(text)] = {candidate}

    def candidate(self, text: str) -> int | None:
        """Return the index of the candidate that a trimmed answer means, or None if it means none or several."""
        if text in self._spelt:
            return self._spelt[text]
        alike = () if self._exact else self._folded.get(fold(text), ())
        # Case alone may change a meaning, as from 3 nM to 3 nm, so it is ignored only in what has none.
        matches = alike if self.meaning(text) is None else self._meant.get(self.meaning(text), ())
        if len(matches) > 1:
            matches = set(matches).intersection(alike)
        return next(iter(matches)) if len(matches) == 1 else None

    def lettered(self, text: str) -> int | None:
        """Return the candidate whose option letter an answer is labelled with, or None where there is none."""
        letter = None if self._exact else option_label(text)
        return None if letter is None else self.candidate(letter)

    def meaning(self, text: str) -> str | None:
        """Return a key that is equal for trimmed answers that mean the same, or None for a text that is no answer."""
        key = self._key(text)
        if key is None:
            return self._root(_literal(text)) if _literal(text) in self._merged else None
        return self._root(key)

    def _key(self, text: str) -> str | None:
        """Return an answer's key before the groups of `same` are merged, or None for a text that is no answer."""
        if text not in self._keys:
            key = reply_key(text, exact=self._exact) if self._whole else answer_key(text)
            self._keys[text] = None if key is None else _literal(text) if self._exact else f"means {key}"
        return self._keys[text]

    def _root(self, key: str) -> str:
        """Return the key that represents all the keys that `same` merged with this one: the find of a union-find."""
        while (parent := self._merged.get(key, key)) != key:
            self._merged[key] = self._merged.get(parent, parent)
            key = parent
        return key


def _literal(text: str) -> str:
    """Return a key that matches only this exact text."""
    return f"spelt {text}"
