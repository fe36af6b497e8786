name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: 0
  # The oldest Rust that Cargo.toml allows.
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  # Every check, with a real Vulkan driver, Monado and network namespaces.
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: rust:1.95.0-bookworm
      # The tests make namespaces of their own.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: scripts/test

  # The Windows archive, cross-built and run under Wine beside the Linux program.
  wine:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: rust:1.95.0-bookworm
      # The trials make namespaces of their own.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - run: scripts/try-windows

  # What needs no system package, and the archive to hand out.
  system:
    strategy:
      fail-fast: false
      matrix:
        # A Linux program runs on the C library that it was built with, or a later one.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked --no-fail-fast
      # scripts/lint gives the dependencies all their features. Here each has only those asked for.
      - if: runner.os == 'Linux'
        run: |
          for feature in "" files net scene render; do
            cargo check --locked --no-default-features --features "$feature"
          done
      - if: runner.os == 'macOS'
        run: brew install molten-vk
      - run: scripts/dist
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libvulkan1 mesa-vulkan-drivers
          scripts/try-install
      - uses: actions/upload-artifact@v4
        with:
          name: lissom-${{ runner.os }}
          path: target/dist/*
          if-no-files-found: error
