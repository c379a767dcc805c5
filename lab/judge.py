"""Holds a recipe against the runs, and gives the part of truth.json that follows from them.

Who was hurt, and which step failed, is read from Terraform. The recipe adds only who is to blame.
"""

import re
from collections import Counter

from lab.errors import Disagreement
from lab.plan import Json
from lab.recipe import TALLY_OPENING, Harm, Recipe
from lab.run import Run

Planned = dict[str, str]

TAKEN = re.compile(r"(?i)already|exists|duplicate|conflict|overlap|in ?use")
VANISHED = re.compile(r"(?i)couldn't find|not ?found|empty result|now absent|does not exist")

EVIDENCE = {
    "orphaned": "the parent's delete to run, and the next plan to repair the child",
    "stripped": "the parent's create or update to run, and the next plan to repair the child",
    "blocked": "a step of the parent to fail",
    "collides": "the child's create or update to fail on something that is taken",
    "refused": "a step of the child to fail",
    "erased": "the parent's delete to run, and the child to be missing afterwards",
    "overwritten": "no error, and one of the two to be pending after each of two applies",
}


def damaged(run: Run, planned: Planned) -> set[str]:
    """What drifted during the apply, and has to be repaired by the next plan."""
    return {
        address
        for address in run.next_plan.keys() & run.drifted.keys()
        if run.drifted[address] == "delete"
        or (address not in run.perpetual and run.finished(address, planned.get(address)))
    }


def write_failed(run: Run, address: str, reason: re.Pattern[str]) -> bool:
    failed = any(run.saw("errored", action, address) for action in ("create", "update"))
    return failed and reason.search(run.errors[address]) is not None


def shows(run: Run, planned: Planned, harm: Harm) -> bool:
    kind, parent, child = harm
    hurt = child in damaged(run, planned)
    match kind:
        case "orphaned":
            return hurt and run.saw("start", "delete", parent)
        case "stripped":
            return hurt and any(run.saw("start", action, parent) for action in ("create", "update"))
        case "erased":  # The delete can land between the child's create and the read that ends it.
            return (hurt or write_failed(run, child, VANISHED)) and run.saw("start", "delete", parent)
        case "blocked":
            return parent in run.errors
        case "collides":
            return write_failed(run, child, TAKEN)
        case "refused":
            return child in run.errors
        case _:
            later_plans = (run.next_plan, run.third_plan or {})
            return not run.errors and all(parent in plan or child in plan for plan in later_plans)


def victim(harm: Harm) -> str:
    """The address at which a harm shows."""
    return harm.parent if harm.kind == "blocked" else harm.child


def troubled(run: Run, planned: Planned) -> set[str]:
    """Every address that a recipe has to account for."""
    # Damage and errors leave other changes pending in their wake. Without them, nothing should be.
    return (run.errors.keys() | damaged(run, planned)) or run.next_plan.keys() - run.perpetual


def unexplained(run: Run, planned: Planned, recipe: Recipe) -> set[str]:
    writers = [harm.parent for harm in recipe.harm if harm.kind == "overwritten"]
    named = {*map(victim, recipe.harm), *writers, *recipe.unsure}
    return troubled(run, planned) - named


def left_deleted(run: Run, planned: Planned) -> list[str]:
    return sorted(
        address
        for address, action in planned.items()
        if action == "replace"
        and run.saw("complete", "delete", address)
        and not run.saw("complete", "create", address)
    )


def ending(run: Run, planned: Planned, recipe: Recipe) -> str:
    nouns = {"collides": "a collision", "erased": "an erasure", "orphaned": "an orphan", "stripped": "a loss"}
    nouns |= {"blocked": "a refusal", "refused": "a refusal", "overwritten": "an overwrite"}
    seen = {nouns[harm.kind] for harm in recipe.harm if shows(run, planned, harm)}
    return " and ".join(sorted(seen)) or ("another error" if run.errors else "no harm")


def tally(runs: list[Run], planned: Planned, recipe: Recipe) -> str:
    parts = []
    for parallelism in dict.fromkeys(run.parallelism for run in runs):
        endings = Counter(ending(run, planned, recipe) for run in runs if run.parallelism == parallelism)
        seen = ", ".join(f"{name} in {count} of {endings.total()}" for name, count in endings.most_common())
        parts.append(f"with -parallelism={parallelism}, {seen}")
    return f"{TALLY_OPENING}{'; '.join(parts)}."


def judge(recipe: Recipe, planned: Planned, addresses: set[str], runs: list[Run]) -> Json:
    """`addresses` holds every resource that the case has. Raises Disagreement with all that is wrong."""
    named = {address for harm in recipe.harm for address in (harm.parent, harm.child)} | set(recipe.unsure)
    faults = [f"there is no resource {address}" for address in sorted(named - addresses)]
    seen, unsure = [], list(recipe.unsure)
    for harm in recipe.harm:
        if recipe.documented or any(shows(run, planned, harm) for run in runs):
            seen.append(harm)
        elif recipe.race and not any(victim(harm) in troubled(run, planned) for run in runs):
            unsure.append(harm.child)  # It was in the same race, and won every time.
        else:
            faults.append(f"not seen: {' '.join(harm)}. That needs {EVIDENCE[harm.kind]}.")
    if recipe.harm and not seen and not faults:
        faults.append("no run lost the race")
    if stray := {address for run in runs for address in unexplained(run, planned, recipe)}:
        faults.append(f"the recipe does not explain {', '.join(sorted(stray))}")
    if faults:
        raise Disagreement("\n".join(faults))

    verdict: Json = {
        "about": recipe.about + (tally(runs, planned, recipe) if recipe.race and runs else ""),
        "harm": [harm._asdict() for harm in seen],
        "unsure": list(dict.fromkeys(unsure)),
    }
    if recipe.race and seen:
        verdict["race"] = True
    elif runs and runs[0].errors:
        verdict["left_deleted"] = left_deleted(runs[0], planned)
    return verdict
