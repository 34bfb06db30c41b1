"""Real databases for tests."""

import asyncio
import uuid
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import asyncpg


def query(url, sql, *arguments, **options):
    """The rows of one statement. It runs in a thread, so the caller may have an event loop or not."""

    async def fetch():
        connection = await asyncpg.connect(url, **options)
        try:
            return await connection.fetch(sql, *arguments)
        finally:
            await connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, fetch()).result()


def new_database(postgres_url):
    """The URL of a new, empty database on that server."""
    name = f"test_{uuid.uuid4().hex}"
    query(postgres_url, f"CREATE DATABASE {name}")
    return urlsplit(postgres_url)._replace(path=f"/{name}").geturl()
