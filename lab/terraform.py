"""The only place that runs Terraform or OpenTofu."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from lab.errors import RecordError, Timeout
from lab.installation import REGISTRIES, Environment, terraform_environment
from lab.isolation import require_loopback_only
from lab.plan import Json, Plan
from lab.processes import stop

SAVED_PLAN = "tfplan"
LOCK_FILE = ".terraform.lock.hcl"
NO_RESOURCE = "(no resource)"


@dataclass(frozen=True)
class Apply:
    steps: list[str]  # In the order seen: `start|complete|errored create|update|delete ADDRESS`.
    errors: dict[str, str]  # By address.


def read_apply(events: list[Json]) -> Apply:
    steps = [
        (event["type"].removeprefix("apply_"), event["hook"]["action"], event["hook"]["resource"]["addr"])
        for event in events
        if event["type"] in ("apply_start", "apply_complete", "apply_errored")
    ]
    diagnostics = [event["diagnostic"] for event in events if event["type"] == "diagnostic"]
    failures = [diagnostic for diagnostic in diagnostics if diagnostic["severity"] == "error"]
    errors = {address: "" for stage, _, address in steps if stage == "errored"}
    # The error of a delete carries no address, so it goes to the next failed step that no error names.
    named = {failure.get("address") for failure in failures}
    unnamed = [address for address in errors if address not in named]
    address = NO_RESOURCE
    for failure in failures:
        if unnamed and not failure.get("address"):
            address = unnamed.pop(0)
        key = failure.get("address") or address
        errors[key] = f"{errors.get(key, '')} {failure['summary']} {failure.get('detail', '')}".strip()
    return Apply([" ".join(step) for step in steps if step[1] != "read"], errors)


class Workspace:
    """One state, in a folder whose configuration can be swapped."""

    def __init__(self, home: Path, env: Environment, program: str = "terraform", seconds: int = 300) -> None:
        self.path = home / "workspace"
        self.path.mkdir()
        self.env = terraform_environment(home) | env
        self.program, self.seconds = program, seconds
        self._loaded: list[Path] = []

    def load(self, *layers: Path, pins: dict[str, str] | None = None) -> None:
        """Swaps the configuration and keeps the state. A later layer's files replace an earlier one's."""
        for file in self._loaded:
            file.unlink(missing_ok=True)
        self._loaded = []
        for layer in layers:
            for file in layer.rglob("*"):
                name = file.relative_to(layer)
                if file.is_file() and not name.parts[0].startswith((".terraform", "terraform.tfstate")):
                    (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                    self._loaded.append(shutil.copyfile(file, self.path / name))
        (self.path / LOCK_FILE).write_text(
            "".join(
                f'provider "{REGISTRIES[self.program]}/hashicorp/{name}" {{\n  version = "{version}"\n}}\n'
                for name, version in (pins or {}).items()
            )
        )
        self.run("init")

    def provider_versions(self) -> dict[str, str]:
        lock = (self.path / LOCK_FILE).read_text()
        return dict(re.findall(r'provider ".*/(.+)" {\s+version\s+= "(.+)"', lock))

    def plan(self, *flags: str) -> Plan:
        """Also saves the plan, for `apply`."""
        self.run("plan", f"-out={SAVED_PLAN}", *flags)
        return Plan(self.run("show", "-json", SAVED_PLAN))

    def apply(self, parallelism: int = 10) -> Apply:
        """Applies the last plan. A failure is a result here, not an exception."""
        done = self._execute([self.program, "apply", "-json", f"-parallelism={parallelism}", SAVED_PLAN])
        apply = read_apply([json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")])
        if done.returncode and not apply.errors:
            raise RecordError(f"{self.program} apply failed:\n{done.stderr[-3000:]}")
        return apply

    def converge(self) -> None:
        """Plans and applies, for a configuration that only sets the scene."""
        try:
            self.run("apply", "-auto-approve")
        except Timeout:
            raise
        except RecordError:  # A child with no reference to its parent can be created too early.
            self.run("apply", "-auto-approve")

    def is_formatted(self, file: Path) -> bool:
        return self._execute([self.program, "fmt", "-check", str(file)]).returncode == 0

    def run(self, *arguments: str) -> str:
        return self._succeed([self.program, *arguments])

    def run_script(self, script: Path) -> None:
        self._succeed(["sh", "-e", str(script)])

    def _succeed(self, command: list[str]) -> str:
        done = self._execute(command)
        if done.returncode:
            raise RecordError(f"{' '.join(command[:2])} failed:\n{(done.stderr or done.stdout)[-3000:]}")
        return done.stdout

    def _execute(self, command: list[str]) -> subprocess.CompletedProcess[str]:
        require_loopback_only()
        pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
        process = subprocess.Popen(
            command, cwd=self.path, env=self.env, stdin=nothing, stdout=pipe, stderr=pipe
        )
        try:
            stdout, stderr = process.communicate(timeout=self.seconds)
        except subprocess.TimeoutExpired as error:
            tail = (error.stdout or b"")[-1500:].decode(errors="replace")
            raise Timeout(
                f"{' '.join(command[:2])} took more than {self.seconds} seconds:\n{tail}"
            ) from error
        finally:
            stop(process)
        return subprocess.CompletedProcess(command, process.returncode, stdout.decode(), stderr.decode())
