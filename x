#!/usr/bin/env bash
# Rollick's tasks. Each installs what it lacks. docs/development.md has the plain commands.
set -euo pipefail
cd "$(dirname "$0")"

usage="Usage: ./x COMMAND

  web [OPTION...]   Build the page, serve it on localhost, and rebuild it on changes
  dist              Write the site to dist/
  test              Run format checks, linters, Rust tests and browser tests
  e2e [FILTER...]   Build the site and run the browser tests alone
  verify [NAME]     Run the long checks, all or one
  bench             Measure the page's size, responsiveness and memory
  gallery           Train the examples, and draw their pictures anew"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/rollick
conda=$cache/conda
# conda comes last, so that its Rust never stands in for the user's own.
PATH=$cache/tools/bin:$PATH:$cache/python/bin:$conda/bin
wasm=wasm32-unknown-unknown
web_environment=("CARGO_TARGET_DIR=$PWD/target/web")

say() { printf '\033[1m==> %s\033[0m\n' "$*" >&2; }
run() { say "$*" && "$@"; }
has() { command -v "$1" >/dev/null; }
stop() { printf '%s\n' "$@" >&2 && exit 1; }

# install_system DEBIAN_PACKAGE [HOMEBREW_PACKAGE]
install_system() {
  if has apt-get && ((EUID == 0)); then
    say "Installing $1 with apt"
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$1"
  elif has apt-get; then
    stop "$1 is missing. Install it with:" "  sudo apt-get install $1"
  elif has brew; then
    run brew install "${2:-$1}"
  else
    stop "$1 is missing. Install it with your package manager, as in:" \
      "  sudo apt-get install $1" "  brew install ${2:-$1}"
  fi
}

# Fails where there is no micromamba, so that the caller can try another source.
install_conda() {
  local action=create
  [[ -d $conda/conda-meta ]] && action=install
  has micromamba && run micromamba "$action" -qy -p "$conda" -c conda-forge "$@" >&2
}

need_rust() {
  has cargo || stop "Rust is missing. Install it with:" \
    "  curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh"
  has cc || install_system build-essential gcc
}

need_wasm_target() {
  [[ -d $(rustc --print target-libdir --target $wasm) ]] && return
  if [[ ! -d $conda/lib/rustlib/$wasm ]]; then
    has rustup && run rustup target add $wasm && return
    install_conda 'rust=1.96.*' "rust-std-$wasm=1.96.*" ||
      stop "Rust's $wasm target is missing. Install it with either of:" \
        "  rustup target add $wasm" \
        "  micromamba create -p $conda -c conda-forge 'rust=1.96.*' 'rust-std-$wasm=1.96.*'"
  fi
  web_environment+=("PATH=$cache/tools/bin:$conda/bin:$PATH")
  # conda's own linker does not see the system's libraries.
  web_environment+=(CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc)
}

need_web_tools() {
  need_rust
  need_wasm_target
  has trunk || install_conda 'trunk=0.21.*' ||
    run cargo install --root "$cache/tools" --locked trunk@0.21.14
  has wasm-opt || install_conda binaryen || say "Trunk will download wasm-opt when it needs it"
  local version
  version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' Cargo.toml)
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $version" ]] ||
    run cargo install --root "$cache/tools" --debug --no-default-features --bin wasm-bindgen \
      "wasm-bindgen-cli@$version"
  has npm || install_conda 'nodejs=22.*' || install_system npm node
  [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
    run npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
}

need_browser() {
  if has chromium; then
    return
  elif grep -qsx ID=debian /etc/os-release; then
    install_system chromium
  else
    run npx playwright install --no-shell chromium
  fi
}

# On Linux without a GPU, kernels run on lavapipe. conda's is newer and faster than Debian's.
need_vulkan() {
  [[ $(uname) == Linux ]] || return 0
  [[ $(PATH=$PATH:/sbin ldconfig -p) == *libvulkan.so.1* ]] || install_system libvulkan1
  [[ -n ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] && return
  compgen -G '/dev/dri/renderD*' >/dev/null || [[ -e /dev/nvidiactl || -e /dev/dxg ]] && return
  local lavapipe
  lavapipe=$conda/share/vulkan/icd.d/lvp_icd.$(uname -m).json
  if [[ -f $lavapipe ]] || install_conda 'mesa-lavapipe=26.*'; then
    export VK_DRIVER_FILES=$lavapipe
  elif ! compgen -G '/usr/share/vulkan/icd.d/lvp_icd*' >/dev/null; then
    install_system mesa-vulkan-drivers
  fi
}

# Runs a command with the Rust that has the wasm target, in a target directory of its own.
for_web() { say "$*" && env "${web_environment[@]}" "$@"; }

# need_python REQUIREMENTS
need_python() {
  if [[ ! -x $cache/python/bin/pip ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_system python3-venv python
    run python3 -m venv "$cache/python"
  fi
  run "$cache/python/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$1"
}

# python_tests COMMAND [ARGUMENT...]
python_tests() { ROLLICK=$1 run "$cache/python/bin/python" -B -m pytest -q -p no:cacheprovider "${@:2}"; }

lint() {
  has shellcheck || install_conda shellcheck || install_system shellcheck
  run cargo fmt --all --check
  run shellcheck x .ci/run
  run ruff check --no-cache bench interop reference
  run mypy --ignore-missing-imports --cache-dir=target/mypy bench reference
  run npm run --silent lint
  run cargo clippy --locked --workspace --all-targets -- -D warnings
  for_web cargo clippy --locked --target $wasm -p rollick-web -p rollick-worker -- -D warnings
}

# browser_tests PROJECT [FILTER...]
browser_tests() {
  need_web_tools
  need_browser
  for_web trunk build --release
  run npx playwright test --project="$1" "${@:2}"
}

verify() {
  case $1 in
    '')
      verify learning
      verify exports
      verify firefox
      ;;
    exports)
      need_python interop/verify/requirements.txt
      run cargo build --release -p rollick
      python_tests target/release/rollick -s interop/verify
      ;;
    firefox)
      has firefox || has firefox-esr || install_system firefox-esr firefox
      browser_tests verify firefox
      ;;
    learning) cargo run --release -q -p rollick-engine --example verify ;;
    *) cargo run --release -q -p rollick-engine --example verify -- "$1" ;;
  esac
}

case ${1:-} in
  web)
    need_web_tools
    for_web trunk serve --dist target/web/site "${@:2}"
    ;;
  dist)
    need_web_tools
    for_web trunk build --release
    ;;
  test)
    need_web_tools
    need_vulkan
    need_python interop/requirements.txt
    lint
    run cargo test --locked --workspace
    python_tests target/debug/rollick interop/test_onnx.py
    browser_tests test
    ;;
  e2e)
    browser_tests test "${@:2}"
    ;;
  verify)
    need_rust
    need_vulkan
    verify "${2:-}"
    ;;
  bench) browser_tests bench "${@:2}" ;;
  gallery)
    need_rust
    need_vulkan
    run cargo run --release -q -p rollick --example gallery
    ;;
  help | -h | --help) echo "$usage" ;;
  *) echo "$usage" >&2 && exit 2 ;;
esac
