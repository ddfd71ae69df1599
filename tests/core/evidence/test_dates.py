from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurybox.core.evidence.dates import read_date
from jurybox.core.evidence.periods import find_period

TODAY = date(2026, 6, 15)


@pytest.mark.parametrize(
    "written",
    [
        "2025-03-04", "20250304", "2025/3/4", "2025.03.04", "2025-03-04T23:10:00-05:00", "2025-03-04 10:00 UTC",
        "4 March 2025", "March 4, 2025", "Mar. 4th, 2025", "the 4th of March, 2025", "04-Mar-25", "2025 Mar 4",
        "Tue, 04 Mar 2025 10:00:00 GMT", "4. März 2025", "4 mars 2025", "4 de marzo de 2025", "4 марта 2025 г.",
        "2025年3月4日", "2025년 3월 4일", "２０２５－０３－０４", "٢٠٢٥/٠٣/٠٤",
        "Published 2 May 2024, updated 4 March 2025", "Published 4 March 2025, accessed 1 May 2026",
        "4 Mar 25", "Mar 4, '25", "Mar.4,2025", "Tue Mar  4 10:00:00 +0000 2025", "2025 03 04", "20250304103000",
        "1741082400", "1741082400000", "4 मार्च 2025", "\u200e4 March 2025",
    ],
)  # fmt: skip
def test_a_day_is_read_however_it_is_written(written):
    assert read_date(written).exact_day == date(2025, 3, 4)


@pytest.mark.parametrize(
    ("written", "latest"),
    [
        ("03/04/2025", "2025-04-03"),
        ("04/03/2025", "2025-04-03"),
        ("13/04/2025", "2025-04-13"),
        ("04/13/25", "2025-04-13"),
        ("25/03/04", "2025-03-04"),
        ("March 2025", "2025-03-31"),
        ("2024-02", "2024-02-29"),
        ("03/2025", "2025-03-31"),
        ("06.2024", "2024-06-30"),
        ("(2024, March)", "2024-03-31"),
        ("2024", "2024-12-31"),
        ("2024b", "2024-12-31"),
        ("2024-00-00", "2024-12-31"),
        ("Q3 2024", "2024-09-30"),
        ("Spring 2024", "2024-12-31"),
        ("2023/24", "2024-12-31"),
        ("2024-02-31", "2024-02-29"),
        ("3 listopada 2024", "2024-12-31"),
    ],
)
def test_an_uncertain_date_reaches_to_its_latest_reading(written, latest):
    assert read_date(written).latest_end.isoformat() == latest


@pytest.mark.parametrize(
    "written",
    [
        None, "", " ", "n.d.", "last week", "March 4", "1970-01-01", "0001-01-01", "1403/01/02", "2019–present",
        "n.d. (accessed 2024-03-01)", "Dec 30, 2024 (updated Jan 3)", "12/24", "202401",
    ],
)  # fmt: skip
def test_a_field_that_names_no_time_is_undated(written):
    assert read_date(written) is None


