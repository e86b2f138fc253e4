"""JSON Lines: one object on each line, with its text and perhaps a title."""

import json
import re
from collections.abc import Iterator

from rarevec.corpus.document import Document
from rarevec.errors import FileError
from rarevec.reading import InputFile, content_suffix

_TEXT_KEYS = ("text", "content", "contents", "body", "abstract")
_TITLE_KEYS = ("title", "headline", "name")
_SUFFIXES = (".json", ".jsonl", ".ndjson")
_OPENING = re.compile(r'\s*\[?\s*\{\s*"[^"\n]*"\s*:')


def is_json(file: InputFile) -> bool:
    """The name counts too, or a bad first line would turn keys and escapes into words."""
    return content_suffix(file.path) in _SUFFIXES or bool(_OPENING.match(file.opening()))


def read_json_lines(file: InputFile) -> Iterator[Document]:
    for number, line in enumerate(file.text(), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError) as error:
            raise FileError(
                file.path,
                f"it is not valid JSON ({getattr(error, 'msg', 'too large or too deep')}). "
                "Each line must hold one whole object.",
                number,
            ) from error
        if not isinstance(record, dict):
            raise FileError(
                file.path, 'each line must hold one object, such as {"text": "…"}.', number
            )
        fields = {key.lower(): value for key, value in record.items()}
        if (text := _first_text(fields, _TEXT_KEYS)) is None:
            names = ", ".join(record) or "none"
            raise FileError(
                file.path, f"no “text” field holds text. The fields are: {names}.", number
            )
        yield Document(text, " ".join((_first_text(fields, _TITLE_KEYS) or "").split()))


def _first_text(fields: dict[str, object], keys: tuple[str, ...]) -> str | None:
    for key in keys:
        value = fields.get(key, ())
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = "\n".join(value)
        if value is None or isinstance(value, str | int | float):
            # JSON can spell half of a surrogate pair, which is not text.
            return "" if value is None else str(value).encode(errors="replace").decode()
    return None
