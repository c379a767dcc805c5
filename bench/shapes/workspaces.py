"""Many plans in one input, as from Terragrunt."""

from __future__ import annotations

from .objects import POLICY, ROLE, names, policy, replace_role, role
from .plan import Plan, literal
from .registry import shape


def owner(account: int, *, replaces: bool = True) -> Plan:
    """The workspace that manages the role `ci`."""
    plan = Plan()
    block = plan.block(ROLE, "ci")
    if replaces:
        replace_role(block, "ci", account)
    else:
        block.update(role("ci", account), {"description": "Runs the pipeline"})
    return plan


def consumer(account: int, name: str) -> Plan:
    """A workspace with a policy on `ci`. Only its own role shows which account it is in."""
    plan = Plan()
    plan.block(POLICY, "this", role=literal("ci")).keep(policy("ci", name))
    plan.block(ROLE, "this").keep(role(name, account))
    return plan


@shape(500)
def workspaces_alike(size: int) -> dict[str, Plan]:
    """Each workspace replaces a role of one name under its own policy, in its own account."""
    plans = {}
    for account, name in enumerate(names("stage", size)):
        plan = plans[name] = Plan()
        parent = plan.block(ROLE, "ci")
        replace_role(parent, "ci", account)
        plan.block(POLICY, "this", role=parent.attribute("name")).keep(policy("ci"))
    return plans


@shape(500)
def workspaces_hub(size: int) -> dict[str, Plan]:
    """One workspace replaces a role on which every other has a policy."""
    return {"hub": owner(0), **{name: consumer(0, name) for name in names("app", size)}}


def in_accounts(size: int, *, all_replace: bool, all_consume: bool) -> dict[str, Plan]:
    plans = {}
    for account, name in enumerate(names("account", size)):
        is_last = account == size - 1
        plans[f"{name}-identity"] = owner(account, replaces=all_replace or is_last)
        if all_consume or is_last:
            plans[f"{name}-service"] = consumer(account, "service")
    return plans


@shape(334)
def accounts(size: int) -> dict[str, Plan]:
    """In each account, one workspace replaces a role of one name, and another has a policy on it."""
    return in_accounts(size, all_replace=True, all_consume=True)


@shape(334)
def accounts_one_replaces(size: int) -> dict[str, Plan]:
    """Every account has the role and the policy. The last replaces the role, and the others update it."""
    return in_accounts(size, all_replace=False, all_consume=True)


@shape(1000)
def accounts_one_policy(size: int) -> dict[str, Plan]:
    """Every account replaces the role, and only the last has a policy on it."""
    return in_accounts(size, all_replace=True, all_consume=False)
