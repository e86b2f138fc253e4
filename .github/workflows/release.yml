# Builds and self-tests the app on all three systems. A version tag also makes a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  app:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The app needs a C library as new as its builder's. This container's glibc is 2.35,
          # whichever runners are on offer, and docs/reference/installing.md promises that.
          - system: ubuntu-latest
            container: ubuntu:22.04
          - system: windows-latest
          - system: macos-latest
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - name: Build and self-test under X
        if: runner.os == 'Linux'
        # setup-python would give the runner's own Python, which needs the runner's C library.
        # The first ./run installs Qt's X libraries, which the app must find in order to carry them.
        run: |
          apt-get -qq update
          apt-get -qq install -y --no-install-recommends binutils python3-pip xauth xvfb
          pip install uv
          uv python install 3.11
          xvfb-run --auto-servernum ./run --self-test
          xvfb-run --auto-servernum .venv/bin/python packaging/build.py
        env:
          DEBIAN_FRONTEND: noninteractive
      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version: "3.11"
      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: choco install innosetup --no-progress
      - name: Build and self-test
        if: runner.os != 'Linux'
        run: python packaging/build.py
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ runner.os }}
          path: dist/RareVec-*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: app
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: pipx run build --wheel
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
