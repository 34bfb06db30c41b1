"""Every check of schemathesis, stateful ones included, on every route of the published document."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def with_common_fields_on_one_route(document):
    """The fields that any command may carry are one struct. Walking their bounds on each route would take minutes."""
    schemas = document["components"]["schemas"]
    common = schemas["RollDiceRequest"]["properties"]
    for path in document["paths"].values():
        if body := path.get("post", {}).get("requestBody", {}).get("content", {}).get("application/json"):
            properties = schemas[body["schema"]["$ref"].rpartition("/")[2]]["properties"]
            for name in common:
                if properties is not common and properties.get(name) == common[name] and name not in body["example"]:
                    del properties[name]
    return document


@pytest.mark.parametrize("phases", ["coverage", "examples,fuzzing,stateful"])
def test_the_server_does_what_its_document_says(http, tmp_path, phases):
    url, document = str(http.base_url).rstrip("/"), http.get("/openapi.json").json()
    if phases == "coverage":
        document = with_common_fields_on_one_route(document)
    (tmp_path / "openapi.json").write_text(json.dumps(document))
    words = [Path(sys.executable).with_name("schemathesis"), "--config-file", HERE / "schemathesis.toml"]
    result = subprocess.run(
        [*words, "run", "openapi.json", "--url", url, "--checks", "all", "--phases", phases, "--no-color"],
        env=os.environ | {"SCHEMATHESIS_HOOKS": str(HERE / "schemathesis_hooks.py"), "ARBITRE_URL": url},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout[-20_000:] + result.stderr
