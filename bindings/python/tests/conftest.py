"""The tests run against the installed package, in a folder and with a cache of their own."""

import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("FEWEST_CACHE_SIZE", raising=False)


@pytest.fixture
def repository():
    return Path(__file__).parents[3]


@pytest.fixture
def program():
    """The command that pip has installed beside this interpreter."""
    return str(Path(sys.executable).with_name("fewest"))


@pytest.fixture
def command(program):
    """Runs the command with `--json`, and returns the objects that it prints."""

    def run(*arguments):
        done = subprocess.run([program, *arguments, "--json"], capture_output=True, text=True, check=False)
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run
