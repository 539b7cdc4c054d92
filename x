#!/usr/bin/env bash
# Rollick's tasks. Each installs what it lacks. docs/development.md has the plain commands.
set -euo pipefail
caller=$PWD
cd "$(dirname "$0")"
# shellcheck source=scripts/tools.sh
source scripts/tools.sh
# shellcheck source=scripts/steps.sh
source scripts/steps.sh

usage="Usage: ./x COMMAND

  web [OPTION...]      Build the page, serve it on localhost, and rebuild it on changes
  desktop [SOURCE]     Build the desktop app and start it
  dist                 Write the site to dist/
  test                 Run format checks, linters, Rust tests and browser tests
  e2e [FILTER...]      Run the browser and desktop tests alone
  verify [NAME]        Run the long checks, all or one
  bench [PART]         Time the engine beside JAX and Stable-Baselines3
  bench offline        Score and time the offline learners beside d3rlpy
  bench page [FILTER]  Measure the page and the desktop app
  manual               Write the generated parts of the manual's reference anew
  gpu-kit              Pack a folder that tests and times a GPU, with no network or Rust
  gallery [ID...]      Train the examples, for their films and policies"

# Every native command takes the same set of crates, so that they share one build.
native=(--locked --workspace --exclude rollick-web --exclude rollick-worker)

# build_site [TRUNK_OPTION...]
build_site() {
  need_web_tools
  for_web trunk build "$@"
}

# python_tests COMMAND [ARGUMENT...]
python_tests() { ROLLICK=$1 run "$cache/python/bin/python" -B -m pytest -q -p no:cacheprovider "${@:2}"; }

install_for_tests() {
  # These mostly wait for downloads, while the web's tools compile.
  (
    need_webview
    need_webview_driver
    need_figure_tools
    need_python interop/requirements.txt
  ) &
  need_web_tools
  wait $!
  need_vulkan
  need_script_linters
}

