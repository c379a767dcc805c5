"""Names and attributes that several families of shapes use. Those of type `example_*` have no rules."""

from __future__ import annotations

import hashlib
from ipaddress import IPv4Address

from .plan import Block, Json

ROLE = "aws_iam_role"
POLICY = "aws_iam_role_policy"
NSG = "azurerm_network_security_group"
NSG_RULE = "azurerm_network_security_rule"
ROLE_COMPUTED = ("arn", "id", "inline_policy", "managed_policy_arns", "unique_id")


def numbered(stem: str, number: int) -> str:
    """Of one width, so that longer names do not add to the growth of the input."""
    return f"{stem}{number:06}"


def names(stem: str, count: int) -> list[str]:
    return [numbered(stem, number) for number in range(count)]


def token(seed: object, length: int = 17) -> str:
    """Looks as random as a cloud's ids, and is the same in every run."""
    return hashlib.blake2s(str(seed).encode()).hexdigest()[:length]


def ip(number: int) -> str:
    return str(IPv4Address("10.0.0.0") + number)


def network(number: int) -> str:
    """No two overlap."""
    return f"{ip(16 * number)}/28"


def role(name: str, account: int = 0) -> Json:
    return {
        "arn": f"arn:aws:iam::{210000000000 + account}:role/{name}",
        "force_detach_policies": True,
        "id": name,
        "inline_policy": [],
        "managed_policy_arns": [],
        "name": name,
        "path": "/",
        "unique_id": "AROA" + token((name, account)).upper(),
    }


def replace_role(block: Block, name: str, account: int = 0) -> None:
    """Under the same name, so that nothing in the plan shows the loss of its policies."""
    block.replace(role(name, account), {"path": "/service/"}, ROLE_COMPUTED)


def policy(role_name: str, name: str = "access") -> Json:
    document = '{"Version":"2012-10-17","Statement":[]}'
    return {"id": f"{role_name}:{name}", "name": name, "policy": document, "role": role_name}


def nsg(group: str) -> Json:
    """It has the same name in every resource group."""
    scope = f"/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/{group}"
    return {
        "id": f"{scope}/providers/Microsoft.Network/networkSecurityGroups/web",
        "location": "westeurope",
        "name": "web",
        "resource_group_name": group,
    }


def nsg_rule(group: str, name: str = "https") -> Json:
    return {
        "id": f"{nsg(group)['id']}/securityRules/{name}",
        "name": name,
        "network_security_group_name": "web",
        "resource_group_name": group,
    }


def subnet(number: int) -> Json:
    return {"cidr_block": network(number), "id": f"subnet-{token(number)}", "vpc_id": f"vpc-{token('main')}"}
