name: Tools
description: Rust, a build cache, and what `./x` would need root to install.
runs:
  using: composite
  steps:
    - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      shell: bash
    - uses: Swatinem/rust-cache@v2
    - if: runner.os == 'Linux'
      uses: mamba-org/setup-micromamba@v2
    - if: runner.os == 'Linux'
      run: >
        sudo apt-get update && sudo DEBIAN_FRONTEND=noninteractive
        apt-get install --yes --no-install-recommends
        libvulkan1 libwebkit2gtk-4.1-dev
      shell: bash
