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
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/voice-mcp-build
          key: build-${{ matrix.os }}-${{ hashFiles('models/manifest.go', 'internal/whisperfile/*.go', 'scripts/lib/native.sh', 'scripts/lint') }}
      - run: .ci/run
      - name: Install as a user would
        run: make install PREFIX="$RUNNER_TEMP/prefix" MODELS_FROM=~/.cache/voice-mcp-build/models

  package:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - run: make dist LIBRARIES=conda VERSION="$GITHUB_REF_NAME"
      - name: Try the archive without the build's files
        run: |
          rm -rf build ~/.cache/voice-mcp-build
          mkdir "$RUNNER_TEMP/unpacked"
          tar -xzf dist/*.tar.gz --strip-components=1 -C "$RUNNER_TEMP/unpacked"
          "$RUNNER_TEMP/unpacked/bin/voice-mcp" setup-models --whisper base
          "$RUNNER_TEMP/unpacked/bin/voice-mcp" doctor --round-trip
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/voice-mcp-*

  release:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: scripts/release-index "$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
