"""From a table and a choice of columns to the complete, numeric rows that a model needs."""

import difflib
import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Dataset
from core.data.inline import inline_columns
from core.data.table import Column, Table, caveats_of, require_distinct
from core.data.targets import as_classes, default_task, likely_target
from core.limits import LIMITS
from core.messages import Note, Refusal, listing
from core.models.inputs import Input
from core.settings.data import Inline
from core.settings.fields import Task

_REMEMBERED = 8
_remembering = threading.Lock()


def select(
    table: Table,
    target: str | None,
    features: list[str] | None,
    task: Task | None,
    positive: str | float | None,
) -> Dataset:
    """The rows of `table` that have the target and every feature.

    The result is remembered with the table and shared between requests: never write to it.
    """
    key = (target, None if features is None else tuple(features), task, positive)
    dataset = table.selections.get(key)
    if dataset is None:
        outcome = _target(table, target)
        columns, notes = _features(table, outcome, features)
        dataset = _dataset(columns, outcome, task, positive, ("features", "target"))
        dataset = replace(dataset, notes=(*notes, *dataset.notes))
        _remember(table, key, dataset)
    return dataset


def from_inline(data: Inline) -> Dataset:
    """The complete rows among those given in a request."""
    features, target = inline_columns(data)
    return _dataset(features, target, data.task, data.positive, ("x", "y"))


def default_features(table: Table, target: str | None) -> list[Column]:
    """Every other column, except labels and those that are unreadable or mostly empty."""
    return [
        column
        for column in table.columns
        if column.name != target
        and column.type != "label"
        and not column.problem
        and 2 * column.missing <= table.rows
    ]


def _target(table: Table, name: str | None) -> Column:
    if name is None:
        name = table.target or likely_target(table.columns)
    if name is None:
        raise Refusal(
            "The table has no well-filled column of numbers or classes to predict. Name the "
            "target, or change a column's type in the preview.",
            "data", "target",
        )  # fmt: skip
    (column,) = _usable(table, [name], "target")
    if column.type == "date":
        raise Refusal(
            f"“{name}” holds dates, which can be a feature but not the target. Choose a column "
            "of numbers or classes.",
            "data", "target",
        )  # fmt: skip
    return column


def _features(
    table: Table, target: Column, names: list[str] | None
) -> tuple[list[Column], list[Note]]:
    if names is not None:
        if target.name in names:
            raise Refusal(
                f"“{target.name}” is the target, so it cannot also be a feature. Take it out of "
                "the features.",
                "data", "features",
            )  # fmt: skip
        require_distinct(names, "features")
        return _usable(table, names, "features"), []
    columns = default_features(table, target.name)
    taken = {target, *columns}
    skipped = [c for c in table.columns if c not in taken and c.type != "label"]
    if not columns:
        raise Refusal(
            next((column.problem for column in skipped if column.problem), None)
            or f"Besides “{target.name}”, the table has no well-filled column to predict from. "
            "Check the delimiter and the columns' types in the preview.",
            "data", "features",
        )  # fmt: skip
    reasons = [c.problem or f"“{c.name}” is mostly empty." for c in skipped[:3]]
    message = f"Not used as features: {listing([c.name for c in skipped])}. {' '.join(reasons)}"
    return columns, [Note(code="columns_unused", message=message)] if skipped else []


def _usable(table: Table, names: Sequence[str], field: str) -> list[Column]:
    columns = {column.name: column for column in table.columns}
    for name in names:
        if name not in columns:
            near = difflib.get_close_matches(name[:100], [c for c in columns if len(c) < 100], 1)
            hint = f"Did you mean “{near[0]}”?" if near else f"It has {listing([*columns], 12)}."
            raise Refusal(f"The table has no column “{name}”. {hint}", "data", field)
        if problem := columns[name].problem:
            raise Refusal(problem, "data", field)
        if columns[name].type == "label":
            raise Refusal(
                f"“{name}” is a label: it names rows and says nothing about new ones. Choose "
                "another column, or change its type in the preview.",
                "data", field,
            )  # fmt: skip
    return [columns[name] for name in names]


def _dataset(
    features: Sequence[Column],
    target: Column,
    task: Task | None,
    positive: str | float | None,
    fields: tuple[str, str],
) -> Dataset:
    """`fields` names the parts of the request that gave the features and the target."""
    x_field, y_field = fields
    used = [*features, target]
    rows, notes = _complete_rows(used, y_field if target.missing == len(target.values) else x_field)
    for column in used:
        _require_in_range(column, rows, y_field if column is target else x_field)
    notes += caveats_of(used)

    task = task or default_task(target, positive)
    y, classes = target.values[rows], None
    if task == "classification" or default_task(target, positive) == "classification":
        y, classes = as_classes(target, y, positive, y_field)
    if task == "regression" and classes:
        message = f"“{target.name}” is taken as 1 for “{classes[1]}” and 0 for “{classes[0]}”."
        notes.append(Note(code="target_coded", message=message))
        classes = None

    x, inputs, coding = _encode(features, rows, x_field)
    return Dataset(
        x=x,
        y=y,
        inputs=inputs,
        target=target.name,
        task=task,
        source_rows=rows,
        dropped=len(target.values) - len(rows),
        classes=classes,
        notes=(*notes, *coding),
    )


