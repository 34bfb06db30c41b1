import re
from pathlib import Path

import pytest

from tests.clients.node import node


@pytest.mark.parametrize("suite", sorted(Path(__file__).parent.glob("*.test.mjs")), ids=lambda path: path.name)
def test_against_a_live_server(http, suite):
    output = node("--test-reporter=tap", suite, ARBITRE_URL=str(http.base_url))
    assert re.search(r"^# pass [1-9]", output, re.MULTILINE), output
