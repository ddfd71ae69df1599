"""Free-text answers, compared by meaning."""

from jurybox.core.voting.answers.key import answer_key, option_label

__all__ = ["answer_key", "option_label"]
