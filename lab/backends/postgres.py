"""A real PostgreSQL server."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from lab.backends.base import Backend, Server
from lab.case import Case
from lab.processes import daemon, output

# PostgreSQL refuses to run as root. A user namespace changes the id that it sees, and keeps its access to files.
AS_NOBODY = ["unshare", "--map-user=65534", "--map-group=65534"]


@contextmanager
def postgres_server(home: Path) -> Iterator[Server]:
    unprivileged = AS_NOBODY if os.geteuid() == 0 else []
    settings = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
    output(home, *unprivileged, "initdb", "-D", "data", *settings)
    serve = [*unprivileged, "postgres", "-D", "data", "-h", "127.0.0.1", "-k", "", "-F"]
    with daemon(home, "postgres", serve) as server:
        server.wait_for_text("ready to accept connections")
        version = output(home, "postgres", "--version").split()[2]
        env = {"PGHOST": "127.0.0.1", "PGUSER": "postgres", "PGSSLMODE": "disable"}
        yield Server(f"PostgreSQL {version}", env)


class Postgres(Backend):
    def fresh(self, case: Case, home: Path) -> AbstractContextManager[Server]:
        return postgres_server(home)
