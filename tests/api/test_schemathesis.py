"""Every check of schemathesis, stateful ones included, on every route of the published document."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize("phases", ["examples,coverage", "fuzzing,stateful"])
def test_the_server_does_what_its_document_says(http, tmp_path, phases):
    url = str(http.base_url).rstrip("/")
    words = [Path(sys.executable).with_name("schemathesis"), "--config-file", HERE / "schemathesis.toml"]
    result = subprocess.run(
        [*words, "run", f"{url}/openapi.json", "--checks", "all", "--phases", phases, "--no-color"],
        env=os.environ | {"SCHEMATHESIS_HOOKS": str(HERE / "schemathesis_hooks.py"), "ARBITRE_URL": url},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout[-20_000:] + result.stderr
