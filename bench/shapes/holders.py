"""Many parents go, and one resource names them all."""

from __future__ import annotations

import json

from .objects import names, token
from .plan import COUNT, FOR_EACH, Plan, refer
from .registry import shape


@shape(1000)
def held_by_membership(size: int) -> Plan:
    """Users are replaced, and one group membership lists them all."""
    plan, people = Plan(), names("person", size)
    users = plan.block("aws_iam_user", "this", FOR_EACH)
    for name in people:
        values = {"arn": f"arn:aws:iam::210000000000:user/{name}", "force_destroy": True}
        users[name].replace({**values, "id": name, "name": name}, unknown=("arn", "id"))
    membership = plan.block("aws_iam_group_membership", "this", users=refer(users.local)).needing(users)
    membership.keep({"group": "engineers", "id": "everyone", "name": "everyone", "users": people})
    return plan


@shape(1000)
def held_by_balancer(size: int) -> Plan:
    """Servers are replaced, and the load balancer that lists them is updated."""
    plan, ids = Plan(), [f"i-{token(number)}" for number in range(size)]
    servers = plan.block("aws_instance", "this", COUNT)
    for number, server in enumerate(ids):
        servers[number].replace({"id": server})
    balancer = plan.block("aws_elb", "this", instances=refer(servers.local)).needing(servers)
    balancer.update({"id": "front", "instances": ids, "name": "front"}, {}, ("instances",))
    return plan


@shape(1000)
def held_no_rules(size: int) -> Plan:
    """Addresses without rules are deleted, and the group that lists them is emptied."""
    plan, hosts = Plan(), names("host", size)
    addresses = plan.removed_block("example_address", "this")
    for host in hosts:
        addresses[host].delete({"id": f"addr-{token(host)}", "name": host})
    group = plan.block("example_address_group", "this", addresses=refer("var.hosts")).needing(addresses)
    group.update({"addresses": hosts, "id": "office", "name": "office"}, {"addresses": []})
    return plan


def dashboard(size: int, *, edited: bool) -> Plan:
    plan = Plan()
    queues = plan.block("example_queue", "this", FOR_EACH)
    charts = [{"metric": "backlog", "queue": name} for name in names("queue", size)]
    for name in names("queue", size):
        values = {"arn": f"arn:example:queue:eu:7:{name}", "id": f"q-{token(name)}", "name": name}
        queues[name].replace(values, unknown=("arn", "id"))
    board = plan.block("example_dashboard", "this", body=refer(queues.local)).needing(queues)
    values = {"body": json.dumps({"charts": charts}), "id": "queues"}
    if edited:
        charts[-1]["metric"] = "age"
        board.update(values, {"body": json.dumps({"charts": charts})})
    else:
        board.keep(values)
    return plan


@shape(1000)
def held_by_document(size: int) -> Plan:
    """Queues without rules are replaced, and one JSON document names them all."""
    return dashboard(size, edited=False)


@shape(1000)
def held_by_edited_document(size: int) -> Plan:
    """Queues without rules are replaced, and the plan edits the JSON document that names them all."""
    return dashboard(size, edited=True)
