import asyncpg
import pytest

from arbitre.service.store.migrate import NewerDatabase, migrate
from tests.postgres import new_database, query


@pytest.mark.parametrize("statement", ["UPDATE entries SET body = ''", "DELETE FROM entries", "TRUNCATE entries"])
def test_the_database_refuses_to_rewrite_the_log(mj, database_url, statement):
    with pytest.raises(asyncpg.RestrictViolationError, match="append-only"):
        query(database_url, statement)
    assert mj.verify().ok


def test_a_database_newer_than_the_code_is_refused(postgres_url):
    url = new_database(postgres_url)
    migrate(url)
    migrate(url)
    assert len(query(url, "SELECT FROM signing_keys")) == 1
    query(url, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(NewerDatabase):
        migrate(url)