lint_scripts() {
  run shellcheck x .ci/run scripts/*
  run actionlint .github/workflows/*
  run ruff check --no-cache app/manual app/python app/ray bench interop reference
  # `reference/gymnasium` is a folder of data, and not the package of that name.
  run mypy --ignore-missing-imports --no-namespace-packages --cache-dir=target/mypy app/ray bench reference interop/activations.py interop/pairs.py
  run mypy --config-file app/python/pyproject.toml --cache-dir=target/mypy app/python/rollick
}

native_half() {
  # This mostly waits for downloads, while the other half keeps the cores busy.
  step "Install the browser" need_browser
  step "Check the format of Rust" cargo fmt --all --check
  step "Lint and build the native crates" cargo build "${native[@]}" --all-targets
  step "Test the native crates" cargo test "${native[@]}"
}

web_half() {
  step "Lint the scripts and Python" lint_scripts
  step "Lint TypeScript and styles" npm run --silent lint
  step "Lint and build the page" for_web trunk build --release
  step "Test the page's logic" for_web cargo test --locked --profile site --target $wasm -p rollick-web
}

# stage_package PROFILE_FOLDER
# The package is laid out in target/python from a plain build, since maturin would compile every crate again.
stage_package() {
  rm -rf target/python && mkdir -p target/python && cp -R app/python/rollick target/python
  cp "target/$1/librollick_python.$([[ $(uname) == Darwin ]] && echo dylib || echo so)" target/python/rollick/_native.abi3.so
  export PYTHONPATH=$PWD/target/python
}

test_package() {
  stage_package debug
  MYPY_CACHE_DIR=target/mypy run "$cache/python/bin/python" -B -m mypy.stubtest --concise rollick._native
  python_tests target/debug/rollick app/python/tests
}

test_manual() {
  stage_package "$1"
  python_tests "target/$1/rollick" app/manual "${@:2}"
}

readers_step() {
  step "Test the Python package" test_package
  step "Run the manual's examples" test_manual debug
  step "Test with other tools' readers" python_tests target/debug/rollick interop --ignore=interop/verify
}

playwright() { PYTHON=$cache/python/bin/python run npx playwright test "$@"; }

browsers_step() { step "Test in browsers" playwright --project=test --project=size; }

test_all() {
  time_steps
  need_rust
  step "Install the tools" install_for_tests
  # A step runs in a subshell, so these set the variables that later steps need.
  need_wasm_target
  need_vulkan
  export RUSTC_WORKSPACE_WRAPPER=$PWD/scripts/lint-and-compile
  # Each of these has stretches that would leave a core idle.
  together native_half web_half
  # The desktop app embeds the site, which was not there when it was first built.
  step "Build the page into the desktop app" cargo build "${native[@]}" --all-targets
  together readers_step browsers_step
}

# browser_tests PROJECT [FILTER...], on the site that is in dist/
browser_tests() {
  need_browser
  need_vulkan
  need_webview
  need_webview_driver
  need_python interop/requirements.txt
  need_figure_tools
  run cargo build "${native[@]}" --bins --examples --profile "$([[ $1 == bench ]] && echo release || echo dev)"
  playwright --project="$1" "${@:2}"
}

windows_under_wine() {
  if [[ $(uname -sm) != "Linux x86_64" ]]; then
    say "The command for Windows is not run: that needs Linux on x86-64"
    return
  fi
  need_wine
  local target=x86_64-pc-windows-gnu
  run rustup target add $target
  # The time goes in the driver, so optimising would only lengthen the build.
  run cargo build --locked --target $target --target-dir target/windows -p rollick
  run scripts/verify-wine target/windows/$target/debug/rollick.exe
}

verify() {
  case ${1:-} in
    '') for part in learning vectors manual pairs exports logs games python ray firefox install platforms; do verify $part; done ;;
    manual)
      need_python interop/requirements.txt
      run cargo build --release -p rollick -p rollick-python
      ROLLICK_WHOLE=1 test_manual release -s
      ;;
    vectors)
      for bits in 256 512; do
        LP_NATIVE_VECTOR_WIDTH=$bits run cargo test --locked -p rollick-engine --lib
      done
      ;;
    pairs)
      need_python interop/requirements.txt
      run cargo build --release -p rollick
      ROLLICK_WHOLE=1 python_tests target/release/rollick interop/test_pairs.py
      ;;
    exports)
      need_python interop/verify/requirements.txt
      need_cortex_m4
      run cargo build --release -p rollick
      python_tests target/release/rollick -s interop/verify/test_*.py
      ;;
    logs)
      need_python interop/verify/requirements.txt
      run cargo build --release -p rollick
      python_tests target/release/rollick -s interop/verify/logs
      ;;
    games)
      need_python interop/verify/games/requirements.txt "$cache/games"
      run cargo build --release -p rollick
      ROLLICK=target/release/rollick run "$cache/games/bin/python" -B -m pytest -q -p no:cacheprovider -s interop/verify/games
      ;;
    python)
      need_python app/python/verify/requirements.txt "$cache/package"
      run cargo build --release -p rollick -p rollick-python
      ROLLICK=target/release/rollick run "$cache/package/bin/python" -B -m pytest -q -p no:cacheprovider -s app/python/verify
      ;;
    ray)
      need_python app/ray/verify/requirements.txt
      run cargo build --release -p rollick
      python_tests target/release/rollick -s app/ray/verify
      ;;
    firefox)
      has firefox || has firefox-esr || install_system firefox-esr firefox
      build_site --release
      run npx playwright test --project=verify firefox
      ;;
    install) scripts/verify-install ;;
    platforms)
      for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
        run rustup target add $target
        # DOCS_RS skips a dependency's Objective-C, which only Apple's compiler can build.
        DOCS_RS=1 run cargo clippy --locked --target $target -p rollick -p rollick-desktop -- -D warnings
      done
      windows_under_wine
      ;;
    learning) cargo run --release -q -p rollick-engine --example verify ;;
    *) cargo run --release -q -p rollick-engine --example verify -- "$@" ;;
  esac
}

bench() {
  if [[ ${1:-} == page ]]; then
    build_site --release
    browser_tests bench "${@:2}"
    return
  fi
  # With a built command in ROLLICK and JAX installed, nothing is downloaded.
  if [[ -z ${ROLLICK:-} ]]; then
    need_rust
    run cargo build --release -p rollick -p rollick-python
    stage_package release
  fi
  need_vulkan
  if [[ ${1:-} == offline ]]; then
    need_python bench/offline/requirements.txt "$cache/offline"
    PYTHONPATH=bench run "$cache/offline/bin/python" -B bench/offline/hopper.py "${@:2}"
    return
  fi
  local python=python3
  if ! python3 -c 'import jax' 2>/dev/null; then
    python=$cache/peers/bin/python
    need_python bench/peers/requirements.txt "$cache/peers"
  fi
  run "$python" -B bench/compare.py "$@"
}

case ${1:-} in
  web)
    need_web_tools
    for_web trunk serve --cargo-profile web --dist target/web/site "${@:2}"
    ;;
  desktop)
    need_webview
    need_vulkan
    build_site --cargo-profile web
    run cargo build --release -p rollick-desktop
    program=$PWD/target/release/rollick-desktop
    cd "$caller" && exec "$program" "${@:2}"
    ;;
  dist) build_site --release ;;
  test) test_all ;;
  e2e)
    build_site --cargo-profile quick
    browser_tests test "${@:2}"
    ;;
  verify)
    need_rust
    need_vulkan
    verify "${@:2}"
    ;;
  bench) bench "${@:2}" ;;
  manual)
    need_rust
    need_webview
    ROLLICK_WRITE_MANUAL=1 run cargo test "${native[@]}" --lib the_manual_has
    ;;
  gpu-kit)
    [[ $(uname) == Linux ]] || stop "The kit is packed on Linux, for Linux."
    need_rust
    need_kit_libraries
    scripts/pack-kit
    ;;
  gallery)
    need_rust
    need_vulkan
    run cargo run --release -q -p rollick --example gallery -- "${@:2}"
    ;;
  help | -h | --help) echo "$usage" ;;
  *) echo "$usage" >&2 && exit 2 ;;
esac
