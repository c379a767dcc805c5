"""The real aws provider against moto. Both are slow to start, so they serve one case after another."""

import importlib.metadata
import json
import os
import re
import sys
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from lab.backends.base import Backend, Server
from lab.case import Case
from lab.files import scratch_folder
from lab.installation import REGISTRIES, newest_provider
from lab.plan import Json
from lab.processes import daemon

PORT = 4566
MOTO = f"http://127.0.0.1:{PORT}"
PROVIDER_ENVIRONMENT = {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": MOTO,
    # S3 Control puts the account id in front of the host; this keeps it on moto.
    "HTTP_PROXY": MOTO,
    "HTTPS_PROXY": MOTO,
}
MOTO_SETTINGS = {"MOTO_IAM_LOAD_MANAGED_POLICIES": "true", "MOTO_EC2_LOAD_DEFAULT_AMIS": "false"}


class Aws(Backend):
    seconds = 420  # The provider retries some refused deletes for five minutes.

    @cached_property
    def _provider_handshake(self) -> Json:
        """Starts moto and the provider, and gives what Terraform needs in order to attach to the provider."""
        enter = self.lasting.enter_context
        home = Path(enter(scratch_folder()))
        launcher = str(Path(__file__).with_name("moto_launcher.py"))
        serve_moto = [sys.executable, "-P", launcher, "-H", "127.0.0.1", "-p", str(PORT)]
        moto = enter(daemon(home, "moto", serve_moto, PROVIDER_ENVIRONMENT | MOTO_SETTINGS))
        serve_provider = [str(newest_provider("aws")[1]), "-debug"]
        settings = {"TF_LOG": "error", "GOGC": "400"}
        provider = enter(daemon(home, "provider", serve_provider, PROVIDER_ENVIRONMENT | settings))
        moto.wait_for_text("Running on")
        handshakes: dict[str, Json] = json.loads(provider.wait_for_text(r"TF_REATTACH_PROVIDERS='(.+)'")[1])
        return next(iter(handshakes.values()))

    @contextmanager
    def fresh(self, case: Case, home: Path) -> Iterator[Server]:
        # It needs grpcio, which is installed only for this backend.
        from lab.backends.schema_relay import schema_relay

        handshake = self._provider_handshake
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(f"{MOTO}/moto-api/reset", data=b"").close()
        label, configurations = f"moto {importlib.metadata.version('moto')}", case.configurations()
        # One process cannot hold two configurations of the provider, so Terraform has to start its own.
        if any(text.count('provider "aws"') > 1 for text in configurations):
            yield Server(label, PROVIDER_ENVIRONMENT)
            return
        types = set(re.findall(r"aws_\w+", "".join(configurations)))
        with schema_relay(home / "relay", handshake["Addr"]["String"], types):
            relayed = handshake | {"Addr": {"Network": "unix", "String": str(home / "relay")}}
            attach = json.dumps({f"{REGISTRIES[case.recipe.program]}/hashicorp/aws": relayed})
            env = PROVIDER_ENVIRONMENT | {"TF_REATTACH_PROVIDERS": attach}
            yield Server(label, env, {"aws": newest_provider("aws")[0]})
