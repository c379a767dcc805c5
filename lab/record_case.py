"""Records a case: applies `before/`, plans and applies `after/`, and plans again."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

from lab.backends import BACKENDS, Backends
from lab.case import Case, load_case
from lab.errors import Disagreement, RecordError
from lab.files import read_object, write_compact, write_readable, write_saved_plan, write_text
from lab.judge import judge, troubled
from lab.plan import Json, Plan
from lab.recipe import states_its_harm
from lab.run import Run
from lab.stage import describe_backend, staged
from lab.terraform import SAVED_PLAN
from lab.throwaway_secrets import EDITED, holds_dummies, with_dummies

PARALLELISM_OF_RACE_RUNS = (10, 10, 1, 1)


@dataclass(frozen=True)
class Observation:
    server: str
    plan: Plan
    saved_plan: bytes
    run: Run | None = None  # A backend without a server only plans.
    next_plan: Plan | None = None

    def went_wrong(self) -> bool:
        return self.run is not None and bool(troubled(self.run, self.plan.pending()))


def observe(case: Case, backends: Backends, parallelism: int) -> Observation:
    with staged(case, backends) as stage:
        workspace = stage.workspace
        perpetual = list(workspace.plan().pending()) if stage.backend.applies else []
        stage.load("after")
        stage.run_before_plan()
        plan = stage.plan_edit()
        saved_plan = (workspace.path / SAVED_PLAN).read_bytes()
        if not stage.backend.applies:
            return Observation(stage.describe(), plan, saved_plan)
        apply = workspace.apply(parallelism)
        try:
            next_plan, third_plan = workspace.plan(), None
        except RecordError as error:
            error.add_note(f"That was the plan after the apply, whose errors were: {apply.errors or 'none'}")
            raise
        if any(harm.kind == "overwritten" for harm in case.recipe.harm):
            workspace.apply()
            third_plan = workspace.plan().pending()
        pending, drifted = next_plan.pending(), next_plan.drifted()
        drifted = {address: action for address, action in drifted.items() if address in pending}
        run = Run(parallelism, apply.steps, apply.errors, pending, third_plan, drifted, perpetual)
        return Observation(stage.describe(), plan, saved_plan, run, next_plan)


def truth_of(case: Case, plan: Plan, server: str, runs: list[Run]) -> Json:
    """Prints what was seen, and then judges it."""
    recipe, planned = case.recipe, plan.pending()
    for address, action in planned.items():
        print(f"  plan: {action} {address}")
    for number, run in enumerate(runs, 1):
        for line in run.describe():
            print(f"  run {number}: {line}")

    # A targeted plan leaves resources out, and a moved one is also known by its old address.
    addresses = {
        entry[key] for entry in plan.resources() for key in ("address", "previous_address") if key in entry
    }
    addresses |= {address for run in runs for address in run.next_plan}
    verdict = judge(recipe, planned, addresses, runs)
    truth = {
        "about": verdict.pop("about"),
        "basis": "documented" if recipe.documented else BACKENDS[case.backend].basis,
        "backend": describe_backend(case, plan, server),
        "plans": ["plan.json"],
        **verdict,
        "forced_by": plan.forced_by(),
    }
    optional = {
        "source": recipe.source,
        "hidden": recipe.hidden,
        "edited": holds_dummies(plan.text) and EDITED,
    }
    return truth | {key: value for key, value in optional.items() if value}


def check_labels(case: Case) -> None:
    recipe = case.recipe
    if not recipe.about or not (states_its_harm(case.folder) or (case.folder / "truth.json").exists()):
        raise RecordError('recipe.json needs `about` and `harm`. A harmless case has "harm": [].')
    if not (BACKENDS[case.backend].applies or recipe.documented or not recipe.harm):
        raise RecordError(f'a {case.backend} case is never applied, so its harm needs "documented": true')
    if recipe.documented and recipe.harm and not recipe.source:
        raise RecordError("documented harm needs a `source`")


def write_evidence(folder: Path, kept: Observation, runs: list[Run]) -> None:
    if (folder / SAVED_PLAN).exists():
        write_saved_plan(folder / SAVED_PLAN, kept.saved_plan)
    write_text(folder / "plan.json", kept.plan.text)
    if kept.next_plan:
        write_text(folder / "next-plan.json", with_dummies(kept.next_plan.text))
    index = runs.index(kept.run) if kept.run else None
    write_compact(
        folder / "runs.json", {"server": kept.server, "kept": index, "runs": list(map(asdict, runs))}
    )


def record_case(folder: Path, backends: Backends) -> None:
    case = load_case(folder)
    check_labels(case)
    parallelisms = PARALLELISM_OF_RACE_RUNS if case.recipe.race else PARALLELISM_OF_RACE_RUNS[:1]
    observations = [observe(case, backends, parallelism) for parallelism in parallelisms]
    runs = [observation.run for observation in observations if observation.run]
    kept = next(filter(Observation.went_wrong, observations), observations[0])
    kept = replace(kept, plan=Plan(with_dummies(kept.plan.text)))
    try:
        truth = truth_of(case, kept.plan, kept.server, runs)
    except Disagreement:
        # Where truth.json holds the only copy of the labels, it stays, and so do the plans that it is about.
        if states_its_harm(folder):
            (folder / "truth.json").unlink(missing_ok=True)
            write_evidence(folder, kept, runs)
        raise
    write_evidence(folder, kept, runs)
    write_readable(folder / "truth.json", truth)


def judge_again(folder: Path) -> None:
    case, evidence = load_case(folder), read_object(folder / "runs.json")
    check_labels(case)
    if (
        not evidence
        or not (folder / "plan.json").exists()
        or any("drifted" not in run for run in evidence["runs"])
    ):
        raise RecordError("there are no complete runs to judge. Record the case.")
    if states_its_harm(folder):
        (folder / "truth.json").unlink(missing_ok=True)
    plan, runs = Plan((folder / "plan.json").read_text()), [Run(**run) for run in evidence["runs"]]
    if case.recipe.race and len(runs) == 1:
        raise RecordError("one run cannot show a race. Record the case again.")
    write_readable(folder / "truth.json", truth_of(case, plan, evidence["server"], runs))
