"""Passes Terraform's calls to the aws provider untouched, but lists only the types in use in its schema.

Loading the whole schema is most of the cost of each Terraform command.
"""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"  # Children only ever exec. It is read on import.
os.environ["GRPC_VERBOSITY"] = "NONE"

import grpc  # type: ignore[import-untyped]

# The provider's whole answer to each schema call. There is one build of it, so they never change.
whole_schemas: dict[str, bytes] = {}


def read_varint(data: bytes, at: int) -> tuple[int, int]:
    """The number, and the position after it."""
    value = shift = 0
    while True:
        value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
        if data[at - 1] < 128:
            return value, at


def only_types(message: bytes, types: set[str]) -> bytes:
    """Drops the other `aws_*` entries from the maps of a protobuf schema reply."""
    kept, at = [], 0
    while at < len(message):
        size, body = read_varint(message, read_varint(message, at)[1])  # Every field is length-delimited.
        key = message[body + 2 : body + 2 + message[body + 1]] if size > 1 else b""
        if not key.startswith(b"aws_") or key.decode() in types:
            kept.append(message[at : body + size])
        at = body + size
    return b"".join(kept)


class Relay:
    """A `grpc.GenericRpcHandler`."""

    def __init__(self, provider: Any, types: set[str]) -> None:
        self.provider, self.types = provider, types

    def service(self, call: Any) -> Any:
        def answer(request: bytes, context: Any) -> bytes:
            try:
                return self._forward(call.method, request)
            except grpc.RpcError as error:
                context.abort(error.code(), error.details())
                raise

        # The other services would let Terraform shut the provider down.
        return grpc.unary_unary_rpc_method_handler(answer) if call.method.startswith("/tfplugin") else None

    def _forward(self, method: str, request: bytes) -> bytes:
        send = self.provider.unary_unary(method)
        if not re.search(r"/Get\w*Schemas?$", method):
            return bytes(send(request))
        if method not in whole_schemas:
            whole_schemas[method] = send(request)
        return only_types(whole_schemas[method], self.types)


@contextmanager
def schema_relay(socket: Path, provider_socket: str, types: set[str]) -> Iterator[None]:
    options = [("grpc.max_receive_message_length", -1), ("grpc.default_authority", "localhost")]
    with grpc.insecure_channel(f"unix:{provider_socket}", options) as provider:
        server = grpc.server(ThreadPoolExecutor(32), [Relay(provider, types)])
        server.add_insecure_port(f"unix:{socket}")
        server.start()
        try:
            yield
        finally:
            server.stop(None).wait()
