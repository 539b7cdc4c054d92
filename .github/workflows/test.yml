name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tools
      - run: >
          sudo apt-get install --no-install-recommends
          mesa-vulkan-drivers webkit2gtk-driver xvfb
      - run: ./x test
