"""The sigmoid and tanh by arithmetic alone, which unlike a call to exp can be vectorised."""

from core.compiled import kernel
from core.solvers.lanes import Lanes, clamp

CERTAIN = 40.0
"""A score beyond this counts as this."""


@kernel(inline=True)
def _fraction[Numbers: (float, Lanes)](u: Numbers) -> tuple[Numbers, Numbers]:
    """(p, q) with tanh u ≈ p/q for small u, from Lambert's continued fraction."""
    s = u * u
    fourth = s * s
    p = u * ((135135.0 + 17325.0 * s) + fourth * (378.0 + s))
    return p, (135135.0 + 62370.0 * s) + fourth * (3150.0 + 28.0 * s)


@kernel(inline=True)
def tanh(x: float) -> float:
    """To about 5e-16: tanh(x/8), doubled three times by tanh 2u = 2 tanh u / (1 + tanh² u)."""
    p, q = _fraction(clamp(x, -20.0, 20.0) * 0.125)
    p, q = 2.0 * p * q, p * p + q * q
    p, q = 2.0 * p * q, p * p + q * q
    return 2.0 * p * q / (p * p + q * q)


@kernel(inline=True)
def chances[Numbers: (float, Lanes)](score: Numbers) -> tuple[Numbers, Numbers]:
    """(1 − p, p) for p = 1/(1 + e⁻ˢ). The smaller keeps its own digits, down to 4e-18.

    e²ᵘ = (1 + tanh u)/(1 − tanh u) gives the 16th root of the odds.
    """
    p, q = _fraction(clamp(score, -CERTAIN, CERTAIN) * 0.03125)
    against, towards = q - p, q + p
    for _ in range(4):
        against, towards = against * against, towards * towards
    both = against + towards
    return against / both, towards / both
