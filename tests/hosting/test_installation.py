"""Arbitre installed away from the checkout: from a wheel, from git, and from what the Dockerfile copies."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from tests.client import Seat
from tests.postgres import new_database
from tests.serving import clean_environment, running_server

ROOT = Path(__file__).parents[2]
UV = ROOT / ".tools" / "uv" / "bin" / "uv"
DOCKERFILE = (ROOT / "Dockerfile").read_text()
PACKAGES = ("domain", "service", "migrations", "openapi")
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}


def uv(*arguments):
    subprocess.run([UV, "--quiet", *arguments], check=True, cwd="/")


@pytest.fixture(scope="module")
def outside():
    """A folder that any user can read, unlike pytest's own."""
    with tempfile.TemporaryDirectory(prefix="arbitre-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def source(outside):
    """The files that the Dockerfile copies, plus a subpackage and data that no list could know of."""
    folder = outside / "source"
    folder.mkdir()
    for names in re.findall(r"^COPY (?!--from)(.+) \S+$", DOCKERFILE, re.MULTILINE):
        for name in names.split():
            assert f"!{name}" in (ROOT / ".dockerignore").read_text().splitlines()
            if (ROOT / name).is_dir():
                unwanted = shutil.ignore_patterns("node_modules")
                shutil.copytree(ROOT / name, folder / name, ignore=unwanted, dirs_exist_ok=True)
            else:
                shutil.copy(ROOT / name, folder)
    for name in ("domain/later/__init__.py", "service/later/fonts.v2/serif.woff2"):
        (folder / name).parent.mkdir(parents=True)
        (folder / name).touch()
    return folder


@pytest.fixture(scope="module")
def wheel(source, outside):
    # With no option, the wheel is built from the sdist, which is thereby checked too.
    uv("build", "--python", sys.executable, "--out-dir", outside / "dist", source)
    return next((outside / "dist").glob("*.whl"))


def install(venv, python, requirement):
    uv("venv", "--python", python, venv)
    uv("pip", "install", "--python", venv, "--require-hashes", "-r", ROOT / "requirements.txt")
    uv("pip", "install", "--python", venv, "--no-deps", requirement)
    uv("pip", "check", "--python", venv)
    return [venv / "bin" / "arbitre"]


def assert_serves(server):
    opened = httpx.post(f"{server.url}/v1/sessions", json={"ruleset": "d6", "name": "Ailleurs"}, timeout=30)
    assert opened.status_code == 201
    assert "/v1/sessions" in httpx.get(f"{server.url}/openapi.json", timeout=30).json()["paths"]
    assert httpx.get(f"{server.url}/docs", timeout=30).status_code == 200


def python_that_anyone_can_run():
    for python in (os.path.realpath(sys.executable), "/usr/bin/python3", "/usr/local/bin/python3"):
        check = [python, "-c", "import tomllib"]
        with suppress(OSError):
            if subprocess.run(check, capture_output=True, cwd="/", **NOBODY).returncode == 0:
                return python
    pytest.skip("only root can run a recent Python on this machine")


def test_the_wheel_holds_every_source_file_and_nothing_else(source, wheel):
    files = (path for package in PACKAGES for path in (source / package).rglob("*") if path.is_file())
    expected = {f"arbitre/{path.relative_to(source)}" for path in files if "__pycache__" not in path.parts}
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected


def test_an_ordinary_user_serves_from_the_wheel_with_the_default_data_directory(wheel, outside):
    home = outside / "Éloïse M"
    home.mkdir()
    python, user = sys.executable, {}
    if os.geteuid() == 0:
        python, user = python_that_anyone_can_run(), NOBODY
        os.chown(home, NOBODY["user"], NOBODY["group"])
    program = install(outside / "from-wheel", python, wheel)
    env = {"HOME": str(home), "XDG_DATA_HOME": "", "ARBITRE_DATA_DIR": ""}
    with running_server(program=program, env=env, cwd=home, **user) as server:
        assert_serves(server)
    (version_file,) = home.glob("**/arbitre/postgres/PG_VERSION")
    assert version_file.stat().st_uid == home.stat().st_uid != 0


def test_it_serves_from_a_git_url_and_the_images_health_check_follows_it(source, outside, postgres_url):
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    shutil.copy(ROOT / ".gitignore", source)
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Source"]):
        subprocess.run([*git, *arguments], check=True)
    program = install(outside / "from-git", sys.executable, f"git+{source.as_uri()}")
    _, *health_check = json.loads(re.search(r"HEALTHCHECK.*\n\s+CMD (.*)", DOCKERFILE)[1])

    def is_healthy(server):
        env = clean_environment({"ARBITRE_PORT": str(urlsplit(server.url).port)})
        return subprocess.run([sys.executable, *health_check], env=env, capture_output=True).returncode == 0

    # As in compose.yaml, the password is not in the URL.
    url = urlsplit(new_database(postgres_url))
    env = {"ARBITRE_DATABASE_URL": url.geturl().replace(f":{url.password}", ""), "PGPASSWORD": url.password}
    with running_server(program=program, env=env, cwd="/") as server:
        assert_serves(server)
        assert is_healthy(server)
    assert not is_healthy(server)


def test_it_plays_on_the_lowest_versions_that_it_allows(wheel, outside, postgres_url):
    venv = outside / "lowest"
    uv("venv", "--python", sys.executable, venv)
    direct = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    uv("pip", "install", "--python", venv, "--resolution=lowest-direct", "--only-binary=:all:", wheel, *direct)
    with (
        running_server("--database-url", new_database(postgres_url), program=[venv / "bin" / "arbitre"]) as server,
        httpx.Client(base_url=server.url, timeout=30) as http,
    ):
        assert_serves(server)
        mj = Seat.opening(http)
        mj.play("/d6/checks", {"actor": {"code": "4D"}, "difficulty": 15})
        assert mj.refused(400, "/d6/checks", {"actor": {"kode": "4D"}})["field"] == "actor.kode"
        assert len(mj.read("/replay")["steps"]) == 2 and mj.verify().ok
