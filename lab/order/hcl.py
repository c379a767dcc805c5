"""Writes drawn blocks as a Terraform configuration."""

import json
from pathlib import Path

from lab.order.blocks import OUTPUTS, VARIABLES, Block, Need, Way

TYPES = {"resource": "terraform_data", "data": "terraform_remote_state", "role": "postgresql_role"}
KEYS = ("a", "b", "c")
REMOTE_STATE = "remote.json"

Siblings = dict[str, Block]


def address(block: Block) -> str:
    if block.kind == "module":
        return f"module.{block.name}"
    return f"{'data.' if block.kind == 'data' else ''}{TYPES[block.kind]}.{block.name}"


def reference(block: Block, output: str, every_instance: bool) -> str:
    attribute = {"module": output, "data": "outputs.digest"}.get(block.kind, "id")
    match block.repeat, every_instance:
        case "count", True:
            instances = f"{address(block)}[*]"
        case "count", False:
            instances = f"{address(block)}[0]"
        case "for_each", True:
            instances = f"values({address(block)})[*]"
        case "for_each", False:
            instances = f'{address(block)}["{KEYS[0]}"]'
        case _:
            instances = address(block)
    return f"{instances}.{attribute}"


def value_of(need: Need, siblings: Siblings) -> str:
    if need.target in VARIABLES:
        return need.target
    return reference(siblings[need.target], need.output, need.every_instance)


def tuple_of(items: list[str]) -> str:
    return f"[{', '.join(items)}]"


def zero_after(expression: str) -> str:
    """A number that depends on the expression, and is unknown while that is."""
    return f"0 * length(sha1(jsonencode({expression})))"


def opening_and_arguments(block: Block, inputs: str, triggers: str) -> list[str]:
    both = tuple_of([inputs, triggers])
    match block.kind:
        case "resource":
            opening = f'resource "{TYPES[block.kind]}" "{block.name}"'
            return [opening, f"input = {inputs}", f"triggers_replace = {triggers}"]
        case "module":
            opening = f'module "{block.name}"'
            return [opening, f'source = "./{block.name}"', f"input = {inputs}", f"trigger = {triggers}"]
        case "data":
            return [
                f'data "{TYPES[block.kind]}" "{block.name}"',
                'backend = "local"',
                f'config = {{ path = "{REMOTE_STATE}" }}',
                f"defaults = {{ digest = sha1(jsonencode({both})) }}",
            ]
        case "provider":
            return ['provider "postgresql"', f"connect_timeout = 60 + {zero_after(both)}"]
        case "role":
            return [
                f'resource "{TYPES[block.kind]}" "{block.name}"',
                "name = uuid()",  # So that no two instances, old or new, collide.
                f"connection_limit = {block.value + 1} + {zero_after(both)}",
                "skip_reassign_owned = true",
            ]


def render_block(block: Block, siblings: Siblings) -> str:
    def values(way: Way) -> list[str]:
        return [value_of(need, siblings) for need in block.needs if need.way == way]

    text, inputs = "", [str(block.value), *values("input")]
    if values("local"):
        text = f"locals {{\n  {block.name} = {tuple_of(values('local'))}\n}}\n"
        inputs.append(f"local.{block.name}")
    triggers = [str(block.version), *values("trigger")]
    opening, *lines = opening_and_arguments(block, tuple_of(inputs), tuple_of(triggers))
    if block.repeat == "count":
        lines.append(f"count = {block.instances}")
    elif block.repeat == "for_each":
        lines.append(f"for_each = toset({json.dumps(KEYS[: block.instances])})")
    if waits := [address(siblings[need.target]) for need in block.needs if need.way == "depends_on"]:
        lines.append(f"depends_on = {tuple_of(waits)}")
    lifecycle = ["create_before_destroy = true"] if block.create_first else []
    lifecycle += ["ignore_changes = [name]"] if block.kind == "role" else []
    if lifecycle:
        lines += ["lifecycle {", *(f"  {line}" for line in lifecycle), "}"]
    return text + opening + " {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def render_interface(body: tuple[Block, ...]) -> str:
    text = "".join(f'variable "{name.removeprefix("var.")}" {{}}\n' for name in VARIABLES)
    for output, index in zip(OUTPUTS, (0, -1), strict=True):
        value = reference(body[index], output, every_instance=True) if body else "0"
        text += f'output "{output}" {{\n  value = {value}\n}}\n'
    return text


def write_module(folder: Path, blocks: tuple[Block, ...], interface: str = "") -> None:
    siblings = {block.name: block for block in blocks}
    folder.mkdir()
    (folder / "main.tf").write_text(interface + "".join(render_block(block, siblings) for block in blocks))
    for block in blocks:
        if block.kind == "module":
            write_module(folder / block.name, block.body, render_interface(block.body))


def write_configuration(folder: Path, blocks: tuple[Block, ...]) -> Path:
    write_module(folder, blocks)
    (folder / REMOTE_STATE).write_text(json.dumps({"version": 4, "serial": 1, "lineage": "empty"}))
    return folder


def write_interruption(folder: Path, blocks: tuple[Block, ...]) -> Path:
    """A step that fails after every write, so that no delete of a create-first replacement gets to run."""
    waits = [address(block) for block in blocks if block.kind != "provider"]
    folder.mkdir()
    (folder / "interruption.tf").write_text(f"""\
resource "terraform_data" "interruption" {{
  depends_on = {tuple_of(waits)}
  lifecycle {{
    precondition {{
      condition     = timestamp() == path.module
      error_message = "Interrupted."
    }}
  }}
}}
""")
    return folder
