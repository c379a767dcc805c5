"""A case's folder: its configurations, its recipe and its backend."""

import re
from dataclasses import dataclass
from pathlib import Path

from lab.errors import RecordError
from lab.recipe import Recipe, load_recipe

PROVIDER_OF_BACKEND = {
    "aws": "aws",
    "azure": "azurerm",
    "gcp": "google",
    "k8s": "kubernetes",
    "postgres": "postgresql",
    "vault": "vault",
}
BUILTIN = "builtin"  # The backend of a case that has only `terraform_data`.


@dataclass(frozen=True)
class Case:
    folder: Path
    recipe: Recipe
    backend: str
    overlays: tuple[Path, ...] = ()  # The folders of a fix, which can bring in more resource types.

    def configurations(self) -> list[str]:
        """The text of each folder of configuration."""
        folders = [*(self.folder / name for name in ("before", "after", "module")), *self.overlays]
        return [configuration_text(folder) for folder in folders]

    def needs(self) -> list[str]:
        """The parts that scripts/lib/lab.sh must install."""
        utilities = re.findall(r'"(null|random)_\w+"', "".join(self.configurations()))
        versions = [f"{self.backend}={version}" for version in self.recipe.providers]
        server = [] if self.backend == BUILTIN else [self.backend]
        return [self.recipe.program, *server, *versions, *utilities]


def configuration_text(folder: Path) -> str:
    return "\n".join(file.read_text() for name in ("*.tf", "*.tf.json") for file in folder.rglob(name))


def backend_of(folder: Path) -> str:
    """The first word of the name, or else the one backend that `before/` uses."""
    word = folder.name.split("-")[0]
    if word in PROVIDER_OF_BACKEND:
        return word
    text = configuration_text(folder / "before")
    if set(re.findall(r'^\s*resource\s+"(\w+)"', text, re.MULTILINE)) == {"terraform_data"}:
        return BUILTIN
    used = [backend for backend, provider in PROVIDER_OF_BACKEND.items() if f'provider "{provider}"' in text]
    if len(used) != 1:
        raise RecordError(f"the folder's name must begin with a backend: {', '.join(PROVIDER_OF_BACKEND)}")
    return used[0]


def load_case(folder: Path) -> Case:
    for side in ("before", "after"):
        if not (folder / side).is_dir():
            raise RecordError(f"there is no {side}/ in {folder}")
    case = Case(folder, load_recipe(folder), backend_of(folder))
    if case.recipe.providers and case.backend != "azure":
        raise RecordError("only the azure backend has more than one version of its provider")
    return case
