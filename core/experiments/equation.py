"""A fit written as an equation, with just enough digits to reproduce its curve."""

from core.settings.fields import Part


class Summand(Part):
    coefficient: str
    """Rounded, such as "-2.91" or "1.2e-05"."""
    term: str
    """Such as "x^3", "x1*x2" or "(x - 2010)^2". Empty for the intercept."""


class Equation(Part):
    """ŷ, or for classes the log odds of class 1."""

    text: str
    """The right-hand side in the formula language."""
    summands: list[Summand]
    """The same as a sum; empty for a nonlinear formula."""
