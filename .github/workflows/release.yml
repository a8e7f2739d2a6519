# Builds all that a release would offer, tries each file as its user would, and keeps the files as artifacts.
# It publishes nothing.
name: release

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  # The oldest Rust that Cargo.toml allows.
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  # Each file is built on its own kind of machine, so that it can be run there.
  native:
    name: binary and wheel for ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    env:
      NAME: fewest-${{ matrix.target }}
      PROGRAM: fewest${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      - name: Build the binary
        run: |
          cargo build --release --locked
          mkdir dist "$NAME"
          cp "target/release/$PROGRAM" README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT "$NAME"
          cp src/puzzle/english/COPYRIGHT "$NAME/LICENSE-WORDS"
          cp -R docs "$NAME"
          # An artifact would lose the binary's permission to run, but an archive keeps it.
          tar -czf "dist/$NAME.tar.gz" "$NAME"
      - name: Try the binary
        run: sh .github/smoke.sh "./$NAME/$PROGRAM"

      # On Linux this builds in a container with an old C library, so that the wheel suits most distributions.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          manylinux: auto
          args: --release --out dist
      - name: Try the wheel
        run: |
          python -m pip install --no-index --find-links dist --only-binary :all: fewest
          python -I -c 'import fewest; assert fewest.Puzzle("klotski").solve().length == 81'
          sh .github/smoke.sh fewest

      - uses: actions/upload-artifact@v5
        with:
          name: ${{ env.NAME }}
          path: dist
          if-no-files-found: error

  sdist:
    name: Python's source archive
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # The oldest Python that pyproject.toml allows.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - name: Build it
        run: pipx run build --sdist --outdir dist
      - name: Try it
        run: |
          python -m pip install dist/*.tar.gz
          python -I -c 'import fewest; assert fewest.Puzzle("klotski").solve().length == 81'
          sh .github/smoke.sh fewest
      - uses: actions/upload-artifact@v5
        with:
          name: fewest-sdist
          path: dist
          if-no-files-found: error

  # WebAssembly is the same on every system, so one machine builds it.
  web:
    name: npm package and static page
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - name: Build the package
        run: |
          mkdir dist
          npm pack ./bindings/javascript --pack-destination dist
      - name: Try the package
        working-directory: ${{ runner.temp }}
        run: |
          npm install --prefix . "$GITHUB_WORKSPACE"/dist/*.tgz
          node --input-type=module --eval '
            import assert from "node:assert/strict";
            import { solve } from "fewest";
            assert.equal(solve({ puzzle: "klotski" }).length, 81);'
      - uses: actions/upload-artifact@v5
        with:
          name: fewest-npm
          path: dist
          if-no-files-found: error

      - name: Build the page
        run: node bindings/javascript/build.js site target/site
      # This test solves on the page. It needs only Chrome and its driver, which the runner has.
      - name: Try the page
        env:
          FEWEST_NEEDS_BROWSER: 1
          FEWEST_SITE: target/site
        run: cargo test --locked --test command browser::site::the_searching_worker -- --include-ignored
      - uses: actions/upload-artifact@v5
        with:
          name: fewest-site
          path: target/site
          if-no-files-found: error
