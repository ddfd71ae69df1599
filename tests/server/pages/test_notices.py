import random

import pytest

from jurybox.server.pages.notices import Notice


def test_a_notice_comes_back_whole_from_its_cookie():
    notice = Notice.refusal("Zoë said “no”; twice.", typed="7", comment="It is wrong.\n" * 150)
    assert Notice.unpack(notice.pack()) == notice


def test_a_notice_that_is_too_long_for_a_cookie_keeps_its_short_lines():
    noise = "".join(map(chr, random.Random(0).choices(range(0x4E00, 0x9FFF), k=5000)))
    cookie = Notice("bad", ["Not saved.", noise]).pack()
    first, second = Notice.unpack(cookie).lines
    assert (len(cookie) <= 3000, first, second[:100], second[-1]) == (True, "Not saved.", noise[:100], "…")


@pytest.mark.parametrize("cookie", ["", "x", "é", "eJyrrgUAAXUA-Q"])
def test_any_other_cookie_is_no_notice(cookie):
    assert Notice.unpack(cookie) is None
