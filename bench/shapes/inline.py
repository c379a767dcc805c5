"""A parent lists entries inline, and resources of their own manage some of the same entries."""

from __future__ import annotations

import json
from collections.abc import Callable

from .objects import NSG, NSG_RULE, names, network, nsg, nsg_rule, numbered, token
from .plan import FOR_EACH, Json, Plan, refer
from .registry import shape

GROUP_ID = f"sg-{token('group')}"
TABLE_ID = f"rtb-{token('table')}"
GATEWAY_ID = f"tgw-{token('gateway')}"
FIREWALL_ID = f"fw-{token('firewall')}"
IAM_ROLES = 20


def halved(
    size: int,
    types: tuple[str, str],
    parent: Json,
    entries: Callable[[range], Json],
    child: Callable[[int], Json],
    link: str | None = None,
    *,
    in_state: bool = False,
) -> Plan:
    """An update drops the second half of a parent's entries, each of which is also a child."""
    plan, kept = Plan(), entries(range(size))
    holder = plan.block(types[0], "this", **{name: refer("var.entries") for name in kept})
    holder.update({**parent, **entries(range(2 * size))}, kept)
    children = plan.block(types[1], "this", FOR_EACH, **({link: holder.attribute("id")} if link else {}))
    children = children.needing(holder) if in_state else children
    for number in range(size, 2 * size):
        children[numbered("entry", number)].keep(child(number))
    return plan


def ingress(ranges: list[str]) -> Json:
    unused: Json = {"ipv6_cidr_blocks": [], "prefix_list_ids": [], "security_groups": [], "self": False}
    ports = {"from_port": 22, "protocol": "tcp", "to_port": 22}
    return {"cidr_blocks": ranges, "description": "", **ports, **unused}


def security_group(size: int, entries: Callable[[range], Json]) -> Plan:
    def rule(number: int) -> Json:
        ids = {"id": f"sgr-{token(number)}", "security_group_id": GROUP_ID}
        return {**ids, "cidr_ipv4": network(number), "from_port": 22, "ip_protocol": "tcp", "to_port": 22}

    types = ("aws_security_group", "aws_vpc_security_group_ingress_rule")
    group = {"egress": [], "id": GROUP_ID, "name": "bastion"}
    return halved(size, types, group, entries, rule, "security_group_id", in_state=True)


@shape(1000)
def inline_rules(size: int) -> Plan:
    """A security group drops the entries of its standalone rules."""
    return security_group(size, lambda numbers: {"ingress": [ingress([network(n)]) for n in numbers]})


@shape(1000)
def inline_ranges(size: int) -> Plan:
    """A security group drops its standalone rules from one entry that holds every range, as AWS returns it."""
    return security_group(size, lambda numbers: {"ingress": [ingress([network(n) for n in numbers])]})


def route_entries(numbers: range) -> Json:
    unused = {"destination_prefix_list_id": "", "gateway_id": "", "ipv6_cidr_block": ""}
    return {
        "route": [{"cidr_block": network(n), "transit_gateway_id": GATEWAY_ID, **unused} for n in numbers]
    }


def route(number: int) -> Json:
    ids = {"id": f"r-{token(number)}", "route_table_id": TABLE_ID, "transit_gateway_id": GATEWAY_ID}
    return {"destination_cidr_block": network(number), **ids}


@shape(1000)
def inline_routes(size: int) -> Plan:
    """A route table drops the entries of its standalone routes."""
    types = ("aws_route_table", "aws_route")
    return halved(size, types, {"id": TABLE_ID}, route_entries, route, "route_table_id")


@shape(1000)
def inline_restored(size: int) -> Plan:
    """The refresh finds the standalone routes of a table with inline ones gone, and they are created again."""
    plan = Plan()
    table = plan.block("aws_route_table", "this", route=refer("var.entries"))
    table.keep({"id": TABLE_ID, **route_entries(range(size))})
    routes = plan.block("aws_route", "this", FOR_EACH, route_table_id=table.attribute("id"))
    for number in range(size, 2 * size):
        routes[numbered("entry", number)].restore(route(number))
    return plan


