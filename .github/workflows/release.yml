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
          - { runner: ubuntu-22.04, platform: linux-x86_64, suffix: "" }
          - { runner: macos-15, platform: macos-arm64, suffix: "" }
          - { runner: windows-2025, platform: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    steps:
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

  draft:
    needs: programs
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { name: site, path: site }
      - uses: actions/download-artifact@v4
        with: { pattern: rollick-*, merge-multiple: true }
      - run: tar -czf rollick-site.tar.gz -C site .
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft rollick-*.tar.gz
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
