import re

import pytest

from jurybox.cli.reading import as_flags
from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import read_recorded


def test_a_refusal_suggests_flags_that_can_be_pasted():
    with pytest.raises(InvalidInput) as caught:
        list(read_recorded(b"item,target,m1,m2\n1,A,A,B\n2,B,B,B\n"))
    suggested = re.findall(r"\S+=[\w:,]+", as_flags(str(caught.value)))
    assert suggested == ["--columns=gold:target", "--ignore=target", "--voters=target,m1,m2"]
