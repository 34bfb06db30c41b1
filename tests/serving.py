"""A real `arbitre serve` process for tests."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ARBITRE = Path(sys.executable).with_name("arbitre")
PATIENCE = 90


@dataclass
class Server:
    process: subprocess.Popen
    log: Path
    url: str = ""

    @property
    def output(self):
        return self.log.read_text(errors="replace")


def clean_environment(env=None):
    """This process's environment without the developer's own ARBITRE_… settings, plus `env`."""
    return {name: value for name, value in os.environ.items() if not name.startswith("ARBITRE_")} | (env or {})


@contextmanager
def running_server(*flags, env=None, program=(ARBITRE,), **popen_options):
    """Serve on a free port. Unless the flags say otherwise, the data directory is a temporary one."""
    with tempfile.TemporaryDirectory(prefix="arbitre-") as scratch:
        log = Path(scratch, "output")
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*program, "serve", "--port", "0", *map(str, flags)],
                env=clean_environment({"ARBITRE_DATA_DIR": f"{scratch}/data"} | (env or {})),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                **popen_options,
            )
        server = Server(process, log)
        try:
            server.url = _announced_url(server)
            yield server
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE)
            finally:
                process.kill()
                # pytest shows this when the test fails.
                print(server.output)


def _announced_url(server):
    deadline = time.monotonic() + PATIENCE
    while server.process.poll() is None and time.monotonic() < deadline:
        if announced := re.search(r"Arbitre is serving on (http://\S+)\s", server.output):
            return announced[1]
        time.sleep(0.05)
    raise AssertionError(f"The server did not start:\n{server.output}")
