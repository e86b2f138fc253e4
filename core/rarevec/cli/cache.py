"""`rarevec cache`."""

import json
from typing import Annotated

from rich.filesize import decimal
from typer import Option

from rarevec.cli.options import Json
from rarevec.cli.terminal import show, tell
from rarevec.files.cache import CacheContents, clear_cache, measure_cache

_CLEAR_HELP = (
    "Remove all of it, even unfinished training and the answers that --offline needs. "
    "Your own files, projects and downloads stay."
)


def cache(
    clear: Annotated[bool, Option("--clear", help=_CLEAR_HELP)] = False, as_json: Json = False
) -> None:
    """Show or clear RareVec's working files, which include copies of your texts.

    RAREVEC_CACHE sets their folder, and RAREVEC_CACHE_GB the most that they may take.
    """
    contents = measure_cache()
    if clear:
        clear_cache()
        tell(" ".join([f"Cleared {decimal(contents.size)}.", *contents.losses]))
        contents = measure_cache()
    show(json.dumps(_record(contents)) if as_json else _table(contents))


def _record(contents: CacheContents) -> dict[str, object]:
    return {
        "folder": str(contents.folder),
        "bytes": contents.size,
        "limit": contents.limit,
        "kinds": {kind.name or "log": size for kind, size in contents.sizes.items()},
    }


def _table(contents: CacheContents) -> str:
    rows = {kind.title: decimal(size) for kind, size in contents.sizes.items() if size}
    rows |= {"In all": decimal(contents.size), "Limit": decimal(contents.limit)}
    lines = (f"{title:40}{size:>10}" for title, size in rows.items())
    return "\n".join([str(contents.folder), *lines])
