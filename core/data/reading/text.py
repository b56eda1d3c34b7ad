"""From bytes to lines of text."""

import io
from collections.abc import Iterator

from charset_normalizer import from_bytes

from core.limits import LIMITS
from core.messages import Note, Refusal

_BLOCK = 2**16
LONGEST_ROW = 1_000_000
# Room for an empty line after every row, and for a long preamble.
_MOST_LINES = 2 * LIMITS.rows + 10_000


def decode(data: bytes) -> tuple[str, list[Note]]:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with one kind of line end."""
    matches = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False, threshold=10
    )
    # Nearly any bytes are valid Windows-1252, so it comes last. The high threshold stops the
    # library from rejecting a short table for being full of signs and digits.
    match = min(matches, key=lambda found: found.encoding == "cp1252", default=None)
    if match is None or "\0" in (text := str(match)):
        raise Refusal(
            "The file is not text in a known encoding, nor a workbook. Open it in a spreadsheet "
            "and save as CSV UTF-8.",
            "file",
        )
    notes = []
    if match.encoding == "cp1252" and not text.isascii():
        message = "The text was read as Windows-1252. If letters look wrong, save as CSV UTF-8."
        notes.append(Note(code="encoding", message=message))
    text = text.replace("\ufeff", "").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return text, notes


def lines(text: str) -> Iterator[str]:
    """The lines with their ends, a block at a time so that no second copy is held."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        if end - start > LONGEST_ROW:
            raise Refusal(
                f"The file has a line of more than {LONGEST_ROW // 2:,} characters. A table has "
                f"one row on each line, and at most {LIMITS.columns:,} columns.",
                "file",
            )
        yield from io.StringIO(text[start:end])
        start = end


def require_few_lines(text: str) -> None:
    if text.count("\n") > _MOST_LINES:
        raise too_many_rows()


def too_many_rows() -> Refusal:
    return Refusal(
        f"The file has more than {LIMITS.rows:,} rows, which is the most. Upload a sample of them.",
        "file",
    )


def quoted(text: str, most: int = 40) -> str:
    """A piece of the file, cut short, for a message."""
    text = " ".join(text[: 4 * most].split())
    return f"“{text if len(text) <= most else text[: most - 1] + '…'}”"
