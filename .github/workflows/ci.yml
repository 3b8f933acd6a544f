name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # Debian has Chromium as a package, where Ubuntu has only a snap.
    container: rust:1.100-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
      - uses: actions/upload-pages-artifact@v3
        with:
          path: web/dist

  publish:
    if: github.event_name == 'push' && github.ref == 'refs/heads/main'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

  systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, backend: vulkan }
          - { os: macos-latest, backend: metal }
          # With no GPU, Direct3D 12 gives WARP.
          - { os: windows-latest, backend: dx12 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - uses: Swatinem/rust-cache@v2
      - run: scripts/test-short
        if: runner.os != 'Linux'
        env:
          TEST_BACKEND: ${{ matrix.backend }}
      - run: cargo build --release --locked
      # An artifact is a zip, which would lose the permission to run.
      - run: tar -czf "ballstorm-$RUNNER_OS-$RUNNER_ARCH.tar.gz" LICENSE README.md -C target/release "$BINARY"
        env:
          BINARY: ${{ runner.os == 'Windows' && 'ballstorm.exe' || 'ballstorm' }}
      - run: scripts/archive && mv target/ballstorm-trial.tar.gz .
        if: runner.os == 'Linux'
      - uses: actions/upload-artifact@v4
        with:
          name: ballstorm-${{ runner.os }}-${{ runner.arch }}
          path: ballstorm-*.tar.gz
          if-no-files-found: error
