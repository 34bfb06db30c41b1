"""Every check of schemathesis, stateful ones included, on every route of the published document."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def bodies(document):
    """Each request body, with its schema."""
    for path in document["paths"].values():
        if body := path.get("post", {}).get("requestBody"):
            name = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
            yield body, document["components"]["schemas"][name]


def allow_missing_bodies(document):
    """The server reads no body as `{}`. The document asks for one so that SDK methods all have the same shape."""
    for body, schema in bodies(document):
        body["required"] = "required" in schema


def keep_common_fields_on_one_route(document):
    """The fields that any command may carry are one struct. Walking their bounds on each route would take minutes."""
    common = document["components"]["schemas"]["RollDiceRequest"]["properties"]
    for body, schema in bodies(document):
        properties, example = schema["properties"], body["content"]["application/json"]["example"]
        for name in common:
            if properties is not common and properties.get(name) == common[name] and name not in example:
                del properties[name]


@pytest.mark.parametrize("phases", ["coverage", "examples,fuzzing,stateful"])
def test_the_server_does_what_its_document_says(http, tmp_path, phases):
    url, document = str(http.base_url).rstrip("/"), http.get("/openapi.json").json()
    allow_missing_bodies(document)
    if phases == "coverage":
        keep_common_fields_on_one_route(document)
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
