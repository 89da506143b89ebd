name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        godot: ["3.6.2", "4.2.2", "4.3", "4.4.1", "4.5.2", "4.6.3", "4.7"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod

      - name: Get Godot
        shell: bash
        env:
          VERSION: ${{ matrix.godot }}
        run: |
          engine=$(go run ./dev engine "$VERSION")
          [ "${VERSION%%.*}" = 4 ] || echo "GODOT4=" >>"$GITHUB_ENV" # or the tests would get one
          echo "GODOT${VERSION%%.*}=$engine" >>"$GITHUB_ENV"

      # Godot 3 has no headless build for Windows, and the runner has no OpenGL that it can use.
      - name: Get Mesa
        if: runner.os == 'Windows' && startsWith(matrix.godot, '3.')
        id: mesa
        uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: mingw-w64-ucrt-x86_64-mesa
      - name: Put Mesa beside Godot
        if: steps.mesa.outcome == 'success'
        shell: msys2 {0}
        run: |
          cp /ucrt64/bin/*.dll "$(dirname "$(cygpath "$GODOT3")")"
          echo GALLIUM_DRIVER=llvmpipe >>"$GITHUB_ENV"

      # Chromium's sandbox, and the tests that make a namespace, need user namespaces.
      - name: Prepare Linux
        if: runner.os == 'Linux'
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get -qq update
          sudo apt-get -qq install -y --no-install-recommends godot3 godot3-server libgl1-mesa-dri mesa-vulkan-drivers xvfb

      - run: go run ./dev test

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      matrix:
        goos: [linux, darwin, windows]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: golangci/golangci-lint-action@v8
        env:
          GOOS: ${{ matrix.goos }}
        with:
          version: v2.12
