"""POST /norms: grow the ℓp ball until it touches the line a·w = b, and see where it touches.

    ‖w‖ₚ = (|w1|ᵖ + |w2|ᵖ)^(1/p)

For p > 1, Hölder's inequality puts the point at |wj| ∝ |aj|^(1/(p − 1)). For p ≤ 1 the ball's
corners touch first, so one weight is exactly 0: this is why the lasso is sparse.
"""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from core.arrays import Floats
from core.experiments.outlines import mirrored
from core.limits import LIMITS
from core.messages import Note, Refusal
from core.settings.fields import Block, Number, Result, setting


class NormsRequest(Block):
    p: Annotated[float, Field(gt=0)] | Literal["inf"] = setting(
        1,
        "p",
        "The power of the norm: any number above 0, or \"inf\". 1 is the lasso's and 2 is ridge's.",
        slider=(0.2, 20, "log"),
    )
    a: tuple[Number, Number] = setting((1, 2), "a", "The two coefficients of the line a·w = b.")
    b: Number = setting(2, "b", "The right-hand side of the line a·w = b.", slider=(-4, 4, 0.1))


class NormsResult(Result):
    solution: tuple[float, float]
    """The line's point of least norm. Of several, one; a note then says so."""
    norm: float
    ball: list[tuple[float, float]]
    """The level set through the solution, anticlockwise. The last point repeats the first."""
    line: list[tuple[float, float]]
    """Two points of the line, well beyond the ball on either side."""


def norms(request: NormsRequest) -> NormsResult:
    p, a = float(request.p), np.array(request.a, float)
    largest = float(np.abs(a).max())
    if largest == 0:
        raise Refusal("With a = (0, 0), a·w = b is not a line. Make one of the two nonzero.", "a")
    # The same line, with coefficients of at most 1 so that their powers cannot overflow.
    a, b = a / largest, request.b / largest
    if abs(b) > LIMITS.magnitude:
        raise Refusal("This line is too far from the origin. Make b smaller or a larger.", "b")

    direction = np.sign(a) * (
        np.abs(a) ** (1 / (p - 1)) if p > 1 else np.eye(2)[np.abs(a).argmax()]
    )
    direction[a == 0] = 0
    solution = b * direction / (a @ direction) + 0.0
    norm = float(np.abs(solution).max() * np.sum(np.abs(direction) ** p) ** (1 / p))
    along = 4 * (norm or 1) * np.array([a[1], -a[0]])
    return NormsResult(
        solution=solution.tolist(),
        norm=norm,
        ball=(norm * _unit_ball(p, np.abs(direction).min())).tolist(),
        line=np.array([solution - along, solution + along]).tolist(),
        notes=_notes(p, np.abs(a), b),
    )


def _unit_ball(p: float, touching: float) -> Floats:
    """The level set ‖w‖ₚ = 1, with a point in the direction (1, touching)."""
    if p >= 1:
        # The higher p, the more sharply the outline bends just before the diagonal.
        slopes = np.concatenate([np.linspace(0, 1, 33), np.linspace(0, 1, 17)[1:] ** (3 / p)])
        slopes = np.union1d(slopes, touching)
        across = (1 + slopes**p) ** (-1 / p)
        return mirrored(np.column_stack([across, across * slopes]))
    # Even steps in |w1|ᵖ and in w1 between them cover both the hollow and the thin spikes.
    shares = np.union1d(np.linspace(0.5, 1, 33), np.maximum(np.linspace(0, 1, 17) ** p, 0.5))[::-1]
    return mirrored(np.column_stack([shares, 1 - shares]) ** (1 / p))


def _notes(p: float, sizes: Floats, b: float) -> list[Note]:
    notes = []
    if p < 1:
        message = (
            "With p below 1 this is not a norm: the ball is not convex, so the triangle "
            "inequality fails."
        )
        notes.append(Note(code="not_a_norm", message=message))
    tie = None
    if p < 1 and sizes[0] == sizes[1]:
        tie = "Two corners of the ball touch the line at once"
    elif (p == 1 and sizes[0] == sizes[1]) or (p == np.inf and sizes.min() == 0):
        tie = "A whole side of the ball lies along the line"
    if tie and b:
        notes.append(Note(code="not_unique", message=f"{tie}, so this is not the only solution."))
    return notes
