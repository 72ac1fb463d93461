# A tag such as v0.2.0 drafts a GitHub release with an archive and a wheel for each system, and the installers.
# Started by hand, it only builds. Nothing goes to a package registry.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, manylinux: "2_17" }
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl, manylinux: musllinux_1_2 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, manylinux: "2_17" }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      BINARY: binaries/${{ matrix.target }}
      # So that Windows needs no Visual C++ runtime installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: ${{ matrix.manylinux || 'auto' }}
          rust-toolchain: stable
          args: --release --out wheels

      - name: Take the binary from the wheel
        run: |
          mkdir -p "$BINARY"
          unzip -j wheels/*.whl '*/scripts/zdiag*' -d "$BINARY"

      - name: Try the binary
        run: |
          "$BINARY/zdiag" -C testdata/demo/repo --scope workspace --json --fail-on never |
            jq --exit-status '.summary.errors > 0'
          if [[ $GITHUB_REF_TYPE == tag ]]; then
            test "$("$BINARY/zdiag" --version)" = "zdiag ${GITHUB_REF_NAME#v}"
          fi

      - uses: actions/upload-artifact@v6
        with:
          name: built-${{ matrix.target }}
          path: |
            binaries
            wheels

  package:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: built-*
          merge-multiple: true
      - run: cargo install --locked cargo-dist@0.34.0
      - name: Make the archives, the installers and the npm package
        run: |
          scripts/package.py binaries dist --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          cp wheels/*.whl dist/
          cd dist
          sha256sum zdiag-* > SHA256SUMS
      - uses: actions/upload-artifact@v6
        with:
          name: dist
          path: dist

  install:
    needs: package
    strategy:
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: dist
      - if: runner.os != 'Windows'
        run: ZDIAG_DOWNLOAD_URL="file://$PWD" sh zdiag-installer.sh
      - if: runner.os == 'Windows'
        shell: powershell
        run: |
          $env:ZDIAG_DOWNLOAD_URL = ([uri]$PWD.Path).AbsoluteUri
          Get-Content -Raw zdiag-installer.ps1 | Invoke-Expression
      - run: zdiag --version

  release:
    if: github.event_name == 'push'
    needs: install
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: dist
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes zdiag-* SHA256SUMS
