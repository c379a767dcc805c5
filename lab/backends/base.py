"""What every backend provides."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from lab.case import Case
from lab.installation import Environment
from lab.terraform import Workspace


@dataclass(frozen=True)
class Server:
    """What a case is recorded against, and the variables that point a provider at it."""

    label: str
    env: Environment
    attached_providers: dict[str, str] = field(default_factory=dict)  # Versions that no lock file shows.


class Backend(ABC):
    """Ports can be fixed, since each scripts/record has a network namespace to itself."""

    basis = "applied"
    applies = True
    seconds = 300  # For one Terraform command.
    plan_flags: tuple[str, ...] = ()

    def __init__(self) -> None:
        self.lasting = ExitStack()  # Whatever is kept from one case to the next.

    @abstractmethod
    def fresh(self, case: Case, home: Path) -> AbstractContextManager[Server]:
        """An empty server, with its files in `home`."""

    def establish(self, workspace: Workspace, case: Case) -> None:
        """Brings about the state of the loaded `before/`."""
        workspace.converge()

    def environment_for(self, provider_version: str) -> Environment:
        return {}
