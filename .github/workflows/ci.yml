name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    # Debian, because .ci/run installs its packages, and Ubuntu's chromium is a snap.
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Trust the checkout, which another user owns
        run: git config --global --add safe.directory '*'
      - name: Install micromamba, which .ci/run uses for llama.cpp
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Install the CPU build of the PyTorch that .ci/run names, since pip would take several GB of CUDA
        run: |
          python3 -m venv .venv
          .venv/bin/pip install -q uv==0.13.15
          .venv/bin/uv pip install -q --torch-backend cpu "$(grep -om1 'torch==[0-9.]*' .ci/run)"
      - run: .ci/run
