# The tests that need no PyTorch, on the three systems. This workflow has never been run.
name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  play:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install what OpenCV and the video tests need
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libgl1 ffmpeg
      - name: Install as a user does, and check the install
        run: python scripts/start.py doctor
      - name: Install the test tools
        run: python -m pip install --only-binary ":all:" -c constraints.txt --editable ".[render,dev]"
      - run: >-
          python -m pytest --numprocesses 2 --dist loadfile
          --ignore tests/training --ignore tests/yolo/test_with_ultralytics.py
