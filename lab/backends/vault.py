"""A real Vault server, in development mode."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lab.backends.base import Backend, Server
from lab.case import Case
from lab.processes import daemon

ADDRESS = "127.0.0.1:8200"
TOKEN = "lab"


class Vault(Backend):
    @contextmanager
    def fresh(self, case: Case, home: Path) -> Iterator[Server]:
        flags = [
            "-dev",
            "-dev-no-store-token",
            f"-dev-root-token-id={TOKEN}",
            f"-dev-listen-address={ADDRESS}",
        ]
        with daemon(home, "vault", ["vault", "server", *flags]) as server:
            version = server.wait_for_text(r"(?s)Vault v([\d.]+).*Root Token")[1]
            yield Server(f"Vault {version}", {"VAULT_ADDR": f"http://{ADDRESS}", "VAULT_TOKEN": TOKEN})