@pytest.mark.parametrize(
    ("claim", "end"),
    [
        ("The port handled 4.1 million containers in 2024.", "2024-12-31"),
        ("2024 sales rose.", "2024-12-31"),
        ("In 2024 people bought more cars.", "2024-12-31"),
        ("Prices rose in 2024 despite the cuts.", "2024-12-31"),
        ("The 2022 floods hit 2030 homes.", "2022-12-31"),
        ("Sales in 2024 were above those of 2019.", "2024-12-31"),
        ("Output doubled between 2019 and 2023.", "2023-12-31"),
        ("Output doubled from 2019 to 2023.", "2023-12-31"),
        ("Output doubled over 2019–23.", "2023-12-31"),
        ("Output doubled in 2022-2023.", "2023-12-31"),
        ("Sales rose in Q3 2024.", "2024-09-30"),
        ("Sales rose in 3Q24.", "2024-09-30"),
        ("Sales rose in Q3'24.", "2024-09-30"),
        ("Sales rose in 2024-Q1.", "2024-03-31"),
        ("Sales rose in the second quarter of 2024.", "2024-06-30"),
        ("Sales rose in the first half of 2024.", "2024-06-30"),
        ("Sales rose in H2 2024.", "2024-12-31"),
        ("Sales rose in the first nine months of 2024.", "2024-09-30"),
        ("In 2024, first-quarter sales rose.", "2024-03-31"),
        ("Sales rose from January to March 2024.", "2024-03-31"),
        ("Sales rose in May 2024 by 2000 units.", "2024-05-31"),
        ("It opened on 5 March 2024.", "2024-03-05"),
        ("It opened on 03/04/2024.", "2024-03-04"),
        ("It opened in early 2024.", "2024-01-31"),
        ("Revenue rose in FY2024.", "2024-01-31"),
        ("Revenue rose in fiscal year 2023/24.", "2024-01-31"),
        ("Revenue rose in Q3 FY24.", "2023-10-31"),
        ("Revenue rose in the fiscal year ended June 30, 2024.", "2024-06-30"),
        ("They won the 2022-23 season.", "2023-01-31"),
        ("Crime fell in the 1990s.", "1999-12-31"),
        ("Prices have doubled since 2019.", "2019-01-01"),
        ("It was rare before 2020.", "2019-12-31"),
        ("Sales beat forecasts in 2024 and were higher than expected.", "2024-12-31"),
        ("Emissions fell in 2023, towards the 2030 target.", "2023-12-31"),
        ("Der Umsatz stieg im März 2024.", "2024-03-31"),
        ("2024年港口吞吐量创新高", "2024-12-31"),
        ("The town had a population of 2030 in 2021.", "2021-12-31"),
        ("In 2023 the port hired 2030.", "2023-12-31"),
        ("It reported 2024 sales of 17 million.", "2024-12-31"),
        ("It ended 2024 in profit.", "2024-12-31"),
        ("Growth in 2023 was 4%, against a forecast of 3%.", "2023-12-31"),
        ("The firm employed 2030 people in 2024.", "2024-12-31"),
        ("2030 small businesses closed in 2024.", "2024-12-31"),
        ("Its 2050 stores sold more in 2024.", "2024-12-31"),
        ("One in 2030 births was affected in 2024.", "2024-12-31"),
        ("Over 2000 firms closed in 1998.", "1998-12-31"),
        ("Cyberpunk 2077 sold 5 million copies in 2023.", "2023-12-31"),
        ("Der Hafen beschäftigte 2030 Menschen im Jahr 2024.", "2024-12-31"),
        ("The 2024 floods were worse than in 2019.", "2024-12-31"),
        ("2024 remains the hottest year.", "2024-12-31"),
        ("Sales rose in '24.", "2024-12-31"),
        ("From 2020 to 2024 jobs doubled.", "2024-12-31"),
        ("Between 2000 and 2100 people attended in 2024.", "2024-12-31"),
        ("Sales rose in quarter 3 of 2024.", "2024-09-30"),
        ("Sales rose in Q3/24.", "2024-09-30"),
        ("Sales rose in the first two weeks of 2024.", "2024-01-14"),
        ("Sales rose in the first week of March 2024.", "2024-03-07"),
        ("Sales rose in mid-March 2024.", "2024-03-10"),
        ("Sales have risen so far in 2024.", "2024-01-01"),
        ("Sales rose in 2024 despite a weak first quarter.", "2024-12-31"),
        ("In 2024 the port grew, with a record in July.", "2024-12-31"),
        ("Der Umsatz stieg im ersten Quartal 2024.", "2024-03-31"),
        ("Les ventes ont augmenté au deuxième trimestre 2024.", "2024-06-30"),
        ("Продажи выросли в III квартале 2024 года.", "2024-09-30"),
        ("2024年上半年港口吞吐量创新高", "2024-06-30"),
        ("According to a March 2025 report, sales reached 17 million in 2024.", "2024-12-31"),
        ("Sales reached 17 million in 2024 (Smith et al., 2025).", "2024-12-31"),
        ("Sales hit a record in 2024, the agency said in January 2025.", "2024-12-31"),
        ("The agency reported on 9 January 2025 that sales rose in 2024.", "2024-12-31"),
        ("Figures released in March 2025 show that sales rose in 2024.", "2024-12-31"),
        ("Sales rose in 2024, says a study published in March 2025.", "2024-12-31"),
        ("5,000 cases were reported in 2024, and fewer in 2023.", "2024-12-31"),
        ("Sales rose in 2022, 2023 and 2024.", "2024-12-31"),
        ("Sales rose in 2021, 2022, 2023, and 2024.", "2024-12-31"),
        ("It reported 2024 revenue of $5 billion.", "2024-12-31"),
        ("It posted 2024 net income of $5 billion.", "2024-12-31"),
        ("It hired 2024 production workers in 2021.", "2021-12-31"),
        ("A 2023 study found that ferries pollute.", "2023-01-01"),
        ("Sales reached 17 million in 2024, and are expected to grow.", "2024-12-31"),
        ("Sales reached 17M in 2024, twice what analysts had predicted.", "2024-12-31"),
        ("Women were twice as likely to be hired in 2024.", "2024-12-31"),
        ("The rate was set to 5% in 2024.", "2024-12-31"),
    ],
)
def test_a_claim_covers_the_latest_time_it_mentions(claim, end):
    period = find_period(claim, None, TODAY)
    assert (period.end.isoformat(), period.is_forecast) == (end, False)


