"""The one rule for which spellings are one label, whether they come from a request, a file, a sheet or a model."""

from collections.abc import Iterable, Mapping, Sequence

from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.names import fold
from jurybox.core.voting.stand_ins import is_stand_in, label_digest, label_spelling

MOST_LABELS = 12
"""Judges that use more answers than this are giving free text, and share no labels."""

_BOOLEANS = dict.fromkeys(["true", "yes", "y", "1"], "true") | dict.fromkeys(["false", "no", "n", "0"], "false")
_SUCCESSES = ("pass", "correct", "approve", "c", "true", "yes", "y", "1")
_WORD_OF_DIGEST = {label_digest(word): word for word in (*_BOOLEANS, *_SUCCESSES)}
_NON_ANSWERS = {
    *("n/a", "na", "n.a.", "nan", "null", "nil", "none", "missing", "not applicable", "no answer", "no response"),
    *("skip", "skipped", "tbd", "todo", "unsure", "not sure", "don't know"),
    *("error", "err", "timeout", "timed out", "parse error", "api error"),
}


def label_keys(names: Iterable[str]) -> list[str]:
    """Return a key for each name, such that names with equal keys are one label.

    Spellings that an election takes for one answer, such as `pass` and `PASS` or `1` and `1.0`, are one label. So are
    `true`, `yes`, `y` and `1`, and their opposites, but only where the names hold nothing else: among the grades 1 to
    5, `1` is no boolean. `yes` never means `pass`. A stand-in for an erased answer is one label with that answer.
    """
    names = list(names)
    if any(map(is_stand_in, names)):
        return digested_label_keys(names)
    return _with_booleans_joined(list(map(label_spelling, names)))


def digested_label_keys(names: Iterable[str]) -> list[str]:
    """Return the `label_keys` that the names would have among stand-ins, which do not change when a text is erased."""
    return _with_booleans_joined(list(map(_spelling_key, names)))


def _with_booleans_joined(keys: list[str]) -> list[str]:
    """Return the keys with every way to write true, or false, made one, provided that they hold nothing else."""
    return [_BOOLEANS[key] for key in keys] if _BOOLEANS.keys() >= set(keys) else keys


def are_booleans(names: Iterable[str]) -> bool:
    """Tell whether every name is a way to write true or false."""
    return all(_spelling_key(name) in _BOOLEANS for name in names)


def success_first(labels: Iterable[str]) -> list[str]:
    """Return the labels with any word for success, such as `pass` or `yes`, moved to the front."""
    return sorted(labels, key=lambda label: _spelling_key(label) not in _SUCCESSES)


def is_non_answer(word: str) -> bool:
    """Tell whether a word is one that people and tools write where they have no answer, such as `N/A` or `ERROR`."""
    return fold(word).replace("_", " ") in _NON_ANSWERS or answer_key(word) is None


class Vocabulary:
    """The labels of one criterion, and the other words that mean them."""

    def __init__(self, labels: Sequence[str], aliases: Mapping[str, Sequence[str]] | None = None) -> None:
        self.labels = labels
        self._is_boolean = are_booleans(labels)
        self._by_key: dict[str, str | None] = {}
        for label in labels:
            key = self._key(label)
            self._by_key[key] = None if key in self._by_key else label  # Declared apart, as 3.1 and 3.10 may be.
        for label, words in (aliases or {}).items():
            if meant := self.label_of(label):
                self._by_key = dict.fromkeys(map(self._key, words), meant) | self._by_key

    def label_of(self, word: str) -> str | None:
        """Return the label that a word means, or None where it means none of them or could mean several."""
        return word if word in self.labels else self._by_key.get(self._key(word))

    def _key(self, word: str) -> str:
        """Return the key under which a word is looked up.

        Where the labels are booleans, `yes` has the key of `true`.
        """
        key = _spelling_key(word)
        return _BOOLEANS.get(key, key) if self._is_boolean else key


def _spelling_key(name: str) -> str:
    """Return a key that is equal for spellings of one answer and their stand-ins: a known word, or else a digest."""
    digest = label_digest(name)
    return _WORD_OF_DIGEST.get(digest, digest)
