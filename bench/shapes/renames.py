"""Objects that are deleted at one address and created at another, with no `moved` block."""

from __future__ import annotations

from .objects import NSG, NSG_RULE, POLICY, ROLE, ROLE_COMPUTED, names, nsg, nsg_rule, policy, role, subnet
from .plan import COUNT, FOR_EACH, Plan, refer
from .registry import shape


@shape(250)
def rename_blocks(size: int) -> Plan:
    """A block of roles and the block of their policies are both renamed."""
    plan = Plan()
    old_roles, roles = plan.removed_block(ROLE, "before"), plan.block(ROLE, "after", FOR_EACH)
    old_policies = plan.removed_block(POLICY, "before").needing(old_roles)
    policies = plan.block(POLICY, "after", FOR_EACH, role=roles.picked_by())
    for name in names("app", size):
        old_roles[name].delete(role(name))
        old_policies[name].delete(policy(name))
        roles[name].create(role(name), ROLE_COMPUTED)
        policies[name].create(policy(name))
    return plan


@shape(250)
def rename_module(size: int) -> Plan:
    """A module with `for_each` is renamed, and with it every parent and child."""
    plan = Plan()
    old, new = plan.removed_call("before"), plan.call("after", FOR_EACH, name=refer("each.key"))
    old_parent = old.removed_block(ROLE, "this")
    old_child = old.removed_block(POLICY, "this").needing(old_parent)
    parent = new.block(ROLE, "this", name=refer("var.name"))
    child = new.block(POLICY, "this", role=parent.attribute("name"))
    for name in names("app", size):
        old_parent.in_instance(name).delete(role(name), "no_module")
        old_child.in_instance(name).delete(policy(name), "no_module")
        parent.in_instance(name).create(role(name), ROLE_COMPUTED)
        child.in_instance(name).create(policy(name))
    return plan


@shape(334)
def rename_parents(size: int) -> Plan:
    """A block of roles is renamed, and their policies stay."""
    plan = Plan()
    old, new = plan.removed_block(ROLE, "before"), plan.block(ROLE, "after", FOR_EACH)
    policies = plan.block(POLICY, "this", FOR_EACH, role=new.picked_by()).needing(old)
    for name in names("app", size):
        old[name].delete(role(name))
        new[name].create(role(name), ROLE_COMPUTED)
        policies[name].keep(policy(name))
    return plan


@shape(334)
def rename_namesakes(size: int) -> Plan:
    """A block of security groups that all have one name is renamed, and their rules stay."""
    plan = Plan()
    old, new = plan.removed_block(NSG, "before"), plan.block(NSG, "after", FOR_EACH)
    rules = plan.block(NSG_RULE, "this", FOR_EACH, network_security_group_name=new.picked_by()).needing(old)
    for group in names("group", size):
        old[group].delete(nsg(group))
        new[group].create(nsg(group))
        rules[group].keep(nsg_rule(group))
    return plan


@shape(1000)
def subnets_shift(size: int) -> Plan:
    """The first of a list of subnets is removed, so each takes the range that the next still has."""
    plan = Plan()
    vpc = plan.block("aws_vpc", "this")
    vpc.keep({"cidr_block": "10.0.0.0/8", "id": subnet(0)["vpc_id"]})
    ranges = refer("var.ranges", "count.index")
    subnets = plan.block("aws_subnet", "this", COUNT, cidr_block=ranges, vpc_id=vpc.attribute("id"))
    subnets = subnets.needing(vpc)
    for number in range(size - 1):
        subnets[number].replace(subnet(number), {"cidr_block": subnet(number + 1)["cidr_block"]})
    subnets[size - 1].delete(subnet(size - 1), "count_index")
    return plan