@pytest.mark.parametrize(
    "claim",
    [
        "2030 people attended.",
        "The fire resulted in 2024 deaths.",
        "The line has 2025 sleepers.",
        "Staff grew from 1900 to 2023 employees.",
        "In March, 2030 people marched.",
        "Version 1.2.24 shipped.",
        "It costs $2024.",
        "It weighs 2020 kg.",
        "The index closed at 2024.",
        "The index reached 2024.5 on Friday.",
        "Flight 2024 was late.",
        "Order 120245 shipped.",
        "共有2030人参加",
        "The survey (n=2025) found support at 40%.",
        "The death toll was 2025.",
        "A crowd of 2025 gathered.",
        "2025 Ukrainian refugees arrived.",
        "It uses 2048-bit keys.",
        "Rent is 2025 per month.",
    ],
)
def test_a_quantity_is_not_a_year(claim):
    assert find_period(claim, None, TODAY).end is None


@pytest.mark.parametrize(
    "claim",
    [
        "Traffic will double by 2040.",
        "Sales rose in 2026.",
        "Sales are expected to reach 20 million in 2025.",
        "Sales could reach 20 million in 2025.",
        "The fund projects 3% growth in 2025.",
        "The outlook for 2025 is 3% growth.",
        "It'll double in 2025.",
        "It's going to double in 2025.",
        "In 2025, sales and profits will double.",
        "预计2025年吞吐量翻番",
    ],
)
def test_a_prediction_or_an_unfinished_period_is_a_forecast(claim):
    assert find_period(claim, None, TODAY).is_forecast


def test_a_stated_end_overrides_the_text():
    assert find_period("Revenue rose in FY2024.", "2024-06-30", TODAY).end == date(2024, 6, 30)


FRAGMENTS = ["2024", "1500", "2199", "99", "00", "31", "0", "Q4", "h4", "FY", "first ", "Sept", " months", "ſep", "İ"]


@given(st.lists(st.sampled_from([*FRAGMENTS, *" -/.,'s年月日"]) | st.text(max_size=2), max_size=12).map("".join))
def test_any_text_is_read_as_an_ordered_span_or_as_none(text):
    span = read_date(text)
    assert span is None or span.first <= span.earliest_end <= span.latest_end
    assert find_period(text, None, date.max).end != date.max