def _complete_rows(used: Sequence[Column], field: str) -> tuple[Ints, list[Note]]:
    total = len(used[0].values)
    gappy = sorted((column for column in used if column.missing), key=lambda c: -c.missing)
    if not gappy:
        return np.arange(total), []
    incomplete = np.zeros(total, dtype=bool)
    for column in gappy:
        incomplete |= np.isnan(column.values)
    rows = np.flatnonzero(~incomplete)
    gaps = listing([f"{column.name} ({column.missing:,})" for column in gappy])
    if not len(rows):
        raise Refusal(
            f"No row is complete: values are missing in {gaps}. Fill them in, or leave out the "
            "emptiest column.",
            "data", field,
        )  # fmt: skip
    message = f"Left out {total - len(rows):,} of {total:,} rows, for missing values in {gaps}."
    return rows, [Note(code="rows_dropped", message=message)]


def _require_in_range(column: Column, rows: Ints, field: str) -> None:
    huge = (np.abs(column.values) > LIMITS.magnitude)[rows]
    if huge.any():
        row = rows[huge.argmax()]
        raise Refusal(
            f"“{column.name}” is {column.values[row]:.3g} in row {row + 1:,}, and numbers can be "
            f"at most {LIMITS.magnitude:g} in size. Correct it, or use a larger unit.",
            "data", field,
        )  # fmt: skip


def _encode(
    features: Sequence[Column], rows: Ints, field: str
) -> tuple[Floats, tuple[Input, ...], list[Note]]:
    """Numbers and dates stay as they are. A category becomes one indicator for each level but
    the baseline, whose effect is in the intercept."""
    present = {
        column: _baseline_first(np.bincount(column.values[rows].astype(np.int64)))
        for column in features
        if column.type == "category"
    }
    # A category with one level keeps it, and is then reported like any other constant column.
    marked = {column: found[1:] if len(found) > 1 else found for column, found in present.items()}
    width = len(features) + sum(len(levels) - 1 for levels in marked.values())
    if marked and (width > LIMITS.terms or width * len(rows) > LIMITS.held_numbers):
        widest = max(present, key=lambda column: len(present[column]))
        raise Refusal(
            f"With a column for each level, the features make {width:,} columns of "
            f"{len(rows):,} rows. The most is {LIMITS.terms:,} columns and "
            f"{LIMITS.held_numbers:,} cells. Leave out “{widest.name}”, which has "
            f"{len(present[widest]):,} levels.",
            "data", field,
        )  # fmt: skip

    x = np.empty((len(rows), width))
    inputs: list[Input] = []
    for column in features:
        values, start = column.values[rows], len(inputs)
        if column in marked:
            baseline = column.levels[present[column][0]]
            for level in (column.levels[i] for i in marked[column]):
                marks = (column.name, level, baseline)
                inputs.append(Input(f"{column.name}[{level}]", "indicator", marks))
            x[:, start : len(inputs)] = values[:, None] == marked[column]
        else:
            inputs.append(Input(column.name, "date" if column.type == "date" else "number"))
            x[:, start] = values
    baselines = [
        f"“{c.levels[found[0]]}” for {c.name}" for c, found in present.items() if found[1:].size
    ]
    message = f"Each level of a category is compared with a baseline: {listing(baselines)}."
    return x, tuple(inputs), [Note(code="baseline_levels", message=message)] if baselines else []


def _baseline_first(counts: Ints) -> Ints:
    """The levels that occur. The first is the baseline, unless it is a rarity among common ones.

    A baseline that the training rows lack would leave the other levels nothing to be compared with.
    """
    found = np.flatnonzero(counts)
    baseline = np.argmax(counts >= 3) if counts.max() >= 10 else found[0]
    return np.append(baseline, found[found != baseline])


def _remember(table: Table, key: object, dataset: Dataset) -> None:
    def size(kept: Dataset) -> int:
        return kept.x.nbytes + kept.y.nbytes + kept.source_rows.nbytes

    if size(dataset) > table.selection_bytes:
        return
    with _remembering:
        kept = table.selections
        kept[key] = dataset
        while len(kept) > _REMEMBERED or sum(map(size, kept.values())) > table.selection_bytes:
            del kept[next(iter(kept))]
