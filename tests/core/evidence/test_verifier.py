import pytest

from jurybox.core.evidence.verifier import remark_repeats_claim


@pytest.mark.parametrize(
    ("claim", "remark"),
    [
        ("It sold 1.49 million cars in 2024.", "amount (sources say 1.49M)"),
        ("It sold 1.49 million cars.", "sources say 1,490,000"),
        ("It sold 1 490 000 cars.", "1,49 Mio."),
        ("It sold 1.49 million cars.", "149万"),
        ("It sold 1.49 million cars.", "sources say 1.49m, up from 1.2m in 2023"),
        ("It raised $2.5 billion.", "sources say USD 2,500 million"),
        ("It raised $2.5bn.", "sources say 2.50B"),
        ("Prices rose twenty-four percent.", "sources say 24.0%"),
        ("It has two million users.", "one source says 2M"),
        ("It employs 2030 people.", "sources say 2,030"),
        ("It employs 2030 people.", "sources say 2030"),
        ("It sold 1.49 million cars in 40 countries.", "three sources [1][2] say 1.49M"),
        ("It sold 1.49 million cars.", "1.49M vs 1.49 million"),
        ("It sold 1.49 million cars.", "sources say 1.49M vs 1.2M a year earlier"),
        ("It sold over 1.49 million cars.", "sources say more than 1.49M"),
        ("It sold 2-3 million cars.", "sources say 2M to 3M"),
        ("It sold half a million cars.", "sources say 500,000"),
        ("It sold one and a half million cars.", "sources say 1.5M"),
        ("It sold two hundred and fifty thousand cars.", "sources say 250k"),
        ("Prices fell 4%.", "sources say −4.0%"),
        ("Rates rose 0.25 percentage points.", "sources say 25 basis points"),
        ("The bridge is 2.5 km long.", "sources say 2,500 m"),
    ],
)
def test_a_remark_that_gives_the_claims_figure_is_flagged(claim, remark):
    assert remark_repeats_claim(claim, remark)


@pytest.mark.parametrize(
    ("claim", "remark"),
    [
        ("Prices rose 4% in 2023.", "amount (sources say 9% in 2023)"),
        ("It sold 1.49 million cars.", "sources say 1.49 billion"),
        ("It sold 1.49 million cars.", "sources say 149 million"),
        ("It sold 1.49 million cars.", "sources say 1.2M, not 1.49M"),
        ("It sold 1.49 million cars.", "the claim says 1.49M but sources say 1.2M"),
        ("It sold 1.49 million cars.", "no source mentions 1.49M"),
        ("It sold 1.49 million cars, up 12%.", "sources say 1.49M, up 9%"),
        ("Prices rose 4%.", "4 sources disagree"),
        ("Prices rose 4%.", "sources say they fell 4%"),
        ("Growth was 4%.", "sources say -4%"),
        ("It raised $5M.", "sources say €5M"),
        ("It opened on 5 March 2024, in Q1.", "sources say 5 April 2024, in Q1"),
        ("COVID-19 closed it.", "COVID-19 did not"),
        ("It sold 1.49 million cars.", ""),
        ("It has 3 plants.", "3 sources say 5"),
        ("It sold 1.49 million cars in 2024.", "date (sources say 1.49M in 2023)"),
        ("It sold 1.49 million cars in 2024.", "sources say 1.2M in 2024 and 1.49M in 2023"),
        ("It sold 1.49 million cars.", "sources say 1.2M, down from 1.49M"),
        ("It sold 1.49 million cars.", "1.49M vs 1.2M"),
        ("It sold 1.49 million cars.", "the answer says 1.49M; sources say 1.2M"),
        ("It sold 1.49 million cars.", "1.49M is too high"),
        ("It sold over 2 million cars.", "sources say under 2M"),
        ("The trip takes 3 hours.", "sources say 3 days"),
        ("It was founded 1998.", "sources say founded 1998 elsewhere"),
        ("The S&P 500 rose 24%.", "sources say the S&P 500 was flat"),
        ("It opened on March 5.", "sources say April 5"),
    ],
)
def test_a_real_contradiction_is_not_flagged(claim, remark):
    assert not remark_repeats_claim(claim, remark)
