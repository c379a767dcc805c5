"""Stands a case's `module/` in for the git sources that its configuration names."""

import re
import shutil
from pathlib import Path

from lab.case import Case
from lab.installation import Environment
from lab.processes import output


def serve_git_module(case: Case, home: Path) -> Environment:
    if not (case.folder / "module").is_dir():
        return {}
    sources = re.findall(
        r'"git::(\w+://[^"?]+?)(?://[^"?]*)?(?:\?ref=([^"&]+))?"', "".join(case.configurations())
    )
    repository = shutil.copytree(case.folder / "module", home / "module")
    git = ("git", "-C", str(repository), "-c", "user.name=lab", "-c", "user.email=lab@example.com")
    output(home, *git, "init", "--initial-branch=lab")
    output(home, *git, "add", ".")
    output(home, *git, "commit", "--message=module")
    for ref in {ref for _, ref in sources if ref}:
        output(home, *git, "tag", ref)
    settings = home / "gitconfig"
    settings.write_text(f'[url "{repository}"]\n' + "".join(f"insteadOf = {url}\n" for url, _ in sources))
    return {"GIT_CONFIG_GLOBAL": str(settings)}
