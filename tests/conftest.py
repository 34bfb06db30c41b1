import shutil

import pytest

from arbitre.service.store.cluster import private_postgres


@pytest.fixture(scope="session")
def postgres_url(tmp_path_factory):
    """One private cluster for each pytest process. Take a database from it with `new_database`."""
    data_dir = tmp_path_factory.mktemp("cluster")
    with private_postgres(data_dir) as url:
        yield url
    shutil.rmtree(data_dir)
