"""Works out which option a model chose in lm-evaluation-harness, whose log gives only each one's likelihood."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from jurybox.core.formats.recorded.logs.naming import option_letters
from jurybox.core.formats.recorded.logs.runs import PASS, LoggedResponse


def read_likelihoods(responses: list[Any]) -> list[float]:
    """Return each option's log-likelihood, which is written beside whether it was the greedy continuation.

    The list is empty for a task that generates text.
    """
    try:
        pairs = [response for response in responses if isinstance(response, list) and len(response) == 2]
        return [float(likelihood) for likelihood, greedy in pairs if str(greedy) in ("True", "False")]
    except (TypeError, ValueError, OverflowError):
        return []


def as_multiple_choice(response: LoggedResponse, likelihoods: list[float], options: list[str]) -> LoggedResponse:
    """Return the response with letters for its candidates and targets, and for each metric's answer."""
    if any(score.criterion == "acc_mutual_info" for score in response.scores):
        # Each option was then asked a second time, with no context.
        likelihoods, options = likelihoods[: len(likelihoods) // 2], options[: len(options) // 2]
    if len(likelihoods) < 2:
        return replace(response, text="", scores=[replace(score, answer="") for score in response.scores])
    letters, options = option_letters(len(likelihoods)), (options + [""] * len(likelihoods))[: len(likelihoods)]
    choices = [_likeliest(score.criterion, likelihoods, options) for score in response.scores]
    chosen = choices[0] if choices else _likeliest(None, likelihoods, options)
    return replace(
        response,
        text=options[chosen] if choices else letters[chosen],
        scores=[replace(score, answer=letters[at]) for score, at in zip(response.scores, choices, strict=True)],
        candidates=letters,
        targets=tuple(letters[at] for at in _target_positions(response, options, chosen)),
    )


def _likeliest(metric: str | None, likelihoods: Sequence[float], options: Sequence[str]) -> int:
    """Return the position of the option that a metric chooses.

    `acc_norm` divides each log-likelihood by the option's length in characters, and `acc_bytes` by that in bytes.
    """
    if metric in ("acc_norm", "acc_bytes"):
        lengths = [len(option if metric == "acc_norm" else option.encode(errors="replace")) for option in options]
        likelihoods = [likelihood / max(length, 1) for likelihood, length in zip(likelihoods, lengths, strict=True)]
    return max(range(len(likelihoods)), key=likelihoods.__getitem__)


def _target_positions(response: LoggedResponse, options: Sequence[str], chosen: int) -> list[int]:
    """Return the positions of the right options, or none where they cannot be known.

    A target is an option's position or its text. Where it could be either, the first metric's verdict decides.
    """
    by_position = [at for at in range(len(options)) if str(at) in response.targets]
    by_text = [at for at, option in enumerate(options) if option in response.targets]
    if len(response.targets) > 1:
        return by_position or by_text
    possible = {*by_position, *by_text} or set(range(len(options)))
    if len(possible) > 1 and response.scores and response.scores[0].criterion in ("acc", "acc_norm", "acc_bytes"):
        possible = {chosen} if response.scores[0].value in (1, PASS) else possible - {chosen}
    return list(possible) if len(possible) == 1 else []
