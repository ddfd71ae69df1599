import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurybox.core.evidence.origins import group_by_origin
from jurybox.core.evidence.report import Source

RECORD = "Container volumes set a record"


def groups(*sources):
    return group_by_origin([Source(id=f"S{number}", **fields) for number, fields in enumerate(sources, 1)])


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ({"outlet": "The Harbour Gazette"}, {"outlet": " harbour  gazette."}),
        ({"outlet": "AP"}, {"outlet": "Associated Press"}),
        ({"outlet": "Le Télégramme"}, {"outlet": "LE TELEGRAMME"}),
        ({"outlet": "Reuters"}, {"outlet": "reuters.com"}),
        ({"outlet": "Harbour Gazette"}, {"url": "https://harbour-gazette.co.uk/a"}),
        ({"url": "https://www.bbc.co.uk/a"}, {"url": "news.BBC.co.uk:443/b"}),
        ({"url": "https://web.archive.org/web/2025/https://port.example/a"}, {"url": "http://port.example/b"}),
        ({"url": "https://doi.org/10.1/a"}, {"url": "doi.org/10.1/A"}),
        ({"url": "doi:10.1000/a"}, {"url": "https://dx.doi.org/10.1000/a"}),
        ({"url": "https://www.google.com/url?sa=t&q=https%3A%2F%2Fport.example%2Fa"}, {"url": "port.example"}),
        ({"url": "https://bbc.com/a"}, {"url": "https://bbc.co.uk/b"}),
        ({"outlet": "BBC Sport"}, {"outlet": "BBC News"}),
        ({"outlet": "Harbour Gazette via Coast Wire"}, {"outlet": "Harbor Gazette, The"}),
        ({"outlet": "International Energy Agency"}, {"outlet": "IEA"}),
        ({"outlet": "The Courier"}, {"outlet": "thecourier.example"}),
    ],
)
def test_one_publisher_is_one_origin(a, b):
    [group] = groups(a, b)
    assert group["sources"] == ["S1", "S2"]
    assert group["reasons"][0].startswith("S1 and S2 come from")


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ({}, {}),
        ({"outlet": "", "title": "", "url": ""}, {"outlet": "", "title": "", "url": ""}),
        (
            {"outlet": "Unknown", "title": "Untitled", "url": "n/a"},
            {"outlet": "unknown", "title": "Untitled", "url": "n/a"},
        ),
        ({"url": "https://one.co.uk"}, {"url": "https://two.co.uk"}),
        ({"url": "https://abc.com"}, {"url": "https://abc.net.au"}),
        ({"url": "https://a.github.io"}, {"url": "https://b.github.io"}),
        ({"url": "https://doi.org/10.1/a"}, {"url": "https://doi.org/10.2/b"}),
        ({"url": "http://[broken"}, {"url": "http://[torn"}),
        ({"outlet": "Not available", "url": "n.a."}, {"outlet": "Not available", "url": "n.a."}),
        ({"url": "https://a.substack.com/p"}, {"url": "https://b.substack.com/p"}),
        ({"url": "https://archive.ph/aB"}, {"url": "https://archive.ph/Ab"}),
        ({"url": "https://google.com/url?q=https://a.example"}, {"url": "https://google.com/url?q=https://b.example"}),
        ({"url": "10.1000/a"}, {"url": "10.1000/b"}),
        ({"outlet": "The Times"}, {"outlet": "Times of India"}),
        ({"outlet": "新华社"}, {"outlet": "人民日报"}),
    ],
)
def test_blanks_and_different_publishers_stay_apart(a, b):
    assert len(groups(a, b)) == 2


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (RECORD, "CONTAINER VOLUMES SET RECORD!"),
        (RECORD, "Container volumes set a new record"),
        (RECORD, f"{RECORD} - Reuters"),
        (f"{RECORD} | Coastal Daily News", f"UPDATE 2-{RECORD} (AP)"),
        (RECORD, f"Reuters: {RECORD}"),
        (RECORD, f"{RECORD} in 2024"),
        (RECORD, f"{RECORD}, port says"),
        (RECORD, "Contianer volumes set a record"),
        (RECORD, "Con\u00adtainer <b>volumes</b> set a record&#33;"),
        (f"{RECORD} as trade with the islands recovers", "Container volumes set a rec…"),
        ("港のコンテナ取扱量が過去最高に", "港のコンテナ取扱量が過去最高を更新"),
        ("항만 컨테이너 물동량 사상 최대", "[속보] 항만 컨테이너 물동량이 사상최대"),
        ("Грузооборот порта достиг рекорда", "Грузооборот портов достиг рекорда"),
        ("الميناء يسجل رقما قياسيا", "المِيناء يُسجّل رقمًا قياسيًا"),
        ("Harbour traffic doubles", "Harbor traffic doubles"),
        ("U.S. port moves 4.1M boxes", "US port moves 4.1 million boxes"),
        ("港口集装箱吞吐量创新高", "港口集装箱吞吐量再创新高_新华网"),
        ("Грузооборот порта достиг рекорда", "«Грузооборот порта достиг рекорда»"),
        ("बंदरगाह ने नया रिकॉर्ड बनाया", "बंदरगाह ने नया रिकॉर्ड बनाया।"),
        ("ท่าเรือทำสถิติใหม่", "ท่าเรือทำสถิติใหม่!"),
    ],
)
def test_near_identical_titles_are_one_origin(a, b):
    assert groups({"title": a}, {"title": b})[0]["reasons"] == ["S1 and S2 have near-identical titles."]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Port container volumes rose 4% last year", "Port container volumes rose 9% last year"),
        ("Annual statistical bulletin 2023", "Annual statistical bulletin 2024"),
        ("Port authority container traffic results for Q1", "Port authority container traffic results for Q2"),
        ("Port container volumes did set a record", "Port container volumes did not set a record"),
        ("Container volumes at the port rise", "Container volumes at the port fall"),
        ("港口集装箱吞吐量创新高", "港口集装箱吞吐量未创新高"),
        ("港口集装箱吞吐量创新高", "铁路货运价格调整方案公布"),
        ("Annual report - Rotterdam", "Annual report - Hamburg"),
        ("Monthly port traffic figures - Hamburg", "Monthly port traffic figures - Rotterdam"),
        ("Inflation slows in Iceland", "Inflation slows in Ireland"),
        (
            "Hamburg reports record container volumes for the year",
            "Antwerp reports record container volumes for the year",
        ),
        ("Port exports reach a record level after long strike", "Port imports reach a record level after long strike"),
        ("Port traffic figures for Jan", "Port traffic figures for Feb"),
        ("Port authority opens new terminal", "Port authority names new chief"),
        ("上海港集装箱吞吐量创新高", "宁波港集装箱吞吐量创新高"),
        ("港口一季度集装箱吞吐量创新高", "港口二季度集装箱吞吐量创新高"),
        ("항만 컨테이너 물동량 증가", "항만 컨테이너 물동량 감소"),
        ("Грузооборот порта вырос за год", "Грузооборот порта упал за год"),
        ("बंदरगाह ने नया रिकॉर्ड बनाया", "बंदरगाह ने नया रिकॉर्ड नहीं बनाया"),
        ("Le trafic du port de la ville en hausse", "Le prix du pain de la ville en hausse"),
        ("Rail links reopen - Reuters", "Tariff schedule changes - Reuters"),
    ],
)
def test_titles_that_say_different_things_stay_apart_even_on_one_day(a, b):
    assert len(groups({"title": a, "date": "2025-01-20"}, {"title": b, "date": "2025-01-20"})) == 2


