name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The runner has no GPU, so the script installs lavapipe and the tests run on that.
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
        with:
          cache-directories: ~/.cache/ferrofx
      - run: .ci/run

  # Windows renders with WARP, its software adapter, and macOS with the runner's virtual GPU.
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, backend: dx12 }
          - { os: macos-latest, backend: metal }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    env:
      WGPU_BACKEND: ${{ matrix.backend }}
      WGPU_DX12_COMPILER: fxc
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --features gltf,serde --no-fail-fast --lib --test api --test released
