# shellcheck shell=bash
# Installs what scripts/record needs into $LAB, one part at a time. Every version is pinned here.

. "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

# need_conda_packages FOLDER [--FLAG] NAME=VERSION...
need_conda_packages() {
  local prefix=$LAB/$1 verb=create word missing=
  shift
  for word in "$@"; do
    case $word in
      -*) ;;
      *) compgen -G "$prefix/conda-meta/${word/=/-}[-.]*.json" >/dev/null || missing+=" $word" ;;
    esac
  done
  [ -n "$missing" ] || return 0
  need_micromamba
  if [ -d "$prefix/conda-meta" ]; then verb=install; fi
  say "Installing$missing from conda-forge into $prefix"
  within 1800 micromamba "$verb" --yes --quiet --root-prefix "$LAB/cache" --prefix "$prefix" \
    --override-channels --channel conda-forge "$@" || fail "cannot install$missing"
}

# need_pypi_package NAME VERSION [EXTRAS]
need_pypi_package() {
  need_lab_venv
  compgen -G "$LAB/venv/lib/python3*/site-packages/$1-$2.dist-info" >/dev/null && return
  say "Installing $1 $2 from PyPI into $LAB/venv"
  within 900 "$LAB/venv/bin/python3" -m pip install --quiet --disable-pip-version-check "$1${3:-}==$2" ||
    fail "cannot install $1 $2"
}

need_lab_venv() {
  local home=$LAB/venv
  [ -x "$home/bin/python3" ] && [ -x "$home/bin/pip" ] && return
  # It may be another user's, and in use.
  [ ! -e "$home" ] || fail "the Python in $home does not run. Delete that folder, or set ORPHANMAP_LAB to another."
  if has_version python3 3.11 && python3 -m venv "$home" >/dev/null 2>&1; then return; fi
  rm -rf "$home"
  need_conda_packages venv python=3.11 pip
}

# Only packages from PyPI need an environment, so until then the machine's Python will do.
need_lab_python() {
  if [ -e "$LAB/venv" ] || ! has_version python3 3.11; then need_lab_venv; fi
}

need_provider() { need_conda_packages tf "terraform-provider-$1"; }

# An environment holds one version of a package, and the older builds install into bin/, not into the mirror.
need_other_azurerm() {
  local slot=$LAB/tf/plugins/registry.terraform.io/hashicorp/azurerm/$1/linux_amd64
  compgen -G "$slot/terraform-provider-*" >/dev/null && return
  need_conda_packages "azurerm-$1" --no-deps "terraform-provider-azurerm=$1"
  mkdir -p "$slot"
  find "$LAB/azurerm-$1" -type f -name 'terraform-provider-azurerm_*' -exec ln -f {} "$slot" \;
}

need_openssl() { has openssl || need_conda_packages openssl openssl=3.5; }

# need_lab_part PART: one of the words that `python -m lab --needs` prints.
need_lab_part() {
  case $1 in
    terraform) need_conda_packages tf terraform=1.15.5 ;;
    tofu) need_conda_packages tf opentofu=1.11.5 ;;
    null) need_provider null=3.3.0 ;;
    random) need_provider random=3.9.0 ;;
    aws)
      need_provider aws=6.46.0
      need_pypi_package moto 5.2.7 '[server]'
      need_pypi_package grpcio 1.86.1
      ;;
    azure)
      need_provider azurerm=4.74.0
      need_openssl
      ;;
    azure=*) need_other_azurerm "${1#*=}" ;;
    gcp) need_provider google=7.33.0 ;;
    k8s)
      need_provider kubernetes=3.1.0
      need_conda_packages kubernetes etcd=3.4.16 kubernetes-server=1.34.3 kubernetes-client=1.34.3
      need_openssl
      ;;
    postgres)
      need_provider postgresql=1.26.0
      need_conda_packages postgres postgresql=15.18
      ;;
    vault)
      need_provider vault=5.9.0
      need_conda_packages vault vault=2.0.1
      ;;
    *) fail "cannot install $1" ;;
  esac
}

# need_lab COMMAND...: installs Python, then the parts that the command prints. Other runs wait meanwhile.
need_lab() {
  local parts part
  mkdir -p "$LAB"
  {
    flock 9
    need_lab_python
    parts=$("$@")
    for part in $parts; do need_lab_part "$part"; done
  } 9<"$LAB"
}
