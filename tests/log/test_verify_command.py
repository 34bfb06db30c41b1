import gzip
import json

import pytest
from click.testing import CliRunner

from arbitre.service.cli import main
from tests.log.forging import evening

GAME = evening()
EXPORT = GAME.export()
PRETTY = json.dumps(json.loads(EXPORT), indent="\t", ensure_ascii=False)


def run(data, *flags):
    return CliRunner().invoke(main, ["verify", "-", "--lang", "en", *flags], input=data)


@pytest.mark.parametrize(
    "saved",
    [
        EXPORT,
        PRETTY.encode("utf-8-sig"),
        PRETTY.replace("\n", "\r\n").encode(),
        *(PRETTY.encode(encoding) for encoding in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        json.dumps(json.loads(EXPORT), indent=4, sort_keys=True).encode(),
    ],
    ids=range(8),
)
def test_an_export_verifies_however_it_was_saved(saved):
    result = run(saved, "--receipt", GAME.receipt())
    assert result.exit_code == 0
    assert "10 entries: 10 verified, 0 sealed, 0 unconfirmed, 0 failed" in result.output


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (EXPORT[:-300], "cut short"),
        (PRETTY.encode("utf-16")[:1001], "cut short"),
        (b"<!doctype html>", "not JSON"),
        (gzip.compress(EXPORT), "not text"),
        (b"[1, 2]", "not an Arbitre export"),
        (b'{"name": "package"}', "not an Arbitre export"),
        (b'{"code": "missing_token", "detail": "Send a token."}', "Send a token."),
        (EXPORT.replace(b"arbitre-log/1", b"arbitre-log/2"), "Update Arbitre"),
        (b'{"a":' * 100_000, "JSON"),
    ],
    ids=range(10),
)
def test_a_file_that_is_not_a_log_exits_2_with_the_cause(data, cause):
    result = run(data)
    assert (result.exit_code, cause in result.output) == (2, True), result.output


def test_a_changed_entry_exits_1_and_is_named():
    result = run(EXPORT.replace(b"psst", b"hush"))
    assert result.exit_code == 1
    assert "Entry 7 FAILED: its body does not match its digest" in result.output


def test_a_receipt_that_does_not_fit_exits_1():
    assert run(EXPORT, "--receipt", "arbitre1.nonsense").exit_code == 1


def test_a_forged_file_cannot_drive_the_terminal():
    result = run(EXPORT.replace(b'"session":"3', b'"session":"\\u001b[2J\\nOK 3'))
    assert "\x1b" not in result.output
    assert "\nOK" not in result.output


def test_it_speaks_french():
    assert "Vérifiées : 10" in run(EXPORT, "--lang", "fr").output
