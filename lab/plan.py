"""The few questions that recording asks of a plan."""

import json
from typing import Any

Json = dict[str, Any]


class Plan:
    """The output of `terraform show -json`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.document: Json = json.loads(text)

    def resources(self, section: str = "resource_changes") -> list[Json]:
        """The entries of managed resources, unchanged ones included."""
        return [entry for entry in self.document.get(section, []) if entry["mode"] == "managed"]

    def pending(self, section: str = "resource_changes") -> dict[str, str]:
        """What happens to each resource that changes: create, update, delete, replace or forget."""
        pending: dict[str, str] = {}
        for entry in sorted(self.resources(section), key=lambda entry: "deposed" in entry):
            actions = entry["change"]["actions"]
            if actions != ["no-op"]:
                pending.setdefault(entry["address"], "replace" if len(actions) == 2 else actions[0])
        return pending

    def drifted(self) -> dict[str, str]:
        """What the refresh found changed (`update`) or gone (`delete`)."""
        return self.pending("resource_drift")

    def forced_by(self) -> dict[str, list[str]]:
        """The top-level attributes that force each replacement."""
        return {
            entry["address"]: sorted({path[0] for path in entry["change"].get("replace_paths", [])})
            for entry in self.resources()
            if len(entry["change"]["actions"]) == 2
        }

    def doomed(self) -> set[str]:
        """The addresses that are deleted or replaced."""
        return {entry["address"] for entry in self.resources() if "delete" in entry["change"]["actions"]}

    def moves(self) -> dict[str, str]:
        """The new address of each resource that moves, by its old one."""
        return {e["previous_address"]: e["address"] for e in self.resources() if "previous_address" in e}

    def replaced_by_request(self) -> list[str]:
        return [e["address"] for e in self.resources() if e.get("action_reason") == "replace_by_request"]
