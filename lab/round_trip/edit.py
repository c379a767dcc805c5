"""Has `orphanmap fix` edit a workspace, and checks the edit as text."""

import os
import subprocess
from pathlib import Path

from lab.errors import RecordError
from lab.files import scratch_folder
from lab.round_trip.product import Orphanmap
from lab.terraform import Workspace

Files = dict[Path, bytes]


def read_files(folder: Path) -> Files:
    """Links are left out: they lead to the providers."""
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {path.relative_to(folder): path.read_bytes() for path in paths if not path.is_symlink()}


def differing(one: Files, other: Files) -> list[Path]:
    return sorted(name for name in one.keys() | other.keys() if one.get(name) != other.get(name))


def require_none(names: list[Path], complaint: str) -> None:
    if names:
        raise RecordError(f"{complaint}: {', '.join(map(str, names))}")


def patched(files: Files, patch: bytes) -> Files:
    with scratch_folder() as home:
        for name, content in files.items():
            Path(home, name).parent.mkdir(parents=True, exist_ok=True)
            Path(home, name).write_bytes(content)
        command = ["patch", "-p1", "--force", "--fuzz=0"]
        done = subprocess.run(command, cwd=home, input=patch, capture_output=True, check=False)
        if done.returncode:
            raise RecordError(f"patch -p1 failed:\n{(done.stdout + done.stderr).decode(errors='replace')}")
        return read_files(Path(home))


def write_fixes(orphanmap: Orphanmap, workspace: Workspace, plan: Path, patch: bytes, old: Files) -> None:
    """`patch` is what `fix` printed for the plan, and `old` the workspace's files before it did."""
    require_none(differing(old, read_files(workspace.path)), "fix without --write changed")
    new = patched(old, patch)
    changed = differing(old, new)
    require_none([name for name in changed if name.parts[0] == ".terraform"], "the patch edits a download")
    native = [name for name in changed if name.suffix in (".tf", ".tofu")]
    tidy = [name for name in native if name not in old or workspace.is_formatted(name)]
    orphanmap.write(plan)
    require_none(differing(new, read_files(workspace.path)), "the patch and --write differ in")
    orphanmap.write(plan)
    require_none(differing(new, read_files(workspace.path)), "a second fix --write changed")
    require_none([name for name in tidy if not workspace.is_formatted(name)], "fmt -check now objects to")
