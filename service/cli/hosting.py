"""The host's commands."""

import asyncio
import re
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from arbitre.service.settings import Settings

Function = Callable[..., Any]


def _option(flag: str, help: str, **settings: Any) -> Callable[[Function], Function]:
    variable = "ARBITRE_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, envvar=variable, show_envvar=True, show_default=True, help=help, **settings)


def _origins(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_origin(text) for texts in given for text in texts.replace(",", " ").split())


def _origin(text: str) -> str:
    """As a browser would send it, from an address as people paste it."""
    if text in ("*", "null"):
        return text
    with suppress(ValueError):
        url = urlsplit(text)
        host = (url.hostname or "").encode("idna").decode()
        if url.scheme and re.fullmatch(r"[\w.:-]+", host):
            port = "" if url.port in (None, {"http": 80, "https": 443}.get(url.scheme)) else f":{url.port}"
            return f"{url.scheme}://{f'[{host}]' if ':' in host else host}{port}"
    raise click.BadParameter(f"{text!r} is not an origin. Write each one in full, as in https://vtt.example:30000.")


data_dir_option = _option("--data-dir", "Where the private PostgreSQL keeps its data.")
database_url_option = _option("--database-url", "Use this PostgreSQL server instead of a private one.")


@click.command()
@_option("--host", "The address to listen on. 0.0.0.0 opens it to the network.", default="127.0.0.1")
@_option("--port", "0 picks a free one.", type=click.IntRange(0, 65535), default=8000)
@data_dir_option
@database_url_option
@_option("--workers", "Processes that serve requests.", type=click.IntRange(1, 256), default=1)
@_option("--host-key", "The key that opens sessions. Beyond loopback, one is made if none is given.")
@_option("--open-creation", "Let anyone open a session, with no host key.", is_flag=True)
@click.option(
    "--cors-origin",
    "cors_origins",
    multiple=True,
    callback=_origins,
    envvar="ARBITRE_CORS_ORIGINS",
    show_envvar=True,
    help="Let only pages of this origin call the API. Repeat it, or use commas. By default any may.",
)
def serve(**settings: Any) -> None:
    """Migrate the database and serve the API."""
    from arbitre.service.serve import ServeError
    from arbitre.service.serve import serve as run
    from arbitre.service.store.migrate import NewerDatabase

    try:
        run(Settings(**settings))
    except (ServeError, NewerDatabase) as error:
        raise click.ClickException(str(error)) from error


@contextmanager
def database(data_dir: str | None, database_url: str | None) -> Iterator[str]:
    """The URL of the host's database, migrated, whether or not the service is running."""
    import asyncpg

    from arbitre.domain.refusal import Refusal
    from arbitre.service.store.cluster import ClusterError, attach_or_start, default_data_dir
    from arbitre.service.store.migrate import NewerDatabase, migrate

    folder = Path(data_dir).expanduser().absolute() if data_dir else default_data_dir()
    try:
        with nullcontext(database_url) if database_url else attach_or_start(folder) as url:
            migrate(url)
            yield url
    except (ClusterError, NewerDatabase, Refusal) as error:
        raise click.ClickException(str(error)) from error
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise click.ClickException(f"The database cannot be used: {error}") from error


@click.command()
@click.argument("session", type=click.UUID)
@click.argument("seat")
@data_dir_option
@database_url_option
def reset_token(session: uuid.UUID, seat: str, data_dir: str | None, database_url: str | None) -> None:
    """Print a new token for a SEAT, such as "mj", that is locked out. It is logged."""
    from arbitre.service.hosting import reset_token as reset

    with database(data_dir, database_url) as url:
        click.echo(asyncio.run(reset(url, str(session), seat)))


COMMANDS = [serve, reset_token]
