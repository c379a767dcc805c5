"""Compares the plan and report after the fixes with those before them."""

from collections.abc import Mapping
from dataclasses import dataclass

from lab.plan import Json, Plan
from lab.recipe import Harm


@dataclass(frozen=True)
class Checked:
    """A plan with its report."""

    plan: Plan
    report: Json

    def claims(self) -> dict[Harm, bool]:
        """Whether the fix is safe, for each finding that fails a default check."""
        return {
            Harm(finding["kind"], finding["parent"], finding["child"]): self._has_safe_fix(finding)
            for finding in self.report["findings"]
            if finding["confidence"] != "possible" and "accepted" not in finding
        }

    def _has_safe_fix(self, finding: Json) -> bool:
        fixes = self.report["groups"][finding["group"]]["fixes"]
        return "fix" in finding and bool(fixes[finding["fix"]].get("safe"))


def after_moves(harm: Harm, moves: Mapping[str, str]) -> Harm:
    return Harm(harm.kind, moves.get(harm.parent, harm.parent), moves.get(harm.child, harm.child))


def faults(first: Checked, second: Checked) -> list[str]:
    """What the fixes left that they should have mended, and what they made worse."""
    moves = second.plan.moves()
    was_safe = {after_moves(harm, moves): is_safe for harm, is_safe in first.claims().items()}
    found = [
        f"{'still found' if harm in was_safe else 'newly found'}: {' '.join(harm)}"
        for harm in (after_moves(harm, moves) for harm in second.claims())
        if was_safe.get(harm, True)
    ]
    may_go = first.plan.doomed() | {finding["child"] for finding in first.report["findings"]}
    # What a mended step then orphans is in the first report too.
    failures = first.report.get("apply", {}).get("failures", [])
    may_go |= {harm["child"] for failure in failures for harm in failure.get("then", [])}
    may_go |= {moves[address] for address in may_go if address in moves}
    return found + [
        f"newly deleted or replaced: {address}" for address in sorted(second.plan.doomed() - may_go)
    ]
