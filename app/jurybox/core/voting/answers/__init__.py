"""Functions that find the answer in a model's free text, and that compare such answers by meaning."""

from jurybox.core.voting.answers.final import Final, final_answer, read_final
from jurybox.core.voting.answers.key import answer_key, bare_answer, option_label
from jurybox.core.voting.answers.reasoning import Unreadable

__all__ = ["Final", "Unreadable", "answer_key", "bare_answer", "final_answer", "option_label", "read_final"]
