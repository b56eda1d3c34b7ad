"""The training loop: passes over the rows, steps, and the record of each epoch."""

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import kernel
from core.solvers.descent.draws import Places, after, shuffle
from core.solvers.descent.linear import new_room, pass_batches, pass_tiles
from core.solvers.descent.network import new_block, pass_network
from core.solvers.descent.step import (
    BEST,
    LATEST,
    LEARN,
    TRAIN,
    VALIDATION,
    WEIGHTS,
    Method,
    sizes,
    step,
)
from core.solvers.lanes import LANES, load, store

Rows = tuple[Floats, Floats, Ints, Floats, Floats]
"""x (sets, rows, inputs) and y (runs, rows), validation rows last; the order of the training rows;
the tiles of the training rows, and of the validation rows."""
Progress = tuple[Floats, Floats, Places]
"""The state; each run's dropout; the place of the next random number."""
Settings = tuple[int, int, bool, bool, int, int, int, int, float, bool, bool, int]
"""The fields of a `Method`. numba takes a plain tuple from Python much sooner."""
Record = tuple[Floats, Ints, Floats, Ints]
"""The history (runs, 3, epochs); each epoch's slot among the snapshots, or −1; the snapshots
(runs, latest | best, slots, parameters); each run's last recorded epoch, and its best."""

# The rows of the history are TRAIN, VALIDATION and this.
OBJECTIVE = 2
# Training ends once the objective is this many times what it was at the start, or overflows.
_BLOWN_UP = 1e8
OVERFLOWING = 1e250


@kernel(once=True)
def _remember(state: Floats, run: int, is_best: bool, snapshots: Floats, slot: int) -> None:
    for k in range(0, state.shape[2], LANES):
        latest = load(state, (run, WEIGHTS, k))
        best = latest if is_best else load(state, (run, BEST, k))
        store(state, (run, LATEST, k), latest)
        store(state, (run, BEST, k), best)
        if slot >= 0:
            store(snapshots, (run, 0, slot, k), latest)
            store(snapshots, (run, 1, slot, k), best)


@kernel(
    "i8(Tuple((f8[:, :, ::1], f8[:, ::1], i8[::1], f8[:, :, :, ::1], f8[:, :, :, ::1])), "
    "Tuple((f8[:, :, ::1], f8[::1], u8[::1])), i8[::1], "
    "Tuple((i8, i8, b1, b1, i8, i8, i8, i8, f8, b1, b1, i8)), "
    "Tuple((f8[:, :, ::1], i8[::1], f8[:, :, :, ::1], i8[:, ::1])), i8, i8, f8)"
)
def run_epochs(
    rows: Rows,
    runs: Progress,
    live: Ints,
    settings: Settings,
    record: Record,
    first: int,
    last: int,
    reach: float,
) -> int:
    """Take the `live` runs through epochs `first` to `last`. Epoch 0 only measures the start.

    Returns how many have not ended, and moves those to the front of `live`.

    Given a `reach`, such that no loss is above reach · (1 + ‖w‖²), the loss is measured only at
    epochs with a slot. If that bound ever allows that a run has blown up, −1 is returned.
    """
    x, y, order, train_tiles, held_tiles = rows
    (state, dropouts, place), method = runs, Method(*settings)
    room, block, losses = new_room(method, len(state)), new_block(method), np.empty(len(state))
    history, slots, snapshots, epochs = record
    whole = method.batch == method.rows
    # With one plain step an epoch, the pass that measures also gives the next step's gradient.
    plain = whole and not method.drops
    watched = VALIDATION if method.held_rows else TRAIN

    for epoch in range(first, last + 1):
        measuring = not reach or epoch == 0 or slots[epoch] >= 0
        if epoch and not whole:
            shuffle(order, place)
        for job in range(LEARN if epoch else TRAIN, watched + 1):
            learning, sloping = job == LEARN, job == (TRAIN if plain else LEARN)
            count = method.held_rows if job == VALIDATION else method.rows
            if not (sloping or (measuring and not learning)):
                pass
            elif method.size:
                for run in live:
                    losses[run] = pass_network(
                        x,
                        y,
                        order,
                        state,
                        run,
                        method,
                        dropouts[run],
                        place[0],
                        block,
                        job,
                        sloping,
                    )
                if learning and method.drops:
                    place[0] = after(place[0], method.rows * method.size)
            elif learning and not whole:
                pass_batches(x, y, order, state, live, method, dropouts, place, room)
            else:
                tiles = held_tiles if job == VALIDATION else train_tiles
                wanted = learning, sloping, measuring and not learning
                pass_tiles(tiles, count, state, live, method, dropouts, place, room, wanted, losses)
            for run in live:
                if learning and whole:
                    step(state, run, method.rows, method)
                elif measuring and not learning:
                    history[run, job, epoch] = losses[run] / count

        going = 0
        for run in live:
            penalty, squares = sizes(state, run)
            ceiling = min(_BLOWN_UP * (1.0 + history[run, OBJECTIVE, 0]), OVERFLOWING)
            if reach and epoch and not reach * (1.0 + squares) + penalty < ceiling:
                return -1
            ended = False
            if measuring:
                objective = history[run, TRAIN, epoch] * (1.0 if method.classes else 0.5) + penalty
                history[run, OBJECTIVE, epoch] = objective
                if epoch and not objective < OVERFLOWING:  # NaN too
                    continue
                best = epochs[run, 1]
                if history[run, watched, epoch] < history[run, watched, best]:
                    best = epoch
                epochs[run, 0], epochs[run, 1] = epoch, best
                _remember(state, run, best == epoch, snapshots, slots[epoch])
                ended = epoch > 0 and (epoch - best >= method.patience or objective > ceiling)
            if not ended:
                live[going] = run
                going += 1
        live = live[:going]
        if not going:
            break
    return len(live)
