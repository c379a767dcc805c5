"""Depth: resources that each need the one before, and modules inside modules."""

from __future__ import annotations

from .objects import POLICY, ROLE, names, numbered, policy, replace_role, token
from .plan import FOR_EACH, Block, Module, Plan, literal, refer
from .registry import shape

POLICIES_PER_LEVEL = 350


@shape(1000)
def chain_orphans(size: int) -> Plan:
    """The top of a path of API resources is deleted, and takes all below with it."""
    plan, type = Plan(), "aws_api_gateway_resource"

    def values(depth: int) -> dict[str, str]:
        ids = {"id": token(depth, 10), "parent_id": token(depth - 1, 10), "rest_api_id": token("api", 10)}
        return {**ids, "path_part": numbered("part", depth)}

    above = plan.removed_block(type, "top")
    above.delete(values(0))
    for depth in range(1, size + 1):
        parent_id = above.attribute("id") if depth > 1 else literal(values(0)["id"])
        above = plan.block(type, numbered("level", depth), parent_id=parent_id).needing(above)
        above.keep(values(depth))
    return plan


def replaced_in_turn(size: int, *, create_first: bool, transitive: bool = False) -> Plan:
    plan = Plan()
    first = plan.block("terraform_data", "first", triggers_replace=literal("new"))
    values = {"id": token(0, 32), "triggers_replace": "old"}
    first.replace(values, {"triggers_replace": "new"}, create_first=create_first)
    earlier: list[Block] = [first]
    for number, name in enumerate(names("link", size), 1):
        link = plan.block("terraform_data", name, triggers_replace=earlier[-1].attribute("id"))
        link.needing(*(earlier if transitive else earlier[-1:])).replace(
            {"id": token(number, 32), "triggers_replace": token(number - 1, 32)},
            {"triggers_replace": None},
            ("id", "triggers_replace"),
            create_first=create_first,
        )
        earlier.append(link)
    return plan


@shape(1000)
def chain_replaced(size: int) -> Plan:
    """Each replacement forces the next."""
    return replaced_in_turn(size, create_first=False)


@shape(1000)
def chain_create_first(size: int) -> Plan:
    """Each replacement forces the next, and all create before they destroy."""
    return replaced_in_turn(size, create_first=True)


@shape(400, 1342)
def chain_transitive(size: int) -> Plan:
    """A chain that creates first, whose state lists all earlier links as each one's dependencies."""
    return replaced_in_turn(size, create_first=True, transitive=True)


@shape(3, 22)
def nested_modules(size: int) -> Plan:
    """A replaced role's name is handed down through nested modules, with policies at every level."""
    # Addresses lengthen with depth, and the reader refuses JSON that holds much over 30 levels of modules.
    plan = Plan()
    parent = plan.block(ROLE, "this")
    replace_role(parent, "app")
    module: Module = plan
    for depth in range(size):
        module = module.call("inner", role=refer("var.role") if depth else parent.attribute("name"))
        policies = module.block(POLICY, "this", FOR_EACH, role=refer("var.role")).needing(parent)
        for name in names(f"level{depth:02}-", POLICIES_PER_LEVEL if size > 1 else 1):
            policies[name].keep(policy("app", name))
    return plan