@pytest.mark.parametrize(("day", "origins"), [("21 Jan 2025", 1), ("2025-01-22", 2), ("January 2025", 2), (None, 2)])
def test_a_retold_story_is_one_origin_only_within_a_day(day, origins):
    retold = {"title": "Port container volumes hit record high", "date": day}
    assert len(groups({"title": RECORD, "date": "2025-01-20"}, retold)) == origins


def test_a_retold_story_is_known_by_its_figure_even_on_an_ambiguous_day():
    titles = ("Ferry delivers 1.79 million trips in 2024", "Island 2024 deliveries by ferry fall to 1.79M")
    [group] = groups(*({"title": title, "date": "03/04/2025"} for title in titles))
    assert group["reasons"] == ["S1 and S2 tell the same story within a day."]


def test_initials_that_fit_two_outlets_join_neither():
    outlets = ("IEA", "International Energy Agency", "Institute of Economic Affairs")
    assert len(groups(*({"outlet": outlet} for outlet in outlets))) == 3


SOURCES = st.fixed_dictionaries(
    {
        "outlet": st.sampled_from([None, "Gazette", "Post", "post.com"]) | st.text(max_size=5),
        "url": st.sampled_from([None, "gazette.com/a", "https://post.com"]) | st.text(max_size=8),
        "title": st.sampled_from([None, RECORD, f"{RECORD} - Post", "Port container volumes hit record"]) | st.text(),
        "date": st.sampled_from([None, "2025-01-20", "2025-01-21", "2025-01-22"]),
    }
)


