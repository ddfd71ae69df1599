import pytest

from jurybox.server.pages.charts import Axis


@pytest.mark.parametrize(
    ("axis", "ticks"),
    [
        (Axis.around([263, None, 1602]), [500, 1000, 1500]),
        (Axis.around([-1.07, 0.91]), [-1, -0.5, 0, 0.5]),
        (Axis.around([3]), [2.5, 3, 3.5]),
        (Axis.in_tenths([0.056, 0.639]), [0, 0.2, 0.4, 0.6]),
        (Axis.in_tenths([0.99]), [0.8, 0.9, 1]),
    ],
)
def test_ticks_are_round_and_the_values_fill_the_axis(axis, ticks):
    assert axis.ticks == ticks
