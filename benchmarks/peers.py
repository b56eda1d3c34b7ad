"""Fitscope beside its peers, on the same data, λ grid and one thread.

python -m benchmarks.peers [--only TEXT] [--seed N]
"""

import argparse
import re
import warnings
from itertools import chain

import httpx
from threadpoolctl import threadpool_limits

from benchmarks import curves, descent, paths
from benchmarks.race import HEADER
from benchmarks.server import serving
from benchmarks.timing import machine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern that workloads' names must hold")
    parser.add_argument("--seed", type=int, default=0, help="draws other data")
    options = parser.parse_args()

    def wanted(name: str) -> bool:
        return re.search(options.only, name, re.IGNORECASE) is not None

    # The peers run at their defaults, and say so at length when those stop them early.
    warnings.simplefilter("ignore")
    print(machine("scikit-learn", "mlxtend"), HEADER, sep="\n\n", flush=True)
    with (
        threadpool_limits(1),
        serving("--workers", "1") as (address, _),
        httpx.Client(base_url=address, trust_env=False) as http,
    ):
        for race in chain(
            paths.races(options.seed, wanted),
            curves.races(options.seed, wanted, http),
            descent.races(options.seed, wanted),
        ):
            print(race, flush=True)


if __name__ == "__main__":
    main()
