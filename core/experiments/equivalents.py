"""The objective in use, and the settings that give the same fit in other tools."""

from typing import Literal

from pydantic import Field

from core.settings.fields import Part


class Equivalent(Part):
    tool: str
    """Such as "scikit-learn", or a textbook's objective."""
    setting: str
    """Such as "Ridge(alpha=3)"."""
    rule: str
    """Such as "alpha = nλ"."""


class Objective(Part):
    """J = (1/n) Σ loss + λ [ α ‖β‖₁ + (1 − α)/2 ‖β‖² ]"""

    loss: Literal["squared", "cross_entropy"]
    n: int
    lam: float = Field(alias="lambda")
    l1_ratio: float
    """α: 0 for ridge and 1 for the lasso."""
    equivalents: list[Equivalent]
