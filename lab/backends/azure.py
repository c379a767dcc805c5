"""The real azurerm provider against our own model of Azure Resource Manager."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lab.backends.arm_emulator import CLIENT, CLOUD_NAME, SUBSCRIPTION, TENANT, Emulator
from lab.backends.arm_model import Cloud
from lab.backends.base import Backend, Server
from lab.case import Case
from lab.installation import Environment
from lab.terraform import Workspace


def write_cloud_file(file: Path, origin: str) -> Path:
    """azurerm 1.x has no metadata host, and reads a custom cloud from a file."""
    names = ("resourceManagerEndpoint", "activeDirectoryEndpoint", "graphEndpoint", "tokenAudience")
    cloud = {"name": CLOUD_NAME, "resourceIdentifiers": {"storage": origin}, **dict.fromkeys(names, origin)}
    file.write_text(json.dumps(cloud))
    return file


class Azure(Backend):
    basis = "emulated"
    seconds = 900  # The provider waits ten minutes for a resource group to become empty.

    @contextmanager
    def fresh(self, case: Case, home: Path) -> Iterator[Server]:
        with Emulator(Cloud(case.recipe.freeze_peered_address_space), home) as emulator:
            env = {
                "ARM_ENVIRONMENT": CLOUD_NAME,
                "ARM_METADATA_HOSTNAME": emulator.host,
                "ARM_SUBSCRIPTION_ID": SUBSCRIPTION,
                "ARM_TENANT_ID": TENANT,
                "ARM_CLIENT_ID": CLIENT,
                "ARM_CLIENT_SECRET": "dummy",
                "ARM_USE_CLI": "false",
                "ARM_USE_MSI": "false",
                "ARM_SKIP_PROVIDER_REGISTRATION": "true",
                "ARM_SKIP_CREDENTIALS_VALIDATION": "true",
                "ARM_PROVIDER_ENHANCED_VALIDATION": "false",
                "AZURE_ENVIRONMENT_FILEPATH": str(write_cloud_file(home / "cloud.json", emulator.origin)),
                "HTTPS_PROXY": f"http://{emulator.host}",
                "SSL_CERT_FILE": str(emulator.certificate),
            }
            threading.Thread(target=emulator.serve_forever, daemon=True).start()
            try:
                yield Server("arm_emulator.py", env)
            finally:
                emulator.shutdown()

    def establish(self, workspace: Workspace, case: Case) -> None:
        workspace.converge()
        if "-refresh=false" not in case.recipe.plan_args:
            # A state that has been in use has been refreshed since its children were created.
            workspace.run("apply", "-auto-approve", "-refresh-only")

    def environment_for(self, provider_version: str) -> Environment:
        return {"ARM_ENVIRONMENT": "AzureStackCloud" if provider_version.startswith("1.") else CLOUD_NAME}
