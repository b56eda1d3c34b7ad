"""Every stated limit, in one place. GET /catalog publishes them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 50 * 2**20
    rows: int = 500_000
    columns: int = 2_000
    cells: int = 12_000_000
    degree: int = 30
    terms: int = 5_000
    formula_length: int = 300
    sweep_values: int = 500
    resamples: int = 5_000
    epochs: int = 100_000
    # Squares and sums of numbers up to this size stay finite.
    magnitude: float = 1e100
    # A picture of a larger table shows a sample of this many rows.
    drawn_points: int = 1_500
    # Numbers in one response, in an exported script, and in an array that is needed whole.
    response_numbers: int = 2_000_000
    script_numbers: int = 1_000_000
    held_numbers: int = 40_000_000
    # Estimated seconds of computing on one core.
    seconds: float = 30.0
    # Experiments in one POST /batch, and the estimated seconds that it gives to all of them.
    batch_requests: int = 16
    batch_seconds: float = 0.015


LIMITS = Limits()
