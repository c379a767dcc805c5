"""Serves the model of Azure Resource Manager over HTTPS, with the sign-in that the provider expects."""

from __future__ import annotations

import base64
import json
import socket
import ssl
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from lab.backends.arm_model import ArmError, Cloud
from lab.plan import Json
from lab.processes import output

SUBSCRIPTION = "11111111-1111-4111-8111-111111111111"
TENANT = "22222222-2222-4222-8222-222222222222"
CLIENT = "33333333-3333-4333-8333-333333333333"
# azurerm 3.0-3.4x accepts only built-in cloud names, and "global" is the one of those
# for which it still asks the metadata host where Resource Manager is.
CLOUD_NAME = "global"
# Those versions also hard-code the token host, so the emulator answers for it as a proxy.
LOGIN_HOST = "login.microsoftonline.com"


def cloud_metadata(origin: str) -> Json:
    login = {"loginEndpoint": origin, "audiences": [origin], "tenant": "common", "identityProvider": "AAD"}
    urls = dict.fromkeys(
        ("resourceManager", "graph", "graphAudience", "microsoftGraphResourceId", "batch"), origin
    )
    suffixes = {"storage": "storage.invalid", "keyVaultDns": "vault.invalid"}
    return {"name": CLOUD_NAME, "authentication": login, "suffixes": suffixes, **urls}


def dummy_token() -> Json:
    claims = json.dumps({"appid": CLIENT, "oid": CLIENT, "tid": TENANT}).encode()
    token = b".".join(base64.urlsafe_b64encode(part).rstrip(b"=") for part in (b"{}", claims, b"unsigned"))
    expiry = {"expires_in": "86400", "expires_on": str(int(time.time()) + 86400)}
    return {"access_token": token.decode(), "token_type": "Bearer", **expiry}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Emulator

    def setup(self) -> None:
        """Speak TLS. A proxy CONNECT is accepted and answered here too; nothing is ever forwarded."""
        if self.request.recv(1, socket.MSG_PEEK) == b"C":
            with self.request.makefile("rb", buffering=0) as head:
                while head.readline().strip():
                    pass
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        super().setup()

    def _route(self, path: str, query: str, raw: bytes) -> Any:
        if path == "/metadata/endpoints":
            metadata = cloud_metadata(self.server.origin)
            return metadata if "2022-" in query else [metadata]
        if path.endswith("/token"):
            return dummy_token()
        if path.endswith("/servicePrincipals"):
            return {"value": [{"objectId": CLIENT, "objectType": "ServicePrincipal"}]}
        if path == "/operations/done":
            return {"status": "Succeeded"}
        if self.command == "POST" or not path.startswith("/subscriptions/"):
            raise ArmError(400, "NotEmulated", f"{self.command} {path} is not emulated.")
        return self.server.cloud.handle(self.command, path, json.loads(raw or b"{}"))

    def _respond(self) -> None:
        url = urlsplit(self.path)
        raw = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        path = "/" + unquote(url.path).strip("/")
        # The PostgreSQL client takes nothing but 202 Accepted for a write.
        success = 202 if self.command != "GET" and "/Microsoft.DBforPostgreSQL/" in path else 200
        try:
            status, reply = success, self._route(path, url.query, raw)
        except ArmError as error:
            status, reply = error.status, {"error": {"code": error.code, "message": str(error)}}
        payload = b"" if reply is None else json.dumps(reply).encode()
        self.send_response(status)
        if status == success and self.command in ("PUT", "PATCH"):
            # An operation that is already finished spares the provider its ten-second sleep.
            self.send_header("Azure-AsyncOperation", f"{self.server.origin}operations/done")
            self.send_header("Retry-After", "0")
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_PUT = do_PATCH = do_POST = do_DELETE = _respond

    def log_message(self, format: str, *args: Any) -> None:
        """The provider's errors already say which request was refused."""


class Emulator(ThreadingHTTPServer):
    """Serves `cloud` on a free loopback port. Its certificate goes in `folder`."""

    def __init__(self, cloud: Cloud, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.cloud = cloud
        self.host = f"127.0.0.1:{self.server_port}"
        self.origin = f"https://{self.host}/"
        self.certificate, key = folder / "emulator.crt", folder / "emulator.key"
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=arm"
        names = f"subjectAltName=IP:127.0.0.1,DNS:{LOGIN_HOST}"
        files = ["-keyout", str(key), "-out", str(self.certificate)]
        output(folder, *command.split(), "-addext", names, *files)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(self.certificate, key)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # A provider drops its connections when it exits.
            super().handle_error(request, client_address)
