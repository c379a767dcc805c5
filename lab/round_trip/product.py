"""The only place that runs orphanmap."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from lab.errors import RecordError
from lab.installation import PROJECT
from lab.plan import Json

SECONDS = 120


def program() -> str:
    name = os.environ.get("ORPHANMAP") or str(PROJECT / "target/release/orphanmap")
    if not (found := shutil.which(name)):
        raise RecordError(f"there is no program {name}. Run scripts/build, or set ORPHANMAP.")
    return found


@dataclass(frozen=True)
class Orphanmap:
    """The command, for one case and one copy of its configuration."""

    case_folder: Path
    source: Path

    def report(self, plan: Path) -> Json:
        try:
            # Status 1 only says that something was found.
            report: Json = json.loads(self._run("check", plan, "--format", "json", statuses=(0, 1)))
        except ValueError as error:
            raise RecordError(f"orphanmap check printed no JSON: {error}") from error
        return report

    def patch(self, plan: Path) -> bytes:
        return self._run("fix", plan)

    def write(self, plan: Path) -> None:
        self._run("fix", plan, "--write")

    def _run(self, verb: str, plan: Path, *flags: str, statuses: tuple[int, ...] = (0,)) -> bytes:
        command = [program(), verb, str(plan), "--source", str(self.source), *flags]
        if (rules := self.case_folder / "rules.toml").exists():
            command += ["--rules", str(rules)]
        name = " ".join(["orphanmap", verb, *flags])
        try:
            done = subprocess.run(command, input=b"", capture_output=True, timeout=SECONDS, check=False)
        except subprocess.TimeoutExpired as error:
            raise RecordError(f"{name} took more than {SECONDS} seconds") from error
        if done.returncode not in statuses:
            complaint = done.stderr.decode(errors="replace")[-3000:]
            raise RecordError(f"{name} exited with {done.returncode}:\n{complaint}")
        return done.stdout
