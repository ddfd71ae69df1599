import numpy as np

from jurybox.core.stats.centring import centred

GROUP = np.array([0, 3, 0])


def test_each_value_loses_the_mean_of_its_group():
    assert centred(np.array([1.0, 7.0, 5.0]), GROUP).tolist() == [-2, 0, 2]


def test_the_mean_may_be_weighted():
    assert centred(np.array([1.0, 7.0, 5.0]), GROUP, np.array([3.0, 1.0, 1.0])).tolist() == [-1, 0, 3]


def test_columns_are_centred_apart():
    assert centred(np.array([[1.0, 0.0], [7.0, 7.0], [5.0, 2.0]]), GROUP).tolist() == [[-2, -1], [0, 0], [2, 1]]
