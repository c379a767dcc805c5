"""Keeps Terraform and its providers away from every real account."""

import socket

from lab.errors import RecordError


def require_loopback_only() -> None:
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"]:
        raise RecordError(
            f"Terraform is only run where loopback is the sole network interface, and here there are "
            f"{', '.join(interfaces)}. Use scripts/record."
        )
