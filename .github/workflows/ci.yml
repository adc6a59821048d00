name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      benchmarks:
        description: Also run the benchmarks
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  linux-x86:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    steps:
      # Without git the checkout is no repository, and the lint could not list its files.
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  linux-arm:
    runs-on: ubuntu-24.04-arm
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
      - run: scripts/test

  sample:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-latest, compiler: clang++ }
          - { runner: windows-latest, compiler: clang++ }
          - { runner: windows-latest, compiler: g++ }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
      - run: ${{ matrix.compiler }} -std=c++20 -O2 -Iinclude tests/toolchains/sample.cpp -o sample.exe
      - run: ./sample.exe

  benchmarks:
    if: inputs.benchmarks
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git g++ cmake ninja-build
      - uses: actions/checkout@11d5960a326750d5838078e36cf38b85af677262 # v4.4.0
      - run: cmake --preset benchmarks
      - run: cmake --build build/benchmarks --target polymul_benchmarks polymul_dynamic polymul_homomorphic
      - name: Run them
        run: |
          lscpu
          for name in benchmarks dynamic homomorphic; do "build/benchmarks/benchmarks/polymul_$name"; done
