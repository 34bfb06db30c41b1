"""Real processes to measure: a private PostgreSQL with fsync on, and `arbitre serve`."""

import io
import resource
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path

from arbitre.service.store.cluster import private_postgres
from tests.serving import Server, running_server


@contextmanager
def database() -> Iterator[str]:
    """The URL of a new cluster, under TMPDIR. On a RAM disk, fsync would cost nothing."""
    # By default SIGTERM would leave PostgreSQL running.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with tempfile.TemporaryDirectory(prefix="arbitre-bench-") as folder, private_postgres(Path(folder)) as url:
        yield url


@contextmanager
def server(database_url: str, *flags: str) -> Iterator[Server]:
    """With no rate limit. It has a `url`, a `process` and its `output`."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (10_000 if most < 0 else min(most, 65_536), most))
    with ExitStack() as stack:
        yield stack.enter_context(
            running_server("--database-url", database_url, *flags, env={"ARBITRE_RATE_LIMIT": "0"})
        )
        # The server's output is printed only after a failure.
        with redirect_stdout(io.StringIO()):
            stack.close()


def resident_kb(server: Server) -> int:
    """The memory of a server that has one worker."""
    status = Path(f"/proc/{server.process.pid}/status")
    if status.exists():
        return int(status.read_text().partition("VmRSS:")[2].split()[0])
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.process.pid)]))
