"""Decides, without Terraform, whether a case has a round trip to make."""

import shutil
from pathlib import Path

from lab.backends import BACKENDS
from lab.case import BUILTIN, Case, backend_of, load_case
from lab.errors import RecordError
from lab.files import scratch_folder
from lab.round_trip.outcome import Outcome, Result
from lab.round_trip.product import Orphanmap


def has_patch(folder: Path) -> bool:
    if not (folder / "plan.json").exists():
        raise RecordError("there is no plan.json. Record the case.")
    with scratch_folder() as home:  # A faulty build must not be able to edit the case.
        source = shutil.copytree(folder / "after", Path(home, "after"))
        return bool(Orphanmap(folder, source).patch(folder / "plan.json"))


def triage(folder: Path) -> Case | Result:
    """The case to try, or why it is skipped."""
    if not folder.is_dir():
        raise RecordError(f"there is no folder {folder}")
    if not (folder / "before").is_dir():
        return Result(Outcome.SKIPPED, reason="there is no before/")
    try:
        backend = backend_of(folder)
    except RecordError:
        return Result(Outcome.SKIPPED, reason="the lab has no backend for it")
    if not BACKENDS[backend].applies:
        return Result(Outcome.SKIPPED, backend, "its backend applies nothing")
    case = load_case(folder)
    # A builtin case is written to be fixed, so for it an empty patch is a failure.
    if backend != BUILTIN and not has_patch(folder):
        return Result(Outcome.SKIPPED, backend, "no safe fix")
    return case
