import os
import subprocess
from pathlib import Path

import pytest

PROGRAM = os.path.abspath(os.environ.get("BALLSTORM", Path(__file__).parents[2] / "target/debug/ballstorm"))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run():
    """Calls `ballstorm run` with arguments that are split at spaces, and checks its exit code."""

    def call(arguments, code=0):
        done = subprocess.run([PROGRAM, "run", *arguments.split()], capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done

    return call
