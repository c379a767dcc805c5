"""Makes the round trip of each folder, and tells how they went."""

import textwrap
from collections import Counter
from contextlib import suppress
from pathlib import Path

from lab.backends import Backends
from lab.case import Case, backend_of
from lab.errors import RecordError
from lab.installation import PROJECT
from lab.round_trip.outcome import Outcome, Result, keep_result
from lab.round_trip.product import program
from lab.round_trip.triage import triage
from lab.round_trip.trip import round_trip

RESULTS = PROJECT / "tests/round-trips/results.json"


def failure(folder: Path) -> Result:
    with suppress(RecordError):
        return Result(Outcome.FAILED, backend_of(folder))
    return Result(Outcome.FAILED)


def attempt(folder: Path, backends: Backends) -> Result:
    try:
        case = triage(folder)
        result = round_trip(case, backends) if isinstance(case, Case) else case
    except RecordError as error:
        message = "\n".join([str(error), *getattr(error, "__notes__", [])]).rstrip()
        print(f"{folder.name}: FAILED\n{textwrap.indent(message, '    ')}", flush=True)
        return failure(folder)
    print(f"{folder.name}: {result.outcome}" + (f" ({result.reason})" if result.reason else ""), flush=True)
    return result


def round_trip_each(folders: list[Path], backends: Backends) -> int:
    program()  # Without it, no case is to blame.
    totals: Counter[Outcome] = Counter()
    for folder in folders:
        result = attempt(folder, backends)
        totals[result.outcome] += 1
        if folder.is_dir() and folder.is_relative_to(PROJECT / "tests"):
            keep_result(RESULTS, folder.name, result)
    print("Total:", ", ".join(f"{totals[outcome]} {outcome}" for outcome in Outcome))
    return 1 if totals[Outcome.FAILED] else 0
