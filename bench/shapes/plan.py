"""Builds a plan in the format of `terraform show -json`: declare blocks, then say what befalls each instance."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

Json = dict[str, Any]


def refer(*targets: str) -> Json:
    """An expression. Terraform lists `a.b.c` and then `a.b`."""
    references = []
    for target in targets:
        while "." in target:
            references.append(target)
            target = target.rpartition(".")[0]
    return {"references": references}


def literal(value: object) -> Json:
    return {"constant_value": value}


FOR_EACH: Json = {"for_each_expression": refer("var.items")}
COUNT: Json = {"count_expression": refer("var.size")}


def within(module: str, address: str) -> str:
    return f"{module}.{address}" if module else address


@dataclass(frozen=True)
class Block:
    """A resource block. `block[key]` is an instance of it, as is a block that is not repeated."""

    plan: Plan
    type: str
    name: str
    module: str
    module_instance: str
    key: str | int | None = None
    dependencies: Sequence[str] = ()
    secret: str | None = None

    @property
    def local(self) -> str:
        return f"{self.type}.{self.name}"

    @property
    def address(self) -> str:
        """As the state's dependencies spell it, without keys."""
        return within(self.module, self.local)

    def attribute(self, name: str) -> Json:
        return refer(f"{self.local}.{name}")

    def picked_by(self, key: str = "each.key") -> Json:
        """What a plan shows of `block[key].attribute`."""
        return refer(self.local, key)

    def __getitem__(self, key: str | int) -> Block:
        return replace(self, key=key)

    def in_instance(self, key: str | int) -> Block:
        return replace(self, module_instance=f"{self.module}[{json.dumps(key)}]")

    def needing(self, *blocks: Block) -> Block:
        """With these as its dependencies in the state."""
        return replace(self, dependencies=sorted(block.address for block in blocks))

    def hiding(self, attribute: str) -> Block:
        return replace(self, secret=attribute)

    def keep(self, values: Json) -> None:
        self._plan(["no-op"], values, values)

    def create(self, values: Json, unknown: Sequence[str] = ("id",)) -> None:
        self._plan(["create"], None, values, unknown)

    def update(self, values: Json, edits: Json, unknown: Sequence[str] = ()) -> None:
        self._plan(["update"], values, {**values, **edits}, unknown)

    def delete(self, values: Json, because: str = "no_resource_config") -> None:
        self._plan(["delete"], values, None)["action_reason"] = f"delete_because_{because}"

    def replace(
        self,
        values: Json,
        edits: Json | None = None,
        unknown: Sequence[str] = ("id",),
        *,
        create_first: bool = False,
        paths: Sequence[Sequence[str]] = (),
    ) -> None:
        """The edits force the replacement. Without any, it was asked for with `-replace`."""
        actions = ["create", "delete"] if create_first else ["delete", "create"]
        entry = self._plan(actions, values, {**values, **(edits or {})}, unknown)
        entry["action_reason"] = "replace_because_cannot_update" if edits else "replace_by_request"
        if edits:
            entry["change"]["replace_paths"] = paths or [[name] for name in edits]

    def restore(self, values: Json) -> None:
        """The refresh found it gone, so the plan creates it again."""
        gone = {"actions": ["delete"], "before": values, "after": None}
        self.plan.drift.append({**self._identity(), "change": gone})
        self.create(values)

    def _identity(self) -> Json:
        index = "" if self.key is None else f"[{json.dumps(self.key)}]"
        return {
            "address": within(self.module_instance, self.local + index),
            "mode": "managed",
            "type": self.type,
            "name": self.name,
            **({"index": self.key} if index else {}),
            "provider_name": f"registry.terraform.io/hashicorp/{self.type.partition('_')[0]}",
        }

    def _plan(
        self, actions: list[str], before: Json | None, after: Json | None, unknown: Sequence[str] = ()
    ) -> Json:
        entry, mask = self._identity(), {self.secret: True} if self.secret else {}
        if before is not None:
            stored = {**entry, "values": before, "sensitive_values": mask}
            if self.dependencies:
                stored["depends_on"] = self.dependencies
            self.plan.state.setdefault(self.module_instance, []).append(stored)
        if self.module_instance:
            entry["module_address"] = self.module_instance
        entry["change"] = {
            "actions": actions,
            "before": before,
            "after": after and {name: value for name, value in after.items() if name not in unknown},
            "after_unknown": dict.fromkeys(unknown, True),
            "before_sensitive": mask,
            "after_sensitive": mask,
        }
        self.plan.changes.append(entry)
        return entry


@dataclass
class Module:
    plan: Plan
    address: str = ""
    # The provider configuration of its blocks, if it is not the default one.
    provider: str | None = None
    body: Json = field(default_factory=lambda: {"resources": [], "module_calls": {}})

    def block(self, type: str, name: str, meta: Json | None = None, /, **arguments: Json) -> Block:
        block = self.removed_block(type, name)
        self.body["resources"].append(
            {
                "address": block.local,
                "mode": "managed",
                "type": type,
                "name": name,
                "provider_config_key": self.provider or type.partition("_")[0],
                "expressions": arguments,
                **(meta or {}),
            }
        )
        return block

    def removed_block(self, type: str, name: str) -> Block:
        """One that the configuration does not show."""
        return Block(self.plan, type, name, self.address, self.address)

    def call(self, name: str, meta: Json | None = None, /, **arguments: Json) -> Module:
        inner = self.removed_call(name)
        inner.body["variables"] = {variable: {} for variable in arguments}
        call = {"source": f"./{name}", "expressions": arguments, "module": inner.body, **(meta or {})}
        self.body["module_calls"][name] = call
        return inner

    def removed_call(self, name: str) -> Module:
        return Module(self.plan, within(self.address, f"module.{name}"))


class Plan(Module):
    """A plan, which is also its root module."""

    def __init__(self) -> None:
        super().__init__(self)
        self.changes: list[Json] = []
        self.drift: list[Json] = []
        self.state: dict[str, list[Json]] = {"": []}
        self.providers: Json = {"aws": {"name": "aws", "expressions": {"region": literal("eu-west-1")}}}

    def aws_alias(self, alias: str) -> str:
        self.providers[f"aws.{alias}"] = {**self.providers["aws"], "alias": alias}
        return f"aws.{alias}"

    def to_json(self) -> Json:
        # Terraform nests the state's modules. The reader goes by their addresses, so one level will do.
        modules = [{"address": name, "resources": stored} for name, stored in self.state.items() if name]
        state = {"root_module": {"resources": self.state[""], "child_modules": modules}}
        return {
            "format_version": "1.2",
            "terraform_version": "1.15.5",
            "resource_drift": self.drift,
            "resource_changes": self.changes,
            "prior_state": {"format_version": "1.0", "values": state},
            "configuration": {"provider_config": self.providers, "root_module": self.body},
            "complete": True,
            "errored": False,
        }
