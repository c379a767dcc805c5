"""Records one random edit: its plan, and the order that Terraform's own apply graph gives its steps."""

import re
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from random import Random

from lab.backends.postgres import postgres_server
from lab.errors import RecordError
from lab.files import scratch_folder, write_compact
from lab.order.blocks import Block, Scope, draw_configuration, draw_edit, walk
from lab.order.graph import Order, broken_pairs, read_order
from lab.order.hcl import write_configuration, write_interruption
from lab.plan import Plan
from lab.recipe import replace_flags
from lab.terraform import SAVED_PLAN, Workspace

NEEDS = ["terraform", "postgres"]
DRAWS_FOR_EACH_SEED = 10


def replace_instances(workspace: Workspace, names: set[str]) -> list[str]:
    """The flags that replace every instance of the blocks with these names."""
    addresses = workspace.run("state", "list").splitlines()
    return replace_flags([a for a in addresses if re.sub(r"\[.*?\]", "", a).rpartition(".")[2] in names])


def leave_deposed_objects(
    workspace: Workspace, home: Path, random: Random, blocks: tuple[Block, ...]
) -> None:
    names = [block.name for block in walk(blocks) if block.create_first]
    if names and random.random() < 0.5:
        workspace.load(home / "before", write_interruption(home / "interruption", blocks))
        workspace.plan(*replace_instances(workspace, {random.choice(names)}))
        workspace.apply()


def observe(random: Random) -> tuple[Plan, Order]:
    before = draw_configuration(random)
    after = draw_edit(random, before, Scope())
    has_provider = any(block.kind == "provider" for block in before)
    with (
        scratch_folder() as server_home,
        scratch_folder() as scratch,
        postgres_server(Path(server_home)) if has_provider else nullcontext() as server,
    ):
        home = Path(scratch)
        workspace = Workspace(home, server.env if server else {})
        workspace.load(write_configuration(home / "before", before))
        workspace.converge()
        leave_deposed_objects(workspace, home, random, before)
        workspace.load(write_configuration(home / "after", after))
        # No argument of a role forces its replacement.
        roles = {block.name for block in walk(after) if block.kind == "role" and block.version}
        plan = workspace.plan(*replace_instances(workspace, roles))
        order = read_order(workspace.run("graph", f"-plan={SAVED_PLAN}"), plan)
        apply = workspace.apply()
    if apply.errors:
        raise RecordError(f"the apply failed: {apply.errors}")
    if broken := broken_pairs(order, apply.steps):
        raise RecordError(f"the apply did not keep to the graph: {broken}")
    return plan, order


def record_order(folder: Path, seed: int) -> None:
    random = Random(seed)
    for _ in range(DRAWS_FOR_EACH_SEED):
        try:
            plan, order = observe(random)
        except RecordError as error:
            if "Error: Cycle" not in str(error):
                raise
            print("  Terraform finds a cycle in this edit, so another is drawn")
            continue
        if order.before:
            folder.mkdir(parents=True, exist_ok=True)
            write_compact(folder / "plan.json", plan.document)
            write_compact(folder / "order.json", asdict(order))
            print(f"  {len(order.steps)} steps, {len(order.before)} ordered pairs")
            return
    raise RecordError(f"none of {DRAWS_FOR_EACH_SEED} edits had an order")
