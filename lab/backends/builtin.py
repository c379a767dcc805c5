"""No server and no provider to install: `terraform_data` lives in the state alone."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from lab.backends.base import Backend, Server
from lab.case import Case


class Builtin(Backend):
    def fresh(self, case: Case, home: Path) -> AbstractContextManager[Server]:
        return nullcontext(Server("no server", {}))
