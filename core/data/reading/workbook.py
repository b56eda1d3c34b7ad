"""From a workbook to the text of one sheet.

A few kilobytes of workbook can describe gigabytes of cells, and the library that reads them ends
its process when memory runs out. So `sheet_process` does the reading, in a process of its own.
"""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from core.limits import LIMITS
from core.messages import Refusal

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls
_PROGRAM = Path(__file__).with_name("sheet_process.py")


@dataclass(frozen=True)
class Sheet:
    name: str
    names: list[str]
    """Every sheet of the workbook."""
    text: str
    """Tab-separated, with row n of the sheet on line n."""


def is_workbook(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def read_sheet(data: bytes, name: str | None) -> Sheet:
    request = {"sheet": name, "rows": LIMITS.rows, "columns": LIMITS.columns, "cells": LIMITS.cells}
    try:
        # -P keeps this folder's module names from hiding the standard library's; -B writes nothing.
        output = subprocess.run(
            [sys.executable, "-P", "-B", _PROGRAM, json.dumps(request)],
            input=data,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=2 * LIMITS.seconds,
            check=True,
        ).stdout
    except subprocess.CalledProcessError, subprocess.TimeoutExpired:
        raise Refusal(
            "The workbook is damaged, or too large once it is unpacked. Save the sheet that you "
            "need as CSV UTF-8.",
            "file",
        ) from None
    text, _, last_line = output.rpartition(b"\n")
    answer = json.loads(last_line)
    if "refusal" in answer:
        raise Refusal(answer["refusal"], answer["field"])
    return Sheet(answer["name"], answer["names"], text.decode())
