"""A real Kubernetes control plane. It has no nodes, so no pod ever runs."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lab.backends.base import Backend, Server
from lab.case import Case
from lab.processes import daemon, output

API_URL = "https://127.0.0.1:6443"
ETCD_URL = "http://127.0.0.1:2379"
ETCD = [
    "etcd",
    "--data-dir=etcd",
    "--listen-peer-urls=http://127.0.0.1:2380",
    f"--listen-client-urls={ETCD_URL}",
    f"--advertise-client-urls={ETCD_URL}",
]
API_SERVER = [
    "kube-apiserver",
    f"--etcd-servers={ETCD_URL}",
    "--cert-dir=certs",
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",
    "--service-cluster-ip-range=10.96.0.0/16",
    "--token-auth-file=tokens.csv",
    "--authorization-mode=RBAC",
    f"--service-account-issuer={API_URL}",
    "--service-account-key-file=accounts.key",
    "--service-account-signing-key-file=accounts.key",
]
# The controllers are what empties a deleted namespace and collects an owner's dependants.
CONTROLLERS = [
    "kube-controller-manager",
    "--kubeconfig=kubeconfig",
    "--leader-elect=false",
    "--secure-port=0",
    "--service-account-private-key-file=accounts.key",
]
KUBECTL = ("kubectl", "--kubeconfig=kubeconfig")


def write_credentials(home: Path) -> None:
    token, authority = secrets.token_hex(16), home / "certs/apiserver.crt"
    (home / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    output(home, "openssl", "genrsa", "-out", "accounts.key", "2048")
    for setting in (
        ["set-cluster", "lab", f"--server={API_URL}", f"--certificate-authority={authority}"],
        ["set-credentials", "admin", f"--token={token}"],
        ["set-context", "lab", "--cluster=lab", "--user=admin"],
        ["use-context", "lab"],
    ):
        output(home, *KUBECTL, "config", *setting)


class Kubernetes(Backend):
    @contextmanager
    def fresh(self, case: Case, home: Path) -> Iterator[Server]:
        write_credentials(home)
        with daemon(home, "etcd", ETCD), daemon(home, "kube-apiserver", API_SERVER) as api_server:
            api_server.wait_for_success(*KUBECTL, "get", "--raw=/readyz")
            with daemon(home, "kube-controller-manager", CONTROLLERS) as controllers:
                controllers.wait_for_success(*KUBECTL, "get", "serviceaccount", "default")
                version = output(home, "kube-apiserver", "--version").split()[1]
                label = f"kube-apiserver and kube-controller-manager {version}"
                yield Server(label, {"KUBE_CONFIG_PATH": str(home / "kubeconfig")})
