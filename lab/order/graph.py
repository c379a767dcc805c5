"""Reads the order of a plan's steps from the output of `terraform graph -plan`."""

import re
from dataclasses import dataclass

from lab.errors import RecordError
from lab.plan import Plan

DEPOSED = " (deposed)"


@dataclass(frozen=True)
class Order:
    """The contents of order.json."""

    steps: list[str]
    before: list[tuple[str, str]]  # Every pair that is ordered, directly or not.


def steps_by_node(plan: Plan) -> dict[str, str]:
    steps = {}
    for entry in plan.resources():
        address = entry["address"]
        for action in {"create", "update", "delete"}.intersection(entry["change"]["actions"]):
            if "deposed" in entry:
                steps[f"{address} (destroy deposed {entry['deposed']})"] = f"delete {address}{DEPOSED}"
            else:
                steps[f"{address} (destroy)" if action == "delete" else address] = f"{action} {address}"
    return steps


def read_order(dot: str, plan: Plan) -> Order:
    steps = steps_by_node(plan)

    def node(quoted: str) -> str:
        name = quoted.replace('\\"', '"')
        # The delete of a create-first replacement also has a deposed key, but the plan does not list it.
        return name if name in steps else re.sub(r" deposed \w+\)$", ")", name)

    waits: dict[str, set[str]] = {}
    for later, earlier in re.findall(r'"\[root\] (.*?)" -> "\[root\] (.*?)"$', dot, re.MULTILINE):
        waits.setdefault(node(later), set()).add(node(earlier))
    if missing := steps.keys() - waits.keys():
        raise RecordError(f"the graph lacks {', '.join(sorted(missing))}")
    pairs = []
    for start, step in steps.items():
        reached: set[str] = set()
        pending = [start]
        while pending:
            fresh = waits.get(pending.pop(), set()) - reached
            reached |= fresh
            pending += fresh
        pairs += [(steps[other], step) for other in reached if other in steps]
    return Order(sorted(steps.values()), sorted(pairs))


def broken_pairs(order: Order, seen: list[str]) -> list[tuple[str, str]]:
    """The pairs that an apply, whose steps are `seen`, did not keep in order."""

    def times(stage: str, step: str) -> list[int]:
        # There are none for an update that turns out to change nothing, and two for the deletes of a
        # deposed and a current object, which an apply reports alike.
        return [time for time, event in enumerate(seen) if event == f"{stage} {step.removesuffix(DEPOSED)}"]

    return [
        (earlier, later)
        for earlier, later in order.before
        if min(times("complete", earlier), default=-1) > max(times("start", later), default=len(seen))
    ]
