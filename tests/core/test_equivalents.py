"""The scikit-learn setting that /fit names gives the same fit when it is run."""

import numpy as np
import pytest
from sklearn import linear_model

from tests.oracle import features, inline, run


@pytest.mark.parametrize("task", ["regression", "classification"])
@pytest.mark.parametrize("penalty", ["none", "ridge", "lasso", "elastic_net"])
def test_the_named_estimator_finds_the_same_weights(penalty, task):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(120, 3))
    y = x[:, 0] - x[:, 1] / 2 + rng.logistic(size=120)
    y = y if task == "regression" else (y > 0) * 1.0
    model = {"penalty": penalty, "lambda": 0.05} if penalty != "none" else {}
    fit = run("fit", data=inline(x, y, task=task), model=model)
    (setting,) = (row.setting for row in fit.objective.equivalents if row.tool == "scikit-learn")
    peer = eval(setting, dict(vars(linear_model))).set_params(tol=1e-10)
    if "max_iter" in peer.get_params():
        peer.set_params(max_iter=10_000)
    peer.fit(features(1).fit_transform(x), y)
    np.testing.assert_allclose(fit.standardized_coefficients, peer.coef_.ravel(), atol=1e-6)
