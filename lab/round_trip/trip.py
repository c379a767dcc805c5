"""One round trip: plan, fix, plan again, apply, and find nothing left to do."""

from pathlib import Path

from lab.backends import Backends
from lab.case import BUILTIN, Case
from lab.errors import RecordError
from lab.files import write_text
from lab.plan import Plan
from lab.record_fix import apply_and_plan, require_empty
from lab.round_trip.edit import read_files, write_fixes
from lab.round_trip.effect import Checked, faults
from lab.round_trip.outcome import Outcome, Result
from lab.round_trip.product import Orphanmap
from lab.stage import Stage, staged


def keep_plan(file: Path, plan: Plan) -> None:
    """Ids differ in every run, so a plan that is there stays, as long as it does the same."""
    if not file.exists():
        write_text(file, plan.text)
    elif Plan(file.read_text()).pending() != plan.pending():
        raise RecordError(f"{file.name} is out of date. Delete it, and run this again.")


def fix_and_apply(stage: Stage, orphanmap: Orphanmap, plan_file: Path, perpetual: list[str]) -> Result:
    """Starts from the unfixed plan, in `plan_file`."""
    case, workspace = stage.case, stage.workspace
    first = Checked(Plan(plan_file.read_text()), orphanmap.report(plan_file))
    files = read_files(workspace.path)
    if not (patch := orphanmap.patch(plan_file)):
        raise RecordError("fix prints no patch for the fresh plan")
    try:
        write_fixes(orphanmap, workspace, plan_file, patch, files)
        plan = stage.plan_edit()
        plan_file.write_text(plan.text)
        if found := faults(first, Checked(plan, orphanmap.report(plan_file))):
            raise RecordError("\n".join(found))
        if unfixed := [harm for harm, is_safe in first.claims().items() if not is_safe]:
            if case.backend == BUILTIN:
                raise RecordError("\n".join(f"no safe fix: {' '.join(harm)}" for harm in unfixed))
            reason = f"no safe fix for {len(unfixed)} of {len(first.claims())} claims"
            return Result(Outcome.PARTLY_FIXED, case.backend, reason)
        moves = plan.moves()
        require_empty(apply_and_plan(workspace, [moves.get(address, address) for address in perpetual]))
    except RecordError as error:
        error.add_note(f"The patch was:\n{patch.decode(errors='replace')}")
        raise
    return Result(Outcome.FIXED, case.backend)


def round_trip(case: Case, backends: Backends) -> Result:
    with staged(case, backends) as stage:
        perpetual = list(stage.workspace.plan().pending())
        stage.load("after")
        stage.run_before_plan()
        plan = stage.plan_edit()
        if case.backend == BUILTIN:
            keep_plan(case.folder / "plan.json", plan)
        plan_file = stage.workspace.path.with_name("plan.json")
        plan_file.write_text(plan.text)
        return fix_and_apply(stage, Orphanmap(case.folder, stage.workspace.path), plan_file, perpetual)
