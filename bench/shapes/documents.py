"""A few resources with very large values. The size counts the entries of a value."""

from __future__ import annotations

import json

from .objects import names, token
from .plan import Plan, refer
from .registry import shape


@shape(10000)
def long_yaml(size: int) -> Plan:
    """One line changes in the middle of a Helm release's values, and of a server's user data."""

    def text(tag: int) -> str:
        lines = []
        for number, name in enumerate(names("app", size)):
            image = f"images.example.org/{name}:{tag if number == size // 2 else 1}"
            lines += [f"{name}:", f"  image: {image}", "  replicas: 3", "  tokenLifetime: 60"]
        return "\n".join(lines)

    plan, old, new = Plan(), text(1), text(2)
    release = plan.block("helm_release", "this")
    release.update({"id": "shop", "name": "shop", "values": [old]}, {"values": [new]})
    plan.block("aws_instance", "this").replace({"id": f"i-{token(0)}", "user_data": old}, {"user_data": new})
    return plan


@shape(4000)
def long_json(size: int) -> Plan:
    """One statement changes in the middle of a policy that two resources write, and of a task definition."""

    def text(folder: int) -> str:
        statements = [
            {
                "Action": ["secretsmanager:DescribeSecret"],
                "Effect": "Allow",
                "Resource": f"arn:aws:s3:::{name}/{folder if number == size // 2 else 1}",
                "Sid": name,
            }
            for number, name in enumerate(names("bucket", size))
        ]
        return json.dumps({"Statement": statements, "Version": "2012-10-17"})

    plan, old, new = Plan(), text(1), text(2)
    arn = "arn:aws:sns:eu-west-1:210000000000:alerts"
    topic = {"arn": arn, "id": arn, "policy": old}
    plan.block("aws_sns_topic", "this").update({**topic, "name": "alerts"}, {"policy": new})
    plan.block("aws_sns_topic_policy", "this").keep(topic)
    task = plan.block("aws_ecs_task_definition", "this")
    task.replace({"container_definitions": old, "id": "shop"}, {"container_definitions": new})
    return plan


@shape(10000)
def long_replace_paths(size: int) -> Plan:
    """Every key of a map of triggers changes, and each forces the replacement."""
    plan, files = Plan(), names("assets/file", size)
    old, new = ({file: token((file, version), 32) for file in files} for version in (1, 2))
    upload = plan.block("null_resource", "this", triggers=refer("local.checksums"))
    upload.replace({"id": "42", "triggers": old}, {"triggers": new}, paths=[["triggers", f] for f in files])
    return plan
