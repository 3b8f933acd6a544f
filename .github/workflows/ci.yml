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
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - run: .ci/run

  binary:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked
      # An artifact is a zip, which would lose the permission to run.
      - run: tar -czf "ballstorm-$RUNNER_OS-$RUNNER_ARCH.tar.gz" LICENSE README.md -C target/release "$BINARY"
        shell: bash
        env:
          BINARY: ${{ runner.os == 'Windows' && 'ballstorm.exe' || 'ballstorm' }}
      - uses: actions/upload-artifact@v4
        with:
          name: ballstorm-${{ runner.os }}-${{ runner.arch }}
          path: ballstorm-*.tar.gz
          if-no-files-found: error
