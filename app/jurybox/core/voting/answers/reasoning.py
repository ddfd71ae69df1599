"""Removes what a model wrote for itself: its reasoning, and the tokens of its chat template."""

import re

_NAMES = r"(?:\w++:)?(?:think|thinking|thoughts?|reasoning|reflection|scratch_?pad|analysis)"
_TAG = re.compile(
    rf"""(?P<opens> <{_NAMES}> | \[THINK\] | ◁think▷ | <\|(?:begin_of_thought|start_thinking|think)\|>
                  | <\|channel\|>(?:analysis|commentary) | <\|channel>thought )
       | </{_NAMES}> | \[/THINK\] | ◁/think▷ | <\|(?:end_of_thought|end_thinking|/think)\|>
       | <\|channel\|>final(?:[ ]?<\|constrain\|>\w++)? | <channel\|> | assistantfinal""",
    re.IGNORECASE | re.VERBOSE,
)
_OPENS_A_TAG = re.compile(rf"<(?:[|｜]|(?i:/?{_NAMES}>|channel|start_of|end_of|eos>|/s>))|\[/?(?i:think|inst)|◁")
_BOX_TOKEN = re.compile(r"<\|(begin|end)_of_box\|>")
_TEMPLATE_TOKEN = re.compile(
    r"""(?: <\|(?:im_)?start\|> | <start_of_turn> | <\|start_header_id\|> ) (?:assistant|model)
      | <[|｜][\w▁]{1,40}[|｜]> | <end_of_turn> | <eos> | (?:</s>|\[/?INST\])\s*+$""",
    re.VERBOSE,
)


class Unreadable(ValueError):
    """The error for a reply that is not a vote. Its message becomes the reason of the failed seat."""


def without_reasoning(text: str) -> str:
    """Return a model's reply without its reasoning, such as a <think> block, and without its template's tokens.

    Raise `Unreadable` if nothing is left, or the reasoning was cut off. Some chat templates open the reasoning
    themselves, so a closing tag with no opening one drops all the text before it.
    """
    if text.strip() and not _OPENS_A_TAG.search(text) and "assistantfinal" not in text.lower():
        return text.strip()  # The patterns below are ten times as slow.
    kept: list[str] = []
    position, opened = 0, None
    for tag in _TAG.finditer(text):
        if tag["opens"]:
            opened = opened or tag
            continue
        if opened:
            kept.append(text[position : opened.start()])
        else:
            kept.clear()
        position, opened = tag.end(), None
    if opened and not _is_mentioned(opened, text):
        raise Unreadable("the reasoning never closed")
    text = _BOX_TOKEN.sub(
        lambda box: "<answer>" if box[1] == "begin" else "</answer>", "\n".join([*kept, text[position:]])
    )
    if not (text := _TEMPLATE_TOKEN.sub("", text).strip()):
        raise Unreadable("empty reply")
    return text


def _is_mentioned(tag: re.Match[str], text: str) -> bool:
    """Return whether a reasoning tag is only spoken of in the middle of a sentence, as in "use a <think> tag"."""
    return bool(re.search(r"(?:[a-z] |[`'\"])\Z", text[max(0, tag.start() - 2) : tag.start()]))
