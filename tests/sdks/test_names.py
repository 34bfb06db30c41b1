"""A generator renames whatever clashes with its language: `ModelError`, `_default`, `var_from`, `sealed_`."""

import json
import re

import pytest

from tests.sdks.building import ROOT, SDKS

SCHEMAS = json.loads((ROOT / "openapi" / "openapi.json").read_bytes())["components"]["schemas"]
# The SDKs that keep an export as it came have no such model.
MODELS = {name for name, schema in SCHEMAS.items() if schema["type"] == "object"} - {"LogExport"}
FIELDS = {field for name in MODELS for field in SCHEMAS[name]["properties"]}
# The models' files, how a model is declared, and how a field is.
LANGUAGES = {
    "typescript": ("src/models/*.ts", r"export interface (\w+)", r"^    (\w+)\??: "),
    "python": ("arbitre_sdk/models/*.py", r"^class (\w+)", r"^    (?:    def )?([a-z_]\w*)(?:: |\(self\))"),
    "java": ("src/main/**/model/*.java", r"public class (\w+)", r" get(\w+)\(\) \{"),
    "kotlin": ("src/main/**/models/*.kt", r"class (\w+)", r"^    val `?(\w+)`?: "),
    "dart": ("lib/model/*.dart", r"^class (\w+)", r"^    (?:required )?this\.(\w+)"),
    "swift": ("Sources/*/Models/*.swift", r"public final class (\w+)", r"^    public var `?(\w+)`?: "),
}


def _as_written(language, field):
    if (language, field) == ("dart", "sealed"):
        return "isSealed"
    if language == "java":
        # As JavaBeans has it, the getter of `pValue` is `getpValue`.
        return re.sub("^.(?=[A-Z])", lambda letter: letter[0].lower(), field.title().replace("_", ""))
    return field if language == "python" else re.sub("_(.)", lambda letter: letter[1].upper(), field)


@pytest.mark.parametrize("language", LANGUAGES)
def test_models_and_fields_keep_their_names(language):
    files, model, field = LANGUAGES[language]
    source = "\n".join(path.read_text(encoding="utf-8") for path in (SDKS / language).glob(files))
    assert MODELS - set(re.findall(model, source, re.MULTILINE)) == set()
    assert {_as_written(language, name) for name in FIELDS} - set(re.findall(field, source, re.MULTILINE)) == set()
