"""The fenced blocks of the manual's pages, and the output that they promise.

Words after a fence's language are its options. "The manual's examples" in docs/architecture.md lists them.
"""

import glob
import re
import shlex
import textwrap
from fnmatch import fnmatchcase


def examples_in(page):
    """Return the language, the options and the code of each fenced block of a Markdown text, in order."""
    blocks = re.findall(r"^( *```+)(\w*)(.*)\n((?s:.*?))^\1$", page, re.MULTILINE)
    return [
        {
            "language": language,
            "options": dict(option.partition("=")[::2] for option in shlex.split(options)),
            "code": textwrap.dedent(code),
        }
        for _, language, options, code in blocks
    ]


def examples_by_page(checkout):
    """Return the examples of the README and of each page under docs/ that has any, by the page's path."""
    pages = checkout / "README.md", *sorted((checkout / "docs").rglob("*.md"))
    examples = {page.relative_to(checkout).as_posix(): examples_in(page.read_text("utf-8")) for page in pages}
    return {page: found for page, found in examples.items() if found}


def is_run(example):
    """Return whether an example is shell or Python code that the reader runs."""
    return example["language"] in ("sh", "python") and not example["options"].keys() & {"file", "not-run", "output"}


def promised_output(code):
    """Return the lines that an example says it prints, in comments such as `print(1 + 1)  # 2`."""
    return re.findall(r"^ *print\(.*\)  # (.*)$", code, re.MULTILINE)


def is_as_promised(printed, promised):
    """Return whether a text is the promised one. White space is ignored, and `…` stands for anything."""
    pattern = "*".join(map(glob.escape, "".join(promised.split()).split("…")))
    return fnmatchcase("".join(printed.split()), pattern)
