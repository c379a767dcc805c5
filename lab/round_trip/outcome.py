"""How a round trip ended, and the file that keeps that for every case."""

import fcntl
import json
import os
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from lab.files import read_object


class Outcome(StrEnum):
    FIXED = "fixed"
    PARTLY_FIXED = "partly fixed"
    SKIPPED = "skipped"
    FAILED = "failed"


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    backend: str = ""
    reason: str = ""  # It is stored, so it must be the same in every run.


def keep_result(file: Path, name: str, result: Result) -> None:
    """Leaves the other cases' entries alone, even while another run writes them."""
    entry = {key: value for key, value in asdict(result).items() if value}
    folder = os.open(file.parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)  # Not the file, which is swapped for another.
        results = read_object(file)
        if results.get(name) != entry:
            lines = [
                f"  {json.dumps(case)}: {json.dumps(value)}"
                for case, value in sorted((results | {name: entry}).items())
            ]
            draft = file.with_suffix(".draft")
            draft.write_text("{\n" + ",\n".join(lines) + "\n}\n")
            draft.replace(file)
    finally:
        os.close(folder)
