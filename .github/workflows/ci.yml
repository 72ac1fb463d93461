name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check the demo, which is broken on purpose
        id: demo
        uses: ./
        continue-on-error: true
        with:
          directory: testdata/demo/repo
          format: json
          output-file: report.json
      - name: Expect it to fail on its findings
        env:
          OUTCOME: ${{ steps.demo.outcome }}
        run: |
          test "$OUTCOME" = failure
          jq --exit-status '.summary.errors > 0' report.json
