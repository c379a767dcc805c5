"""Records a fix: applies a case with the fix, and requires that nothing is left to repair."""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path

from lab.backends import BACKENDS, Backends
from lab.case import Case, load_case
from lab.errors import RecordError
from lab.files import read_object, write_readable, write_text
from lab.installation import PROJECT
from lab.plan import Plan
from lab.recipe import check_keys, parse_recipe, replace_flags
from lab.stage import Stage, describe_backend, staged
from lab.terraform import Workspace
from lab.throwaway_secrets import with_dummies

CASE_FOLDERS = ("tests/cases", "tests/apply-cases", "tests/faults")


@dataclass(frozen=True)
class Fix:
    """The keys of fix.json that recording reads. README.md explains them."""

    case: str = ""
    commands: list[list[str]] = field(default_factory=list)
    replace: list[str] = field(default_factory=list)
    again: bool = False
    providers: list[str] = field(default_factory=list)
    leaves: list[str] = field(default_factory=list)
    perpetual: list[str] = field(default_factory=list)


def load_fix(folder: Path) -> tuple[Fix, Case]:
    document = read_object(folder / "fix.json")
    values = {key.name: document[key.name] for key in fields(Fix) if key.name in document}
    check_keys("fix.json", values, Fix)
    fix = Fix(**values)
    if not fix.case:
        raise RecordError(f"there is no fix.json with a `case` in {folder}")
    for parent in CASE_FOLDERS:
        if (found := PROJECT / parent / fix.case).is_dir():
            case = load_case(found)
            providers = parse_recipe({"providers": fix.providers}).providers or case.recipe.providers
            recipe = replace(case.recipe, providers=providers)
            return fix, replace(case, recipe=recipe, overlays=(folder / "first", folder / "after"))
    raise RecordError(f"there is no case {fix.case} in {', '.join(CASE_FOLDERS)}")


def plan_with_fix(stage: Stage, fix: Fix, folder: Path) -> Plan:
    workspace = stage.workspace
    if (folder / "first").is_dir():
        stage.load("before", folder / "first")
        workspace.run("apply", "-auto-approve")
    # The commands see the new configuration, as `import` has to.
    stage.load("after", *([] if fix.again else [folder / "after"]))
    stage.run_before_plan()
    if fix.again:
        stage.plan_edit()
        workspace.apply()  # It may fail: that can be what the second apply is to mend.
    for command in fix.commands:
        workspace.run(*command)
    flags = replace_flags(fix.replace)
    return workspace.plan(*flags) if fix.again else stage.plan_edit(*flags)


def apply_and_plan(workspace: Workspace, perpetual: list[str]) -> dict[str, str]:
    if errors := workspace.apply().errors:
        raise RecordError(
            "\n".join(f"the apply failed at {address}: {text}" for address, text in errors.items())
        )
    pending = workspace.plan().pending().items()
    return {address: action for address, action in pending if action != "update" or address not in perpetual}


def require_empty(pending: dict[str, str]) -> None:
    if pending:
        changes = ", ".join(f"{action} {address}" for address, action in pending.items())
        raise RecordError(f"the next plan is not empty: {changes}")


def record_fix(folder: Path, backends: Backends) -> None:
    fix, case = load_fix(folder)
    if not BACKENDS[case.backend].applies:
        raise RecordError(f"a {case.backend} case is never applied, so its fix cannot be tried")
    with staged(case, backends) as stage:
        plan = plan_with_fix(stage, fix, folder)
        for address, action in plan.pending().items():
            print(f"  plan: {action} {address}")
        pending = apply_and_plan(stage.workspace, fix.perpetual)
        if fix.leaves:
            if not pending:
                raise RecordError("fix.json has `leaves`, but the next plan is empty")
            pending = apply_and_plan(stage.workspace, fix.perpetual)
        require_empty(pending)
    write_text(folder / "plan.json", with_dummies(plan.text))
    document, backend = read_object(folder / "fix.json"), describe_backend(case, plan, stage.describe())
    if document.get("backend") != backend:
        write_readable(folder / "fix.json", document | {"backend": backend})
