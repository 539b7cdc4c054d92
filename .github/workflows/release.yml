name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  site:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - run: ./x dist
      - uses: actions/upload-artifact@v4
        with: { name: site, path: dist }
      - uses: actions/upload-pages-artifact@v3
        with: { path: dist }

  programs:
    needs: site
    strategy:
      matrix:
        include:
          # A program needs the glibc that it was built on, so this one is built on Ubuntu 22.04's.
          - { runner: ubuntu-24.04, image: "buildpack-deps:22.04", platform: linux-x86_64, suffix: "" }
          - { runner: macos-15, platform: macos-arm64, suffix: "" }
          - { runner: windows-2025, platform: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.image }}
    steps:
      - name: Install what a runner has and the container lacks
        if: matrix.image
        run: |
          apt-get update && apt-get install --yes --no-install-recommends sudo
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - uses: actions/download-artifact@v4
        with: { name: site, path: dist }
      - run: cargo build --locked --release -p rollick -p rollick-desktop
      - run: >
          tar -czf rollick-${{ matrix.platform }}.tar.gz LICENSE-APACHE LICENSE-MIT
          -C target/release rollick${{ matrix.suffix }} rollick-desktop${{ matrix.suffix }}
      - uses: actions/upload-artifact@v4
        with:
          name: rollick-${{ matrix.platform }}
          path: rollick-${{ matrix.platform }}.tar.gz

  wheels:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      # On Linux it builds in a container with an old glibc, so that the wheel runs on old systems too.
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --manifest-path app/python/Cargo.toml --out wheels
          manylinux: 2_28
          rust-toolchain: stable
      - name: Check that the wheel installs, and has the command
        shell: bash
        run: pip install wheels/*.whl && rollick check cartpole
      - uses: actions/upload-artifact@v4
        with:
          name: rollick-wheel-${{ matrix.runner }}
          path: wheels/*.whl

  draft:
    needs: [programs, wheels]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { name: site, path: site }
      - uses: actions/download-artifact@v4
        with: { pattern: rollick-*, merge-multiple: true }
      - run: tar -czf rollick-site.tar.gz -C site .
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft rollick-*.tar.gz rollick-*.whl
        env:
          GH_TOKEN: ${{ github.token }}

  pages:
    needs: site
    if: vars.PUBLISH_PAGES == 'true'
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
