# UNTESTED: this workflow has not been run yet, nor have the Windows and macOS builds.
name: Desktop bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          grep -v '^#' packaging/linux/system-libraries.txt | xargs sudo apt-get install -y
      - name: Build
        run: |
          python -m pip install --upgrade pip
          python -m pip install --constraint packaging/constraints.txt --editable . --group bundle
          python packaging/build.py
      - name: Use the bundle
        run: python packaging/check_bundle.py
      - if: runner.os == 'Linux'
        run: tar -C dist -czf dist/Curator-linux.tar.gz curator
      - if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $version = python -c "from importlib.metadata import version; print(version('curator-app'))"
          choco install innosetup --no-progress -y
          iscc "/DVersion=$version" packaging\windows\curator.iss
      - if: runner.os == 'macOS'
        run: |
          mkdir image
          mv dist/Curator.app dist/LICENCES.txt image/
          ln -s /Applications image/Applications
          hdiutil create -volname Curator -srcfolder image dist/Curator-macos.dmg
      - uses: actions/upload-artifact@v4
        with:
          name: Curator-${{ runner.os }}
          path: dist/Curator-*
