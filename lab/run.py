"""What one apply of a case's edit showed."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Run:
    """An entry of runs.json. Its plans map each address to an action, as `Plan.pending` does."""

    parallelism: int = 10
    steps: list[str] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)
    next_plan: dict[str, str] = field(default_factory=dict)
    third_plan: dict[str, str] | None = None  # After applying the next plan too.
    drifted: dict[str, str] = field(default_factory=dict)  # What the next plan's refresh found.
    perpetual: list[str] = field(default_factory=list)  # Pending even before the edit.

    def saw(self, stage: str, action: str, address: str) -> bool:
        return f"{stage} {action} {address}" in self.steps

    def finished(self, address: str, planned: str | None) -> bool:
        """Whether every step that the plan had for this address ran."""
        actions = {None: [], "forget": [], "replace": ["delete", "create"]}.get(planned, [str(planned)])
        return not self.errors or all(self.saw("complete", action, address) for action in actions)

    def describe(self) -> list[str]:
        lines = [f"error {address}: {' '.join(text.split())[:400]}" for address, text in self.errors.items()]
        for address, action in self.next_plan.items():
            drift = {"delete": " (gone)", "update": " (drifted)"}.get(self.drifted.get(address, ""), "")
            perpetual = " (pending before the edit too)" if address in self.perpetual else ""
            lines.append(f"next plan: {action} {address}{drift}{perpetual}")
        lines += [f"third plan: {action} {address}" for address, action in (self.third_plan or {}).items()]
        return lines or ["no error, and the next plan is empty"]
