"""Reads YAML in which every word stays text.

Ordinary YAML reads the labels `yes` and `no` as booleans and `1.10` as 1.1, and keeps the last of two equal keys.
"""

from contextlib import suppress

from jurybox.core.errors import InvalidInput, quote

_MOST_BYTES = 1024 * 1024
_MOST_VALUES = 100_000  # Anchors let a short text stand for billions of values.


def read_yaml(text: str | bytes, numbers_under: str | None = None) -> object:
    """Parse YAML into dicts, lists, text and None. Only the values under the key `numbers_under` are numbers."""
    import yaml  # Most programs that count votes never read a task.

    if len(text) > _MOST_BYTES:
        raise InvalidInput.at((), f"The text is longer than the limit of {_MOST_BYTES:,} bytes.")
    remaining = iter(range(_MOST_VALUES))

    def value_of(node: yaml.Node, is_number: bool) -> object:
        """Convert a YAML node into plain data. A scalar stays text, unless it is null or `is_number` is set."""
        if next(remaining, None) is None:
            raise InvalidInput.at((), f"The text holds more than the limit of {_MOST_VALUES:,} values.")
        if isinstance(node, yaml.SequenceNode):
            return [value_of(member, is_number) for member in node.value]
        if isinstance(node, yaml.MappingNode):
            mapping: dict[str, object] = {}
            for key, member in node.value:
                if not isinstance(key, yaml.ScalarNode) or key.value in mapping:
                    raise InvalidInput.at(("line", key.start_mark.line + 1), f"The key {quote(key.value)} is repeated.")
                mapping[key.value] = value_of(member, key.value == numbers_under)
            return mapping
        if node.tag.endswith(":null"):
            return None
        for number in (int, float) if is_number else ():
            with suppress(ValueError):
                return number(node.value)
        return node.value

    try:
        root = yaml.compose(text, yaml.SafeLoader)
        return {} if root is None else value_of(root, is_number=False)
    except yaml.MarkedYAMLError as error:
        line = ("line", error.problem_mark.line + 1) if error.problem_mark else ()
        raise InvalidInput.at(line, f"This is not valid YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise InvalidInput.at((), "This is not YAML text. Save it as UTF-8.") from None
    except RecursionError:
        raise InvalidInput.at((), "The YAML is nested too deeply.") from None
