"""Dates as people write them, as days since 1970-01-01."""

import re
from collections.abc import Sequence
from datetime import date
from math import nan

import numpy as np

from core.arrays import Floats
from core.data.reading.options import DateOrder

_MONTH_NAMES = (
    "january januar janvier enero", "february februar février febrero", "march märz mrz mars marzo",
    "april avril abril", "may mai mayo", "june juni juin junio", "july juli juillet julio",
    "august août agosto", "september sept septembre septiembre", "october oktober octobre octubre",
    "november novembre noviembre", "december dezember décembre diciembre",
)  # fmt: skip
_MONTHS = {
    spelling: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for spelling in (name, name[:3])
    if spelling != "jui"
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FORMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<first>\d\d?)([-/.])(?P<second>\d\d?)\2(?P<third>\d{4}|\d\d)",
        rf"{_WEEKDAY}{_DAY}[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
        rf"{_WEEKDAY}{_NAME}[-/ ]{_DAY},?[-/ ]{_YEAR}",
        rf"(?P<year>\d{{4}})[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_NAME}[-/ ](?P<year>\d{{4}})",
        r"(?P<year>[12]\d{3})[-/M](?P<month>\d\d)",
        r"(?P<month>\d\d?)[-/](?P<year>[12]\d{3})",
    )
]
_TIME = re.compile(
    r"(?:T|,? )(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?"
    r"(?:Z|UTC|GMT|([-+])(\d\d):?(\d\d)?)?$",
    re.IGNORECASE,
)
_EPOCH = date(1970, 1, 1).toordinal()
_FIRST, _LAST = date.min.toordinal() - _EPOCH, date.max.toordinal() - _EPOCH
ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")


def looks_like_date(cell: str) -> bool:
    calendar, _ = _split_time(cell)
    parts = _parts(calendar)
    return parts is not None and any(_day(parts, order) is not None for order in ORDERS)


def readings(cells: Sequence[str]) -> dict[DateOrder, Floats]:
    """The column under each order of day, month and year; NaN where that gives no date."""
    calendars, times = zip(*map(_split_time, cells), strict=True)
    position = {calendar: i for i, calendar in enumerate(dict.fromkeys(calendars))}
    rows = np.array([position[calendar] for calendar in calendars])
    days = np.full((len(position), len(ORDERS)), nan)
    for i, parts in enumerate(map(_parts, position)):
        if parts:
            days[i] = [_day(parts, o) for o in ORDERS] if "third" in parts else _day(parts, "ymd")
    moments = days[rows] + np.array(times)[:, None]
    moments[(moments < _FIRST) | (moments > _LAST)] = nan
    return {order: moments[:, i].copy() for i, order in enumerate(ORDERS)}


def _split_time(cell: str) -> tuple[str, float]:
    """The calendar part, and the time as a fraction of a day: in UTC if a zone is given."""
    text = cell.strip()
    match = _TIME.search(text) if ":" in text and len(text) < 80 else None
    if not match:
        return text, 0.0
    hours, minutes, seconds, half, sign, zone_hours, zone_minutes = match.groups("")
    hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
    second = float(seconds.replace(",", ".") or 0)
    if int(hours) > 24 or int(minutes) > 59 or second >= 61:
        return text, 0.0
    zone = int(sign + "1") * (60 * int(zone_hours) + int(zone_minutes or 0)) if sign else 0
    return text[: match.start()], (60 * (60 * hour + int(minutes) - zone) + second) / 86_400


def _parts(calendar: str) -> dict[str, str] | None:
    if 6 <= len(calendar) <= 40:
        for pattern in _FORMS:
            if match := pattern.fullmatch(calendar):
                return match.groupdict("")
    return None


def _day(parts: dict[str, str], order: DateOrder) -> int | None:
    if "third" in parts:
        named = dict(zip(order, (parts["first"], parts["second"], parts["third"]), strict=True))
        year, month, day = named["y"], int(named["m"]), int(named["d"])
    else:
        year, day = parts["year"], int(parts.get("day") or 1)
        month = _MONTHS.get(parts["name"].lower(), 0) if "name" in parts else int(parts["month"])
    # Two digits stand for 1969 to 2068, as in POSIX.
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    try:
        return date(century + int(year), month, day).toordinal() - _EPOCH if year[1:] else None
    except ValueError:
        return None
