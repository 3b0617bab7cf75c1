# Shared by the scripts, which source it. It moves to the top of the checkout.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# The tests' modules come from Debian's packages, which another python3 on PATH would not see.
export PYTHON=${PYTHON:-/usr/bin/python3}

# install_packages PURPOSE...: installs what is missing of those lines of packages.txt.
install_packages() {
  local purpose package missing=() sudo=()
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here: install the equivalents of scripts/packages.txt yourself." >&2
    return
  fi
  while read -r purpose package; do
    [[ " $* " == *" $purpose "* ]] || continue
    is_installed "$package" || missing+=("$package")
  done <scripts/packages.txt
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

is_installed() {
  case $1 in
    # Any Node will do, and Debian's npm conflicts with other builds of it.
    nodejs) command -v node >/dev/null ;;
    npm) command -v npm >/dev/null ;;
    *) [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null) == installed ]] ;;
  esac
}

install_node_modules() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund >&2
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  cmake -S . -B "$1" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_CXX_FLAGS="${CXXFLAGS:-}" "${@:2}" >&2
}

# compile FOLDER [TARGET]. Ninja's default of two jobs more than cores only costs memory.
compile() {
  cmake --build "$1" --parallel "$(nproc)" --target "${2:-all}" -- -k 0 >&2
}

# usage: prints the comment at the top of the running script, and fails as a wrong call.
usage() {
  sed -n '2,/^[^#]/s/^# \?//p' "scripts/${0##*/}" >&2
  exit 2
}

# report_failures [STAGE...]: fails if there are any.
report_failures() {
  (($#)) || return 0
  echo "Failed: $*" >&2
  exit 1
}
