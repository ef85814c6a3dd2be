name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: bash .ci/run
        shell: bash

  sql-server:
    runs-on: ubuntu-latest
    services:
      server:
        image: mcr.microsoft.com/mssql/server:2022-latest
        env:
          ACCEPT_EULA: "Y"
          MSSQL_SA_PASSWORD: Only-4-this-job
        ports: ["1433:1433"]
        options: >-
          --health-cmd "/opt/mssql-tools18/bin/sqlcmd -C -U sa -P Only-4-this-job -Q 'SELECT 1'"
          --health-interval 5s --health-retries 30
    env:
      LANDFALL_TEST_SQL_SERVER: Server=localhost,1433;User ID=sa;Password=Only-4-this-job;TrustServerCertificate=true
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo test --locked -- --include-ignored

  binaries:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [test, sql-server]
    strategy:
      matrix:
        os: [ubuntu-22.04, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo install --locked --path . --root dist
      - uses: actions/upload-artifact@v4
        with:
          name: landfall-${{ github.ref_name }}-${{ runner.os }}
          path: dist/bin/
