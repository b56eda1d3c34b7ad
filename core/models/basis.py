"""What every basis offers: it turns inputs into the columns that a linear model weighs."""

from typing import Protocol

from core.arrays import Floats


class Basis(Protocol):
    """A basis as learnt from a stack of training sets, each from its own rows alone."""

    @property
    def width(self) -> int:
        """The number of columns."""

    def columns(self, x: Floats) -> Floats:
        """From x (sets or 1, rows, inputs) to a new C-order array (sets, width, rows)."""

    def names(self) -> list[str]:
        """A name for each column, as learnt from the first set."""
