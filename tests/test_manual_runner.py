"""The runner of the manual's examples notices each way in which an example can go wrong."""

import pytest

from tests.support.manual.examples import examples_in, is_as_promised
from tests.support.manual.reader import Reader

PAGE = """
```text file=notes/word.txt
kept
```
```sh
word=$(cat notes/word.txt)
export SHOUT=KEPT
```
```sh not-run
false
```
```sh exit=1
echo "$word" and more
false
```
```text output
kept …
```
```python
import os
print(os.environ["SHOUT"], os.environ.get("word"))  # KEPT None
```
"""


def failures_of(page, folder):
    with Reader(folder) as reader:
        return reader.follow(examples_in(page))


def test_files_and_variables_carry_from_block_to_block(tmp_path):
    assert failures_of(PAGE, tmp_path) == []


@pytest.mark.parametrize(
    ("right", "wrong", "failure"),
    [
        ("sh not-run", "sh", "example 3 exited with 1 at line 1"),
        ("exit=1", "exit=2", "example 4 exited with 1 at line 2"),
        ("more\nfalse", "more", "example 4 did not exit with 1"),
        ("kept …", "kept", "example 5 is not what was printed"),
        ("# KEPT None", "# KEPT kept", "example 6 printed ['KEPT None'], not 'KEPT kept'"),
        ("sh not-run\nfalse", "sh\necho pip install", "example 3 must be marked not-run"),
        ("import os", "import sys", "example 6 raised NameError"),
        ("sh not-run\nfalse", "sh\nfalse | true", "example 3 exited with 1"),
    ],
)
def test_a_faulty_example_is_named(right, wrong, failure, tmp_path):
    (found,) = failures_of(PAGE.replace(right, wrong), tmp_path)
    assert found.startswith(failure)


def test_only_white_space_and_an_ellipsis_are_free_in_promised_output():
    assert is_as_promised('{"a":[1],"b":2}', '{"a": [1],\n …}')
    assert not is_as_promised("a1", "a[1]")
    assert not is_as_promised("ab", "a*")
