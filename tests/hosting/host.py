"""The `arbitre` command, as a host runs it."""

import os
import subprocess
from contextlib import contextmanager

import httpx
from click.testing import CliRunner

from arbitre.service.cli import main
from tests.serving import ARBITRE, PATIENCE, clean_environment, running_server


def run(*words, **options):
    command = [ARBITRE, *map(str, words)]
    options = {"input": "", "env": clean_environment(), "timeout": PATIENCE} | options
    return subprocess.run(command, capture_output=True, text=True, **options)


def done(*words, **options):
    result = run(*words, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def done_here(*words, status=0):
    """In this process, which saves starting Python."""
    unset = {name: None for name in os.environ if name.startswith("ARBITRE_")}
    result = CliRunner(env=unset).invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def refused(*words):
    return done_here(*words, status=1)


@contextmanager
def serving(*flags, **options):
    """A client of a server of the test's own, which is its `server`."""
    with (
        running_server(*flags, **options) as server,
        httpx.Client(base_url=server.url, timeout=60, trust_env=False) as http,
    ):
        http.server = server
        yield http
