"""One workload's contestants, and its line in the report."""

from dataclasses import dataclass, field

from benchmarks.timing import milliseconds

HEADER = (
    "| Workload | Fitscope | Peers | Ratio | Target |\n"  #
    "|---|---|---|---|---|"
)


@dataclass(frozen=True)
class Lap:
    name: str
    seconds: float | None
    """None for a peer that is absent or failed."""
    accuracy: str = ""

    def __str__(self) -> str:
        time = "" if self.seconds is None else milliseconds(self.seconds)
        return " ".join(filter(None, [self.name, time, self.accuracy and f"({self.accuracy})"]))


@dataclass
class Race:
    workload: str
    ours: Lap
    target: float
    peers: list[Lap] = field(default_factory=list)

    def __str__(self) -> str:
        assert self.ours.seconds
        peers = sorted(self.peers, key=lambda lap: lap.seconds or float("inf"))
        ratio = (peers[0].seconds or float("nan")) / self.ours.seconds
        verdict = f"{self.target:,g}×" + ("" if ratio >= self.target else ", **not met**")
        shown = f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.1f}×"
        others = "; ".join(map(str, peers))
        return f"| {self.workload} | {self.ours} | {others} | {shown} | {verdict} |"
