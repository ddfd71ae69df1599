"""The solver's curvature is right, whether the features are few, crowded or nearly all zero."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from jurybox.core.jury.fitting.softmax import Alternatives, FeatureBatch, _Likelihood


@pytest.mark.parametrize(("columns", "density"), [(5, 0.5), (40, 0.5), (40, 0.01)])
def test_the_hessian_sums_each_elections_covariance_of_features(columns, density):
    random, elections = np.random.default_rng(0), 1_100
    features = random.normal(size=(elections, 3, columns)) * (random.random((elections, 3, columns)) < density)
    chances, starts = random.dirichlet(np.ones(3), elections), 3 * np.arange(elections)
    batch = FeatureBatch(Alternatives(starts, starts, np.ones(3 * elections)), csr_array(features.reshape(-1, columns)))

    centred = features - np.einsum("er,erc->ec", chances, features)[:, None]
    expected = np.einsum("er,erc,erd->cd", chances, centred, centred)
    assert _Likelihood(batch).hessian(chances.ravel()) == pytest.approx(expected)
