"""A fresh backend with a case's `before/` in place: where every recording of a case or fix starts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lab.backends import Backends
from lab.backends.base import Backend, Server
from lab.case import PROVIDER_OF_BACKEND, Case
from lab.files import scratch_folder
from lab.git_module import serve_git_module
from lab.plan import Plan
from lab.terraform import Workspace

SIDES = ("before", "after")


class Stage:
    def __init__(self, case: Case, backend: Backend, server: Server, home: Path) -> None:
        self.case, self.backend, self.server = case, backend, server
        env = server.env | serve_git_module(case, home)
        self.workspace = Workspace(home, env, case.recipe.program, backend.seconds)
        self._versions = {name: [version] for name, version in server.attached_providers.items()}

    def load(self, side: str, *overlays: Path) -> None:
        pins = {}
        if self.case.recipe.providers:
            version = self.case.recipe.providers[SIDES.index(side)]
            pins[PROVIDER_OF_BACKEND[self.case.backend]] = version
            self.workspace.env |= self.backend.environment_for(version)
        self.workspace.load(self.case.folder / side, *overlays, pins=pins)
        for name, version in self.workspace.provider_versions().items():
            self._versions.setdefault(name, []).append(version)

    def run_before_plan(self) -> None:
        if (script := self.case.folder / "before-plan.sh").exists():
            self.workspace.run_script(script)

    def plan_edit(self, *flags: str) -> Plan:
        return self.workspace.plan(*self.backend.plan_flags, *self.case.recipe.plan_flags(), *flags)

    def describe(self) -> str:
        """The providers and the server."""
        providers = [f"{name} {' then '.join(dict.fromkeys(used))}" for name, used in self._versions.items()]
        return ", ".join([*providers, self.server.label])


def describe_backend(case: Case, plan: Plan, stage_description: str) -> str:
    program = "OpenTofu" if case.recipe.program == "tofu" else "Terraform"
    return f"{program} {plan.document['terraform_version']}, {stage_description}"


@contextmanager
def staged(case: Case, backends: Backends) -> Iterator[Stage]:
    with (
        scratch_folder() as server_home,
        scratch_folder() as home,
        backends.use(case.backend) as backend,
        backend.fresh(case, Path(server_home)) as server,
    ):
        stage = Stage(case, backend, server, Path(home))
        stage.load("before")
        backend.establish(stage.workspace, case)
        yield stage
