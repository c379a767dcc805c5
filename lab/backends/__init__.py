"""One module for each thing that a case can be recorded against."""

from collections.abc import Iterator
from contextlib import contextmanager

from lab.backends.aws import Aws
from lab.backends.azure import Azure
from lab.backends.base import Backend
from lab.backends.builtin import Builtin
from lab.backends.gcp import Gcp
from lab.backends.k8s import Kubernetes
from lab.backends.postgres import Postgres
from lab.backends.vault import Vault
from lab.case import BUILTIN
from lab.errors import RecordError

BACKENDS: dict[str, type[Backend]] = {
    "aws": Aws,
    "azure": Azure,
    BUILTIN: Builtin,
    "gcp": Gcp,
    "k8s": Kubernetes,
    "postgres": Postgres,
    "vault": Vault,
}


class Backends:
    """Keeps each backend from one case to the next."""

    def __init__(self) -> None:
        self._open: dict[str, Backend] = {}

    @contextmanager
    def use(self, name: str) -> Iterator[Backend]:
        if name not in self._open:
            self._open[name] = BACKENDS[name]()
        try:
            yield self._open[name]
        except RecordError:  # A provider that crashed, or is still retrying, must not spoil the next case.
            self._open.pop(name).lasting.close()
            raise

    def close(self) -> None:
        for backend in self._open.values():
            backend.lasting.close()
