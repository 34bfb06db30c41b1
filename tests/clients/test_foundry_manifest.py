import json
import re
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.clients.node import ROOT


@pytest.mark.parametrize(
    ("headers", "address"),
    [
        ({"Host": "192.168.1.20:8000"}, "http://192.168.1.20:8000"),
        ({"Host": "[fd00::1]:8000"}, "http://[fd00::1]:8000"),
        ({"Host": "a.example", "X-Forwarded-Proto": "https"}, "https://a.example"),
        ({"X-Forwarded-Host": "a.example:81, inner", "X-Forwarded-Prefix": "/jeu/"}, "http://a.example:81/jeu"),
        ({"X-Forwarded-Host": "a.example", "X-Forwarded-For": "198.51.100.7"}, "http://a.example"),
        ({"Forwarded": 'for=x;Proto=https;host="a.example:444", host=inner'}, "https://a.example:444"),
    ],
)
def test_the_manifest_points_to_the_service_as_it_was_reached(http, headers, address):
    reply = http.get("/foundry/module.json", headers=headers)
    manifest = reply.json()
    assert manifest["manifest"] == f"{address}/foundry/module.json"
    assert manifest["download"] == f"{address}/foundry/arbitre.zip"
    assert (manifest["version"], reply.headers["cache-control"]) == (
        http.get("/v1/server").json()["version"],
        "no-store",
    )
    archive = ZipFile(BytesIO(http.get("/foundry/arbitre.zip", headers=headers).content))
    assert json.loads(archive.read("module.json")) == manifest
    named = {*manifest["esmodules"], *(each["path"] for each in manifest["languages"]), manifest["license"]}
    assert set(archive.namelist()) == named | {"module.json", "NOTICES.txt"}


@pytest.mark.parametrize("headers", [{"Forwarded": "proto=ftp"}, {"X-Forwarded-Host": "a b"}, {"Host": "a@b"}])
def test_headers_that_make_no_address_are_refused(http, headers):
    reply = http.get("/foundry/module.json", headers=headers)
    assert (reply.status_code, reply.json()["field"]) == (400, "Host")


def test_french_has_every_sentence_with_the_same_blanks():
    def blanks(lang):
        sentences = json.loads((ROOT / f"clients/foundry/lang/{lang}.json").read_text())["ARBITRE"]
        return {key: sorted(re.findall(r"{\w+}", sentence)) for key, sentence in sentences.items()}

    assert blanks("fr") == blanks("en")
