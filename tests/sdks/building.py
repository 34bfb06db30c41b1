"""Compiles a generated SDK with its example, in an empty folder. Each builder gives the command that runs it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SDKS = ROOT / "build" / "sdks"
EXAMPLES = ROOT / "clients" / "examples"
STAND_INS = Path(__file__).with_name("stand_ins")
KOTLINC = ROOT / ".tools" / "compilers" / "libexec" / "kotlin" / "bin" / "kotlinc"
UV = ROOT / ".tools" / "uv" / "bin" / "uv"
# A compiler ends before the JVM's optimiser and its concurrent collector have paid for themselves.
SHORT_LIVED = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Xms1g"]
SENT_BACK = """
import type { DeJdrAllowedActions, DeJdrDeclareRequest, DeJdrReappearRequest } from "arbitre-sdk";
declare const { character, round, actions, reappearanceChoices }: DeJdrAllowedActions;
export const declared: DeJdrDeclareRequest = { character, round, action: actions[0].action, spell: actions[0].spell };
export const chosen: DeJdrReappearRequest = { character, choice: reappearanceChoices[0] };
"""
MISSPELT = """
from unittest import TestCase
from arbitre_sdk import D6RollCheckRequest, RollDiceRequest
for make in (
    lambda: RollDiceRequest(notation="1d6", visiblity="blind"),
    lambda: RollDiceRequest.from_dict({"notation": "1d6", "visiblity": "blind"}),
    lambda: D6RollCheckRequest.from_dict({"actor": {"code": "4D", "modifer": 2}}),
):
    TestCase().assertRaisesRegex(ValueError, "Extra inputs", make)
assert D6RollCheckRequest.from_dict({"actor": {"code": "4D"}}).actor.code == "4D"
"""


def run(*words, cwd):
    result = subprocess.run(words, cwd=cwd, env=os.environ | {"LC_ALL": "C.UTF-8"}, capture_output=True, timeout=1200)
    assert result.returncode == 0, (result.stdout + result.stderr).decode(errors="replace")[-8000:]
    return result.stdout.decode()


def typescript(folder):
    shutil.copytree(SDKS / "typescript", folder / "sdk")
    shutil.copy(EXAMPLES / "typescript" / "fight.mts", folder)
    (folder / "sent-back.mts").write_text(SENT_BACK)
    npm_install = ["npm", "install", "--no-audit", "--no-fund"]
    # The package compiles itself as it is installed.
    run(*npm_install, cwd=folder / "sdk")
    (folder / "package.json").write_text("{}")
    run(*npm_install, "--ignore-scripts", "./sdk", "typescript@5", "@types/node@20", cwd=folder)
    run(
        "node_modules/.bin/tsc",
        "--strict",
        "--module",
        "nodenext",
        "--target",
        "es2022",
        *folder.glob("*.mts"),
        cwd=folder,
    )
    return ["node", folder / "fight.mjs"]


def python(folder):
    shutil.copytree(SDKS / "python", folder / "sdk")
    interpreter = folder / "venv" / "bin" / "python"
    run(UV, "venv", "--python", sys.executable, "venv", cwd=folder)
    run(UV, "pip", "install", "--compile-bytecode", "--python", interpreter, "./sdk", cwd=folder)
    run(interpreter, "-c", MISSPELT, cwd=folder)
    return [interpreter, EXAMPLES / "python" / "fight.py"]


def openapi_python_client(folder):
    """A second generator, which also makes the client."""
    interpreter = folder / "venv" / "bin" / "python"
    run(UV, "venv", "--python", sys.executable, "venv", cwd=folder)
    run(UV, "pip", "install", "--python", interpreter, "openapi-python-client==0.29.1", cwd=folder)
    settings = "--config", ROOT / "openapi/sdks/openapi-python-client.yml", "--path", ROOT / "openapi/openapi.json"
    run(
        interpreter,
        "-m",
        "openapi_python_client",
        "generate",
        *settings,
        "--meta=none",
        "--fail-on-warning",
        cwd=folder,
    )
    assert not [
        path for path in folder.glob("arbitre_client/models/*.py") if "Enum)" in path.read_text(encoding="utf-8")
    ]
    return [interpreter, shutil.copy(EXAMPLES / "openapi-python-client" / "fight.py", folder)]


def java(folder):
    # The generator's own jar holds Jackson and the annotations.
    jackson = max(ROOT.glob(".tools/openapi-generator-cli-*/*/openapi-generator.jar"))
    sources = [*(SDKS / "java" / "src" / "main").rglob("*.java"), EXAMPLES / "java" / "Fight.java"]
    run("javac", *SHORT_LIVED, "--release", "11", "-proc:none", "-cp", jackson, "-d", "classes", *sources, cwd=folder)
    return ["java", "-cp", f"{folder}/classes:{jackson}", "Fight"]


def kotlin(folder):
    shutil.copytree(SDKS / "kotlin" / "src" / "main", folder / "sdk")
    for source in (folder / "sdk").rglob("*.kt"):
        source.write_text(_for_okhttp_3(source.read_text(encoding="utf-8")), encoding="utf-8")
    jars = ":".join(f"/usr/share/java/{name}.jar" for name in ("okhttp", "okio", "gson"))
    sources = ["sdk", STAND_INS / "kotlin", EXAMPLES / "kotlin"]
    options = [*SHORT_LIVED, "-J-Xmx3g", "-nowarn", "-include-runtime"]
    run(KOTLINC, *options, "-cp", jars, "-d", "fight.jar", *sources, cwd=folder)
    return ["java", "-cp", f"{folder}/fight.jar:{jars}", "FightKt"]


def _for_okhttp_3(source):
    """Its classes have no companions, and what are now properties were methods."""
    source = re.sub(r"import okhttp3\.\w+\.Companion\.", "import okhttp3.", source)
    source = source.replace(".encodedPathSegments[", ".encodedPathSegments()[")
    return re.sub(r"\b((?:it|this|response)\.(?:code|message|headers|body))\b(?!\()", r"\1()", source)


def dart(folder):
    roots = {"arbitre_sdk": SDKS / "dart" / "lib"} | {
        path.stem: path.parent for path in STAND_INS.glob("dart/*/*.dart")
    }
    packages = [{"name": name, "rootUri": f"{root.as_uri()}/"} for name, root in roots.items()]
    (folder / "packages.json").write_text(json.dumps({"configVersion": 2, "packages": packages}))
    example = EXAMPLES / "dart" / "fight.dart"
    run(
        "dart",
        "--suppress-analytics",
        "compile",
        "kernel",
        "-p",
        "packages.json",
        "-o",
        "fight.dill",
        example,
        cwd=folder,
    )
    # As in a debug build of Flutter, where the models check their required fields.
    return ["dart", "--enable-asserts", folder / "fight.dill"]


BUILDERS = {builder.__name__: builder for builder in (typescript, python, openapi_python_client, java, kotlin, dart)}
