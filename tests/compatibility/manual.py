"""The code examples of the manual."""

import re


def examples_in(page):
    """Return the language and the code of each fenced block of a Markdown text, in order."""
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    return [{"language": language, "code": code} for language, code in blocks]


def promised_output(code):
    """Return the lines that an example says it prints, in comments such as `print(1 + 1)  # 2`."""
    return re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
