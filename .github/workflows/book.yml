name: Test and publish

on:
  push:
    branches: [main, master]
  pull_request:
  workflow_dispatch: # to publish without a push, once Pages has been turned on

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11" }
          - { os: macos-latest, python: "3.12" }
          - { os: windows-latest, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # one test runs the lectures of an earlier commit
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Install the grader's sandbox, and let it make namespaces on this runner
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: pip install -r requirements.txt && pip install --no-deps -e .
      - if: runner.os == 'Linux'
        run: ruff check . && ruff format --check . && mypy
      - run: coursebook build
      - run: pytest -n auto

  containers:
    strategy:
      fail-fast: false
      matrix:
        engine: [docker, podman]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
          cache: pip
      - if: matrix.engine == 'podman'
        run: sudo apt-get update && sudo apt-get install -y podman
      - run: pip install -r requirements.txt && pip install --no-deps -e .
      - run: pytest tests/homework/sandbox/test_real_engine.py
        env:
          COURSEBOOK_TEST_ENGINE: ${{ matrix.engine }}

  # This job runs the lectures and their packages, so it is not given the right to publish.
  site:
    # Ubuntu 24.04 lets the runner's Google Chrome start its sandbox, but not the runner's Chromium.
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install -r requirements.txt && pip install --no-deps -e .
      - run: coursebook site
        env:
          COURSEBOOK_BROWSER: google-chrome
      # Pages serves this as it is, without Jekyll, so _static and _images need no .nojekyll.
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: [test, site]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
