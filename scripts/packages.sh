# Sourced by the other scripts. On Debian and Ubuntu it installs the system packages that are missing.

RUN_PACKAGES=(
  gcc libc6-dev libvulkan1 mesa-vulkan-drivers
  libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0
)

install_missing() {
  command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing system packages: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

if ! command -v cargo >/dev/null; then
  echo "cargo was not found; install Rust 1.100 or later from https://rustup.rs" >&2
  exit 3
fi

# Installs what serves and drives the page. Building it takes none of that.
install_web_packages() {
  if ! command -v npm >/dev/null; then
    echo "npm was not found; install Node.js 26 or later from https://nodejs.org" >&2
    exit 3
  fi
  npm --prefix web ci --no-audit --no-fund --silent
}

# Puts a virtual environment in target/ first on the PATH. Arguments go to `pip install`.
use_python_tools() {
  local tools=$PWD/target/python-tools
  python3 -c 'import ensurepip' 2>/dev/null || install_missing python3-venv
  [[ -x $tools/bin/pip ]] || python3 -m venv "$tools"
  PATH=$tools/bin:$PATH
  pip install --quiet --disable-pip-version-check --no-compile "$@"
}

# Where micromamba is installed, chooses conda-forge's Mesa as the Vulkan driver. It runs contacts about three times as
# fast as Debian 12's, and is a second driver to test on.
use_newer_mesa() {
  command -v micromamba >/dev/null && [[ $(uname) == Linux && -z ${VK_ICD_FILENAMES:-} ]] || return 0
  local mesa=$PWD/target/mesa
  [[ -d $mesa/share/vulkan ]] || micromamba create --yes --quiet --prefix "$mesa" --channel conda-forge mesa-lavapipe
  VK_ICD_FILENAMES=$(echo "$mesa"/share/vulkan/icd.d/lvp_icd.*.json)
  export VK_ICD_FILENAMES
}
