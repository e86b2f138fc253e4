"""The pages that services have truly answered, kept on disk until the user asks afresh.

Each page is a file of its own, so a kill or a second RareVec can cost no more than that page.
"""

import json
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from rarevec.errors import FileError
from rarevec.files.cache import cache_folder, fingerprint
from rarevec.files.writing import replacing_file
from rarevec.monitor import Monitor
from rarevec.search.online.service import Cursor, Page, Service, as_phrase, without_password
from rarevec.search.source import Hit

FORMAT_VERSION = 1


def recall(service: Service, word: str, cursor: Cursor) -> Page | None:
    """A page that is damaged, or of another version, counts as never asked for."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        saved = json.loads(_path(service, word, cursor).read_bytes())
        if saved["version"] == FORMAT_VERSION:
            hits = [Hit(*map(str, fields)) for fields in saved["hits"]]
            return Page(hits, saved["next"], saved["respelled"])
    return None


def keep(service: Service, word: str, cursor: Cursor, page: Page, monitor: Monitor) -> None:
    saved = {"version": FORMAT_VERSION, **page._asdict(), "hits": list(map(astuple, page.hits))}
    path = _path(service, word, cursor)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing_file(path) as file:
            file.write(json.dumps(saved).encode())
    except (OSError, FileError):
        monitor.warn(
            f"Answers cannot be kept in {path.parent.parent}, so they will be asked for again. "
            "Check that the disk has room, and that you may write there."
        )


def _path(service: Service, word: str, cursor: Cursor) -> Path:
    request = json.dumps(service.parameters(as_phrase(word), cursor), sort_keys=True)
    folder = cache_folder() / "answers" / fingerprint(without_password(service.url))
    return folder / f"{fingerprint(request)}.json"
