"""Run in Pyodide by assemble.mjs: writes the site's two archives, so that a visitor's phone compiles nothing."""

import importlib
import marshal
import sys
from collections.abc import Iterable, Iterator
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

Files = Iterable[tuple[str, bytes]]
STANDARD_LIBRARY = next(path for path in sys.path if path.endswith(".zip"))


def compiled(name: str, content: bytes) -> tuple[str, bytes]:
    if not name.endswith(".py"):
        return name, content
    # With no source beside it, the header's flags, date and size are not read.
    return f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(content, name, "exec", dont_inherit=True))


def write(path: str, files: Files) -> None:
    """With no dates, so that two builds of the same source are the same."""
    with ZipFile(path, "w") as archive:
        for name, content in files:
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)


def under(folder: str, prefix: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(Path(folder).rglob("*")):
        if path.suffix in (".py", ".json", ".so"):
            yield compiled(f"{prefix}/{path.relative_to(folder)}", path.read_bytes())


def packages() -> Iterator[tuple[str, bytes]]:
    yield from under("/wheel/msgspec", "msgspec")
    yield from under("/checkout/domain", "arbitre/domain")
    yield from under("/checkout/service/log", "arbitre/service/log")


def standard_library() -> Iterator[tuple[str, bytes]]:
    """What has been imported is compiled. The rest stays as source, which is smaller."""
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    with ZipFile(STANDARD_LIBRARY) as archive:
        for name in archive.namelist():
            content = archive.read(name)
            yield compiled(name, content) if f"{STANDARD_LIBRARY}/{name}" in imported else (name, content)


def msgspec_notice() -> str:
    (about,) = Path("/wheel").glob("msgspec-*.dist-info")
    return f"{about.stem.replace('-', ' ')}\n\n{(about / 'licenses/LICENSE').read_text()}"


write("/site/arbitre.zip", packages())
with ZipFile("/site/arbitre.zip") as written:
    written.extractall("/packages")
sys.path.append("/packages")
importlib.import_module("arbitre.service.log.in_browser")
write("/site/python_stdlib.zip", standard_library())