@given(st.lists(SOURCES, max_size=7), st.randoms())
def test_every_merge_has_a_reason_and_order_changes_nothing(fields, random):
    sources = [Source(id=str(number), **source) for number, source in enumerate(fields)]
    found = group_by_origin(sources)
    shuffled = group_by_origin(random.sample(sources, len(sources)))
    assert all(len(group["reasons"]) == len(group["sources"]) - 1 for group in found)
    assert {frozenset(group["sources"]) for group in found} == {frozenset(group["sources"]) for group in shuffled}


@pytest.mark.parametrize(
    "address",
    ["file:///reports/port.pdf", "s3://bucket/port.pdf", "http://intranet/port", r"\\nas\port", "urn:isbn:123"],
)
def test_one_address_listed_twice_is_one_origin_whatever_its_scheme(address):
    assert len(groups({"url": address}, {"url": f" {address}#page=2"}, {"url": address + "2"})) == 2


@pytest.mark.parametrize("stand_in", ["N/A", "none", "#", "https://", "about:blank", "not available"])
def test_a_stand_in_for_an_address_joins_nothing(stand_in):
    assert len(groups({"url": stand_in}, {"url": stand_in})) == 2


@pytest.mark.parametrize(
    "link",
    [
        "https://www.bing.com/news/apiclick.aspx?ref=x&url=https%3a%2f%2f{}%2fa&c=1",
        "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2F{}%2Fa&data=05",
        "https://l.facebook.com/l.php?u=https%253A%252F%252F{}%252Fa",
        "//duckduckgo.com/l/?uddg=https%3A%2F%2F{}%2Fa",
        "https://r.search.yahoo.com/_ylt=A/RU=https%3a%2f%2f{}%2fa/RK=2",
        "https://urldefense.com/v3/__https://{}/a__;!!x$",
        "https://archive.ph/2024/https://{}/a",
        "https://r.jina.ai/https://{}/a",
        "https://href.li/?https://{}/a",
        "https://webcache.googleusercontent.com/search?q=cache:{}/a",
        "[Story](https://archive.is/newest/{}/a)",
        "<https://{}/a>",
        "https://t.umblr.com/redirect?z=https%3A%2F%2F{}%2Fa",
        "https://urldefense.proofpoint.com/v2/url?u=https-3A__{}_a&d=x",
        "view-source:https://{}/a",
        "Story, https://{}/a.",
        "[Story](https://{}/a).",
        "https://{}/a?utm_source=https://feed.example/&ref=https://feed.example/",
    ],
)
def test_a_link_is_of_the_site_that_it_leads_to(link):
    addresses = link.format("gazette.example"), link.format("courier.example"), "https://gazette.example/a"
    assert [group["sources"] for group in groups(*({"url": url} for url in addresses))] == [["S1", "S3"], ["S2"]]