@shape(1000)
def inline_replaced(size: int) -> Plan:
    """A security group is replaced, and its state mirrors all its standalone rules."""
    plan = Plan()
    entries: list[Json] = [
        {"name": name, "priority": number, "source_address_prefix": network(number)}
        for number, name in enumerate(names("rule", size))
    ]
    parent = plan.block(NSG, "this")
    values = {**nsg("shop"), "security_rule": entries}
    parent.replace(values, {"location": "swedencentral"}, ("id", "security_rule"))
    rules = plan.block(NSG_RULE, "this", FOR_EACH, network_security_group_name=parent.attribute("name"))
    rules = rules.needing(parent)
    for entry in entries:
        rules[entry["name"]].keep({**nsg_rule("shop", entry["name"]), **entry})
    return plan


def firewall_entry(number: int, port: int = 22) -> Json:
    return {"cidr": network(number), "port": port, "protocol": "tcp"}


@shape(1000)
def inline_no_rules(size: int) -> Plan:
    """A firewall of a provider without rules drops the entries of its standalone rules."""
    return halved(
        size,
        ("example_firewall", "example_firewall_rule"),
        {"id": FIREWALL_ID, "name": "edge"},
        lambda numbers: {"rule": [firewall_entry(n) for n in numbers]},
        lambda n: {"firewall_id": FIREWALL_ID, "id": f"rule-{token(n)}", **firewall_entry(n)},
        "firewall_id",
    )


@shape(100, 315)
def inline_grid(size: int) -> Plan:
    """A firewall without rules has an entry for each range and port, and drops that of one standalone rule."""
    plan = Plan()
    grid = [firewall_entry(row, 9000 + column) for row in range(size) for column in range(size)]
    firewall = plan.block("example_firewall", "this", rule=refer("var.entries"))
    firewall.update({"id": FIREWALL_ID, "name": "edge", "rule": grid}, {"rule": grid[:-1]})
    rule = plan.block("example_firewall_rule", "this", firewall_id=firewall.attribute("id"))
    rule.keep({"firewall_id": FIREWALL_ID, "id": f"rule-{token(0)}", **grid[-1]})
    return plan


def user(number: int) -> str:
    return f"user:{numbered('person', number)}@example.org"


def grant(role: str) -> Json:
    return {"condition": [], "id": f"shop/{role}", "project": "shop", "role": role}


def member(role: str, number: int) -> Json:
    return {**grant(role), "id": f"shop/{role}/{user(number)}", "member": user(number)}


@shape(1000)
def inline_iam_binding(size: int) -> Plan:
    """An authoritative binding drops the users that member resources add."""
    return halved(
        size,
        ("google_project_iam_binding", "google_project_iam_member"),
        grant("roles/browser"),
        lambda numbers: {"members": [user(n) for n in numbers]},
        lambda n: member("roles/browser", n),
    )


@shape(1000)
def inline_iam_policy(size: int) -> Plan:
    """An authoritative policy, which is JSON in a string, drops the users that member resources add."""
    roles = names("roles/custom", IAM_ROLES)

    def document(numbers: range) -> Json:
        users = [user(n) for n in numbers]
        bindings = [{"members": users[at::IAM_ROLES], "role": role} for at, role in enumerate(roles)]
        return {"policy_data": json.dumps({"bindings": bindings})}

    types = ("google_project_iam_policy", "google_project_iam_member")
    project = {"id": "shop", "project": "shop"}
    return halved(size, types, project, document, lambda n: member(roles[n % IAM_ROLES], n))


@shape(1000)
def inline_map(size: int) -> Plan:
    """A config map drops the keys that other resources write into it."""
    identity = {"id": "shop/settings", "metadata": [{"name": "settings", "namespace": "shop"}]}

    def data(numbers: range) -> Json:
        return {"data": {numbered("key", n): f"value-{token(n)}" for n in numbers}}

    types = ("kubernetes_config_map_v1", "kubernetes_config_map_v1_data")
    return halved(size, types, identity, data, lambda n: {**identity, **data(range(n, n + 1))})
