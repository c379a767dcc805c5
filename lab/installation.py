"""Where scripts/lib/lab.sh puts the programs, and the environment that they run in."""

import os
from pathlib import Path

Environment = dict[str, str]

PROJECT = Path(__file__).resolve().parent.parent
LAB = Path(os.environ.get("ORPHANMAP_LAB") or PROJECT / ".tools/lab")
PROVIDERS = LAB / "tf/plugins/registry.terraform.io/hashicorp"
REGISTRIES = {"terraform": "registry.terraform.io", "tofu": "registry.opentofu.org"}


def environment(home: Path) -> Environment:
    """Only PATH is inherited, so no credential or setting of the user's reaches a program."""
    folders = [LAB / name / "bin" for name in ("tf", "postgres", "vault", "kubernetes", "openssl")]
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    return {"PATH": path, "HOME": str(home), "TMPDIR": str(home)}


def terraform_environment(home: Path) -> Environment:
    """Offers the installed providers under the registry names of both Terraform and OpenTofu."""
    mirror, settings = home / "mirror", home / "terraformrc"
    for build in PROVIDERS.glob("*/*/*"):
        for registry in REGISTRIES.values():
            link = mirror / registry / "hashicorp" / build.relative_to(PROVIDERS)
            link.parent.mkdir(parents=True)
            link.symlink_to(build)
    mirror.mkdir(exist_ok=True)
    settings.write_text(f'provider_installation {{\n  filesystem_mirror {{ path = "{mirror}" }}\n}}\n')
    return environment(home) | {
        "TF_CLI_CONFIG_FILE": str(settings),
        "TF_CLI_ARGS": "-no-color",
        "TF_IN_AUTOMATION": "1",
        "TF_INPUT": "0",
        "CHECKPOINT_DISABLE": "1",
        "GOGC": "400",  # These programs are short-lived, and otherwise spend much of their time collecting.
    }


def newest_provider(name: str) -> tuple[str, Path]:
    """The version and the program."""
    builds = {path.parent.parent.name: path for path in PROVIDERS.glob(f"{name}/*/*/terraform-provider-*")}
    version = max(builds, key=lambda text: [int(number) for number in text.split(".")])
    return version, builds[version]
