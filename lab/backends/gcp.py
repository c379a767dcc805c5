"""Writes the state that applying a Google configuration would leave, since there is no server to apply it to.

The real provider plans each resource; this module only supplies what the API would answer.
"""

import json
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

from lab.backends.base import Backend, Server
from lab.case import Case
from lab.errors import RecordError
from lab.files import read_object
from lab.plan import Json, Plan
from lab.terraform import SAVED_PLAN, Workspace

DEEPEST_CHAIN = 6
PROJECT = "example-prod"
PROVIDER = "registry.terraform.io/hashicorp/google"
ANSWERS: dict[str, dict[str, Any]] = read_object(Path(__file__).with_name("google_answers.json"))
EMPTY: dict[str, Any] = {"string": "", "bool": False, "number": 0, "list": [], "set": [], "map": {}}

KEEPS_NULLS = {"google_storage_notification"}  # Built on the plugin framework.


def read_back(values: Json, block: Json) -> Json:
    """Gives unset attributes the empty values that the provider stores after a read."""
    result: Json = {}
    for name, spec in block.get("attributes", {}).items():
        result[name] = values.get(name)
        kind = spec["type"] if isinstance(spec["type"], str) else spec["type"][0]
        unread = spec.get("sensitive") or "_wo" in name or name == "deletion_policy"
        if result[name] is None and not unread:
            result[name] = EMPTY[kind]
    for name, spec in block.get("block_types", {}).items():
        single = spec["nesting_mode"] == "single"
        result[name] = None if single else [read_back(item, spec["block"]) for item in values.get(name) or []]
    return result


def sensitive_paths(mask: Any) -> list[list[Json]]:
    """Turns a plan's sensitivity mask into the paths that a state file lists."""
    if isinstance(mask, dict):
        steps: list[tuple[Json, Any]] = [
            ({"type": "get_attr", "value": name}, item) for name, item in mask.items()
        ]
    elif isinstance(mask, list):
        steps = [
            ({"type": "index", "value": {"value": i, "type": "number"}}, item) for i, item in enumerate(mask)
        ]
    else:
        return [[]] if mask else []
    return [[step, *rest] for step, item in steps for rest in sensitive_paths(item)]


def answered(resource: Json) -> Json:
    """The planned values plus the identifiers and spellings that the API returns."""
    values = {k: v for k, v in resource["change"]["after"].items() if v is not None}
    if resource["change"]["after_unknown"].get("project"):
        values["project"] = PROJECT
    known = {"project": PROJECT, **values}
    known |= {f"{k}_name": v.split("/")[-1] for k, v in values.items() if isinstance(v, str)}
    for name, answer in ANSWERS[resource["type"]].items():
        values[name] = answer.format(**known) if isinstance(answer, str) else answer
    return values


def write_state(workspace: Workspace, created: dict[str, Json], schemas: Json) -> None:
    blocks: dict[tuple[str, str, str], Json] = {}
    for resource in created.values():
        module, schema = resource.get("module_address", ""), schemas[resource["type"]]
        block = blocks.setdefault(
            (module, resource["type"], resource["name"]),
            {
                "module": module,
                "mode": "managed",
                "type": resource["type"],
                "name": resource["name"],
                "provider": f'provider["{PROVIDER}"]',
                "instances": [],
            },
        )
        values = resource["values"]
        if resource["type"] not in KEEPS_NULLS:
            values = read_back(values, schema["block"])
        block["instances"].append(
            {
                "index_key": resource.get("index"),
                "schema_version": schema["version"],
                "attributes": values,
                "sensitive_attributes": sensitive_paths(resource["change"]["after_sensitive"]),
                "dependencies": resource.get("depends_on", []),
            }
        )
    state = {"version": 4, "serial": 1, "lineage": "written", "resources": list(blocks.values())}
    (workspace.path / "terraform.tfstate").write_text(json.dumps(state))


def create_all(workspace: Workspace, schemas: Json) -> tuple[dict[str, Json], Plan]:
    """Gives the resources by address, and the empty plan that follows them."""
    created: dict[str, Json] = {}
    for _ in range(DEEPEST_CHAIN):  # Each round settles one more level of references.
        plan = workspace.plan("-refresh=false")
        if not (pending := plan.pending()):
            return created, plan
        for resource in plan.resources():
            if resource["type"] not in ANSWERS:
                raise RecordError(f"add {resource['type']} to lab/backends/google_answers.json")
            if resource["address"] in pending:
                with suppress(KeyError):  # An argument is still unknown; a later round has it.
                    created[resource["address"]] = {**resource, "values": answered(resource)}
        write_state(workspace, created, schemas)
    raise RecordError(f"the written state does not match before/:\n{workspace.run('show', SAVED_PLAN)}")


class Gcp(Backend):
    basis = "documented"
    applies = False
    plan_flags = ("-refresh=false",)

    def fresh(self, case: Case, home: Path) -> AbstractContextManager[Server]:
        return nullcontext(Server("written state, no server", {}))

    def establish(self, workspace: Workspace, case: Case) -> None:
        schema = json.loads(workspace.run("providers", "schema", "-json"))
        schemas = schema["provider_schemas"][PROVIDER]["resource_schemas"]
        created, plan = create_all(workspace, schemas)
        modules = [plan.document["prior_state"]["values"]["root_module"]] if created else []
        for module in modules:  # Keep the dependencies that Terraform itself worked out.
            modules += module.get("child_modules", [])
            for resource in module.get("resources", []):
                if resource["mode"] == "managed":
                    created[resource["address"]]["depends_on"] = resource.get("depends_on", [])
        for address, values in read_object(case.folder / "refreshed.json").items():
            if address not in created:
                raise RecordError(f"refreshed.json names {address}, which before/ does not have")
            created[address]["values"] |= values
        write_state(workspace, created, schemas)
