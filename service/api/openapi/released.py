"""The fields of each model as last released, which the document keeps first and in that order.

Generated models take their fields by position, whatever order suits the structs. At a release,
`python -m arbitre.service.api.openapi.released` writes the list anew from the document.
"""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

_FOLDER = files("arbitre.openapi")
_LIST = _FOLDER / "released-fields.json"


@cache
def released_fields() -> dict[str, dict[str, bool]]:
    """By model, its fields in order, and whether each is required."""
    listed: dict[str, str] = json.loads(_LIST.read_bytes())
    return {
        model: {field.removesuffix("?"): not field.endswith("?") for field in fields.split()}
        for model, fields in listed.items()
    }


def listing(document: dict[str, Any]) -> str:
    listed = {
        model: " ".join(field if field in schema.get("required", ()) else f"{field}?" for field in schema["properties"])
        for model, schema in document["components"]["schemas"].items()
        if "properties" in schema
    }
    return json.dumps(listed, indent=1) + "\n"


if __name__ == "__main__":
    Path(str(_LIST)).write_text(listing(json.loads((_FOLDER / "openapi.json").read_bytes())), encoding="utf-8")
