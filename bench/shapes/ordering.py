"""Many steps of the apply that wait for many others."""

from __future__ import annotations

from .objects import POLICY, ROLE, names, policy, replace_role
from .plan import COUNT, FOR_EACH, Block, Module, Plan
from .registry import shape

QUEUE = "aws_sqs_queue"


def two_modules() -> tuple[Plan, Module, Module]:
    plan = Plan()
    return plan, plan.call("base"), plan.call("apps", {"depends_on": ["module.base"]})


def replace_queue(block: Block, name: str) -> None:
    url = f"https://sqs.eu-west-1.amazonaws.com/210000000000/{name}"
    values = {"arn": f"arn:aws:sqs:eu-west-1:210000000000:{name}", "id": url, "name": name, "url": url}
    block.replace(values, {"name": f"{name}-v2"}, ("arn", "id", "url"))


@shape(500)
def depends_on_counted(size: int) -> Plan:
    """One module depends on another, and the many instances of a block in each are replaced."""
    plan, base, apps = two_modules()
    roles = base.block(ROLE, "this", COUNT)
    queues = apps.block(QUEUE, "this", COUNT).needing(roles)
    for number, name in enumerate(names("app", size)):
        replace_role(roles[number], name)
        replace_queue(queues[number], name)
    return plan


def separate_blocks(size: int, *, in_state: bool) -> Plan:
    plan, base, apps = two_modules()
    roles = [base.block(ROLE, name) for name in names("app", size)]
    for parent in roles:
        replace_role(parent, parent.name)
        replace_queue(apps.block(QUEUE, parent.name).needing(*(roles if in_state else [])), parent.name)
    return plan


@shape(250, 858)
def depends_on_blocks(size: int) -> Plan:
    """One module depends on another, and all their blocks are replaced. The state lists every pair."""
    return separate_blocks(size, in_state=True)


@shape(500)
def depends_on_added(size: int) -> Plan:
    """One module newly depends on another, so the state lists no pair, and all their blocks are replaced."""
    return separate_blocks(size, in_state=False)


@shape(500)
def behind_a_guard(size: int) -> Plan:
    """A protected table cannot be replaced, and roles that have policies wait for it to be."""
    plan = Plan()
    table = plan.block("aws_dynamodb_table", "this")
    arn = "arn:aws:dynamodb:eu-west-1:210000000000:table/orders"
    values = {"arn": arn, "deletion_protection_enabled": True, "hash_key": "id", "id": "orders"}
    table.replace({**values, "name": "orders"}, {"hash_key": "order_id"}, ("arn", "id"))
    roles = plan.block(ROLE, "this", FOR_EACH, description=table.attribute("arn")).needing(table)
    policies = plan.block(POLICY, "this", FOR_EACH, role=roles.picked_by()).needing(table, roles)
    for name in names("app", size):
        replace_role(roles[name], name)
        policies[name].keep(policy(name))
    return plan


@shape(500)
def behind_a_guard_deletes(size: int) -> Plan:
    """A protected table cannot be deleted, so no role that it depends on is, and their policies are spared."""
    plan = Plan()
    roles = plan.block(ROLE, "this", FOR_EACH)
    policies = plan.block(POLICY, "this", FOR_EACH, role=roles.picked_by()).needing(roles)
    table = plan.removed_block("aws_dynamodb_table", "this").needing(roles)
    table.delete({"deletion_protection_enabled": True, "id": "orders", "name": "orders"})
    for name in names("app", size):
        replace_role(roles[name], name)
        policies[name].keep(policy(name))
    return plan
