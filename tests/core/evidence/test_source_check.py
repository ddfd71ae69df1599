from datetime import date

import pytest

from jurybox.core.errors import InvalidInput
from jurybox.core.evidence.report import FactCheck, ReportLimits
from jurybox.core.evidence.source_check import audit_report
from jurybox.core.voting.validation import validate

CLAIM = {"id": "C1", "text": "The port handled 4.1 million containers in 2024.", "verdict": "Supported"}


def audit(*dates, **claim):
    sources = [{"id": f"S{number}", "date": written} for number, written in enumerate(dates, 1)]
    report = validate(FactCheck, {"claims": [CLAIM | {"sources": sources} | claim]})
    return audit_report(report, date(2026, 1, 1))[0]


def test_a_source_from_before_the_period_ended_is_dropped_with_its_reason():
    found = audit("2024-12-30", "2024-12-31", "2025-01-20")
    assert (found["listed"], found["usable"], found["origins"]) == (3, 2, 2)
    assert found["dropped"] == [
        {"id": "S1", "reason": "Published 2024-12-30, before the claim's period ended on 2024-12-31."}
    ]


def test_an_ambiguous_date_is_dropped_only_if_every_reading_is_too_early():
    found = audit("03/04/2025", "04/03/2025", 2025, "March 2025", "01/02/2025", text="Sales rose in Q1 2025.")
    assert [source["id"] for source in found["dropped"]] == ["S5"]


def test_a_reading_that_is_still_to_come_saves_no_source():
    found = audit("30/06/24", "25/06/24")  # Year first, they are 2030 and 2025.
    assert [source["id"] for source in found["dropped"]] == ["S1"]


def test_an_undated_source_stays_and_is_marked():
    found = audit(None, "", "some time ago", "2025-02-01")
    assert (found["usable"], found["undated"]) == (4, ["S1", "S2", "S3"])


def test_a_forecast_keeps_its_sources():
    found = audit("2019-01-01", text="Traffic will double by 2040.")
    assert (found["usable"], found["forecast"]) == (1, True)


@pytest.mark.parametrize(
    ("verdict", "ruling", "flag"),
    [
        ("supported (the rumour of 4.1M was contradicted)", "supported", False),
        (" NOT ENOUGH EVIDENCE.", "not_enough_evidence", False),
        ("Contradicted: amount (sources say 4.1M)", "contradicted", True),
    ],
)
def test_only_the_start_of_a_verdict_is_the_verdict(verdict, ruling, flag):
    found = audit(verdict=verdict)
    assert (found["verdict"], found["verifier_flag"]) == (ruling, flag)


@pytest.mark.parametrize(
    ("report", "loc", "named"),
    [
        ({"claims": [CLAIM | {"verdict": "Unsupported"}]}, ("claims", 0, "verdict"), "'C1'"),
        ({"claims": [CLAIM | {"period_end": "soon"}]}, ("claims", 0, "period_end"), "'C1'"),
        ({"claims": [CLAIM, CLAIM]}, ("claims", 1, "id"), "'C1'"),
        ({"claims": [], "findings": [{"id": "F1", "severity": "HIGH"}]}, ("findings", 0, "severity"), "'F1'"),
    ],
)
def test_an_unreadable_report_is_refused_by_name(report, loc, named):
    with pytest.raises(InvalidInput) as error:
        validate(FactCheck, report)
    [fault] = error.value.faults
    assert fault.loc == loc
    assert named in fault.msg


def test_another_tools_keys_nulls_and_numeric_ids_are_accepted():
    report = validate(FactCheck, {"tool": "x", "claims": [CLAIM | {"id": 7, "sources": None}], "findings": None})
    assert (report.model_extra, report.claims[0].id, report.claims[0].sources) == ({"tool": "x"}, "7", [])


def test_a_report_past_a_limit_is_refused():
    report = validate(FactCheck, {"claims": [CLAIM | {"sources": [{"id": "S1"}, {"id": "S2"}]}]})
    with pytest.raises(InvalidInput, match="2 sources; the limit is 1"):
        report.check_size(ReportLimits(sources=1))
    with pytest.raises(InvalidInput, match="1 claims; the limit is 0"):
        report.check_size(ReportLimits(claims=0))


@pytest.mark.parametrize(
    "written", ["1969-12-31T19:00:00-05:00", "Wed, 31 Dec 1969 16:00:00 PST", "12/31/1969", "1601-01-01T00:00:00Z"]
)
def test_an_epoch_is_no_date_in_any_zone(written):
    assert audit(written)["undated"] == ["S1"]


@pytest.mark.parametrize(
    ("text", "period_end"),
    [
        ("The 2024 budget was approved in May 2023.", "2023-05-31"),
        ("In March 2023 the council signed a lease that runs until 2025.", "2023-03-31"),
        ("In May 2023 the board voted to close the port in 2025.", "2023-05-31"),
        ("The firm hired a chief in May 2023, on a contract that expires in June 2025.", "2023-05-31"),
        ("Parliament debated the FY2025 budget on 3 May 2023.", "2023-05-03"),
        ("Tickets for the 2024 Olympics went on sale in February 2023.", "2023-02-28"),
        ("In May 2023 the firm said it would close the plant in 2025.", "2023-05-31"),
        ("The lease, signed March 2023, ends in 2025.", "2023-03-31"),
        ("Sales for 2024 exceeded the forecast in May 2023.", "2024-12-31"),
        ("The 2024 budget, approved in May 2023, was overspent.", "2024-12-31"),
        ("Approved in 2019, the plant produced 4 million tonnes by 2023.", "2023-12-31"),
        ("The lease, signed in 2019, ran until 2023.", "2023-12-31"),
        ("Budgets were approved in 2022 and 2023.", "2023-12-31"),
        ("The law was passed in 2022 and signed in March 2023.", "2023-03-31"),
    ],
)
def test_a_later_year_that_a_claim_only_names_is_not_its_period(text, period_end):
    assert audit(text=text)["period_end"] == period_end


@pytest.mark.parametrize(
    "text",
    [
        "The 2025 timetable was published in April 2023.",
        "The 2025 timetable was first published on 3 April 2023.",
        "The timetable for 2025 was published in April 2023.",
        "The 2025 annual report was published in April 2023.",
        "The FY2025 budget was approved and published in April 2023.",
        "The 2025 timetable, published in April 2023, has 40 trains a day.",
        "Published in April 2023, the 2025 timetable has 40 trains a day.",
        "The 2025 figures released in April 2023 are provisional.",
        "The timetable was published in April 2023 and takes effect in 2025.",
        "The operator said in April 2023 that the line closes in 2025.",
        "The operator announced in April 2023 that the 2025 timetable has 40 trains a day.",
    ],
)
def test_a_source_may_vouch_for_a_publication_that_names_a_later_year(text):
    found = audit("March 2023", "June 2023", text=text)
    assert [source["id"] for source in found["dropped"]] == ["S1"]


@pytest.mark.parametrize(
    ("text", "period_end"),
    [
        ("Sales for 2024 exceeded the forecast published in May 2023.", "2024-12-31"),
        ("2024 sales are above the forecast published in May 2023.", "2024-12-31"),
        ("Figures published in June 2024 show that sales rose in 2024.", "2024-12-31"),
        ("The 2024 budget, published in May 2023, was overspent.", "2024-12-31"),
        ("A study published in March 2025 found that sales rose in 2023.", "2023-12-31"),
        ("The 2024 results were published in March 2025.", "2024-12-31"),
    ],
)
def test_a_publication_that_a_claim_only_cites_is_not_its_period(text, period_end):
    assert audit(text=text)["period_end"] == period_end
