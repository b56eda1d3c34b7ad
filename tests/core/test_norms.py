import numpy as np
import pytest

from core.experiments.norms import NormsRequest, norms
from core.messages import Refusal


def solve(**request):
    return norms(NormsRequest(**request))


@pytest.mark.parametrize(
    ("p", "solution", "norm"),
    [(0.5, (0, 1), 1), (1, (0, 1), 1), (2, (0.4, 0.8), 0.8**0.5), ("inf", (2 / 3, 2 / 3), 2 / 3)],
)
def test_closed_forms(p, solution, norm):
    result = solve(p=p, a=(1, 2), b=2)
    assert result.solution == pytest.approx(solution)
    assert result.norm == pytest.approx(norm)


@pytest.mark.parametrize("p", [0.1, 0.7, 1, 1.01, 1.5, 3, 40, "inf"])
@pytest.mark.parametrize(("a", "b"), [((3, -1), 2), ((-0.5, -4), -7), ((0, 2), 1), ((1, 1), 1)])
def test_the_ball_touches_the_line_at_the_solution_and_never_crosses_it(p, a, b):
    result = solve(p=p, a=a, b=b)
    ball, solution = np.array(result.ball), np.array(result.solution)
    np.testing.assert_allclose(np.array([solution, *result.line]) @ a, b)
    np.testing.assert_allclose(np.linalg.norm(ball, float(p), axis=1), result.norm)
    assert np.abs(ball @ a).max() == pytest.approx(abs(b))
    assert np.abs(ball - solution).sum(axis=1).min() < 1e-12
    assert result.ball[0] == result.ball[-1]
    assert np.abs(np.diff(ball, axis=0)).max() < 0.07 * result.norm


@pytest.mark.parametrize("p", [5e-324, 1e-9, 1 + 1e-15, 1e9, 1e308])
@pytest.mark.parametrize("a", [(1, 2), (1e-300, 1e100), (1e-90, -1e-90)])
def test_extreme_requests(p, a):
    result = solve(p=p, a=a, b=3)
    assert np.dot(result.solution, a) == pytest.approx(3)
    assert np.max(result.ball) == pytest.approx(result.norm)


@pytest.mark.parametrize(
    ("request_", "codes"),
    [
        ({}, []),
        ({"p": 1, "a": (2, -2)}, ["not_unique"]),
        ({"p": 1, "a": (2, -2), "b": 0}, []),
        ({"p": 0.5}, ["not_a_norm"]),
        ({"p": 0.5, "a": (1, 1)}, ["not_a_norm", "not_unique"]),
        ({"p": "inf", "a": (0, 1)}, ["not_unique"]),
        ({"p": 2, "a": (1, 1)}, []),
    ],
)
def test_notes(request_, codes):
    assert [note.code for note in solve(**request_).notes] == codes


@pytest.mark.parametrize("a", [(0, 0), (1e-320, 0)])
def test_no_line_within_reach_is_refused(a):
    with pytest.raises(Refusal, match="line"):
        solve(a=a)
