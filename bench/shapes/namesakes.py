"""Many resources with one name, which only their scope tells apart, or nothing does."""

from __future__ import annotations

from .objects import NSG, NSG_RULE, POLICY, ROLE, names, nsg, nsg_rule, policy, replace_role
from .plan import FOR_EACH, Plan, literal, refer
from .registry import shape


@shape(500)
def namesakes_by_group(size: int) -> Plan:
    """A security group of one name is replaced in each resource group."""
    plan = Plan()
    parents = plan.block(NSG, "this", FOR_EACH)
    rules = plan.block(NSG_RULE, "this", FOR_EACH, network_security_group_name=parents.picked_by())
    rules = rules.needing(parents)
    for group in names("group", size):
        parents[group].replace(nsg(group), {"location": "swedencentral"})
        rules[group].keep(nsg_rule(group))
    return plan


@shape(500)
def namesakes_by_provider(size: int) -> Plan:
    """A role of one name is replaced in each account. Each has a module and a provider alias."""
    plan = Plan()
    for account, name in enumerate(names("account", size)):
        module = plan.call(name)
        module.provider = plan.aws_alias(name)
        parent = module.block(ROLE, "this")
        replace_role(parent, "ci", account)
        module.block(POLICY, "this", role=parent.attribute("name")).needing(parent).keep(policy("ci"))
    return plan


@shape(500)
def namesakes_by_vhost(size: int) -> Plan:
    """A queue of one name is replaced in each virtual host. The bindings' keys are not the queues'."""
    plan = Plan()
    queues = plan.block("rabbitmq_queue", "this", FOR_EACH)
    bindings = plan.block(
        "rabbitmq_binding", "this", FOR_EACH, destination=queues.picked_by("each.value.vhost")
    ).needing(queues)
    route = {"destination": "mail", "destination_type": "queue", "source": "events"}
    for host in names("host", size):
        queues[host].replace({"id": f"mail@{host}", "name": "mail", "vhost": host})
        bindings[f"{host}/events"].keep({**route, "id": f"{host}/events/mail/queue/~", "vhost": host})
    return plan


@shape(500)
def namesakes_no_rules(size: int) -> Plan:
    """A database of one name, without rules, is replaced in each project. The grants' keys differ too."""
    plan = Plan()
    databases = plan.block("example_database", "this", FOR_EACH)
    grants = plan.block(
        "example_database_grant", "this", FOR_EACH, database=databases.picked_by("each.value.project")
    ).needing(databases)
    for project in names("project", size):
        databases[project].replace({"id": f"{project}/orders", "name": "orders", "project": project})
        grant = {"database": "orders", "id": f"{project}/orders/read", "project": project}
        grants[f"{project}/read"].keep(grant)
    return plan


@shape(1000)
def one_object(size: int) -> Plan:
    """Every instance of a module enables the same service of one project, and half of them are deleted."""
    plan, api = Plan(), "compute.googleapis.com"
    module = plan.call("team", FOR_EACH, project=literal("shop"))
    service = module.block(
        "google_project_service", "this", project=refer("var.project"), service=literal(api)
    )
    values = {"disable_on_destroy": True, "id": f"shop/{api}", "project": "shop", "service": api}
    for number, team in enumerate(names("team", max(size, 2))):
        if number % 2:
            service.in_instance(team).delete(values, "no_module")
        else:
            service.in_instance(team).keep(values)
    return plan
