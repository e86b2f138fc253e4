"""JSON and JSON Lines: each object is a document, however the objects are listed or wrapped.

Values are parsed one at a time, so that the file need not fit in memory.
"""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, TypeAlias

from rarevec.corpus.document import Document, DocumentStream
from rarevec.corpus.readers.columns import SAMPLED, TEXT_NAMES, Columns, plain_name
from rarevec.corpus.readers.tweets import with_retweeted
from rarevec.errors import FileError, counted
from rarevec.files.limits import MAX_LINE, MAX_NESTING
from rarevec.files.paths import content_suffix
from rarevec.files.reading import InputFile

Record: TypeAlias = dict[str, Any]

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"(\\.|[^"\\\n])*+"\s*,\s*"')
_ENVELOPES = ("data", "results", "result", "items")

_LIST_OF_RECORDS = re.compile(r"\s*\[(?=\s*[{[])")
# Twitter's archives are scripts that give the list a name.
_ASSIGNMENT = re.compile(r"\s*((var|let|const) )?[\w$.]+\s*=(?=\s*\[\s*[]{])")
_BETWEEN = re.compile(r"[\s,;\ufeff\x1a]*")
_BLOCK_SIZE = 1 << 18
_LONGEST_TOKEN = len("-Infinity") + len(r"\ud83d\ude00")
_DECODER = json.JSONDecoder(strict=False)
# A hook that is written in Python lets other threads run while a huge value is parsed.
_YIELDING_DECODER = json.JSONDecoder(strict=False, object_hook=lambda record: record)


def is_json(file: InputFile) -> bool:
    """The name counts too, or a bad first line would turn keys and escapes into words."""
    opening = file.opening()
    return content_suffix(file.path) in _SUFFIXES or bool(_OPENING.match(opening, _start(opening)))


def _start(text: str) -> int:
    return assignment.end() if (assignment := _ASSIGNMENT.match(text)) else 0


def read_json(file: InputFile) -> DocumentStream:
    wanted = {*TEXT_NAMES, plain_name(file.options.text_column or "text")}
    records = (
        record for value in _json_values(file) for record in _records(file, value, wanted, 0)
    )
    first = list(islice(records, SAMPLED))
    fields = list(map(_all_fields, first))
    columns = Columns.choose(file, tuple(dict.fromkeys(chain.from_iterable(fields))), fields)
    return columns.stream("JSON", _documents(file, chain(first, records), columns))


def _documents(file: InputFile, records: Iterator[Record], columns: Columns) -> Iterator[Document]:
    text_key, title_key = columns.text, columns.title
    text_keys = [text_key.lower(), *([] if file.options.text_column else TEXT_NAMES)]
    textless = 0
    for record in records:
        text, title = record.get(text_key), record.get(title_key) if title_key else ""
        if not (isinstance(text, str) and isinstance(title, str)):
            fields = {name.lower(): value for name, value in _fields(record)}
            text = next((fields[key] for key in text_keys if key in fields), None)
            title = fields.get(title_key.lower(), "") if title_key else ""
        if text is None and not (columns.is_abstract and title):
            textless += 1
        else:
            yield columns.document(_whole(text or ""), _whole(title), partial(_all_fields, record))
    if textless:
        file.warn(f"{counted(textless, 'record')} with no “{text_key}” passed over.")


def _records(file: InputFile, value: object, wanted: set[str], depth: int) -> Iterator[Record]:
    if depth > MAX_NESTING:
        raise _too_deep(file)
    if isinstance(value, dict):
        value = with_retweeted(value)
        if isinstance(value.get("text"), str) or (inner := _wrapped(value, wanted)) is None:
            yield value
        else:
            yield from _records(file, inner, wanted, depth + 1)
    elif isinstance(value, list) and not _is_tokens(value):
        for item in value:
            yield from _records(file, item, wanted, depth + 1)
    elif isinstance(value, str | list):
        yield {"text": value}


def _wrapped(value: Record, wanted: set[str]) -> object:
    """The records that `value` holds, or `None` if it is itself a record."""
    if _is_split_table(value):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    if "message" in value and any(_is_objects(value.get(key)) for key in _ENVELOPES):
        # In a web service's answer it says only that all went well.
        value = {key: item for key, item in value.items() if key != "message"}
    items = list(value.values())
    named = [item for key, item in value.items() if plain_name(key) in wanted]
    if named and _are_columns(items, named[0]):
        columns = [item.values() if isinstance(item, dict) else item for item in items]
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if any(_as_text(item) is not None for item in named):
        return None
    if all(isinstance(item, dict) for item in items):  # Records by their ids.
        return items or None
    own = _all_fields(value)
    if not wanted.isdisjoint(map(plain_name, own)):
        return None
    # Objects in a list may be the records or only a record's tags: which hold more text?
    lists = list(_lists_of_objects(value, 0))
    objects = (item for each in lists for item in each[:SAMPLED] if isinstance(item, dict))
    inner = sum(len(text) for item in objects for _, text in _fields(item))
    return lists if inner > sum(map(len, own.values())) else None


def _is_split_table(value: Record) -> bool:
    """Whether the headings are given once, apart from the rows, as pandas can save a table."""
    rows = value.get("data")
    has_parts = isinstance(value.get("columns"), list) and isinstance(rows, list)
    return has_parts and all(isinstance(row, list) for row in value["data"])


def _is_objects(item: object) -> bool:
    return isinstance(item, list) and bool(item) and isinstance(item[0], dict)


def _are_columns(items: list[Any], texts: object) -> bool:
    """Whether `items` are columns of one length, as pandas and `datasets` save a table."""
    if isinstance(texts, dict):  # Keyed by row, unlike {"article": {"title": …, "body": …}}.
        is_even = all(isinstance(item, dict) and item.keys() == texts.keys() for item in items)
        return is_even and (len(items) > 1 or all(map(str.isdigit, texts)))
    if isinstance(texts, list) and len(items) > 1 and not _is_tokens(texts):
        return all(isinstance(item, list) and len(item) == len(texts) for item in items)
    return False


def _lists_of_objects(value: Record, depth: int) -> Iterator[list[object]]:
    for item in value.values():
        if _is_objects(item):
            yield item
        elif isinstance(item, dict) and depth < MAX_NESTING:
            yield from _lists_of_objects(item, depth + 1)


def _all_fields(record: Record) -> dict[str, str]:
    return dict(_fields(record))


def _fields(record: Record, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each value that can be text, under a name such as `title` or `article.body`."""
    for key, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < MAX_NESTING:
            yield from _fields(value, f"{prefix}{_whole(key)}.")
        elif (text := _as_text(value)) is not None:
            yield prefix + _whole(key), _whole(text)


def _as_text(value: object) -> str | None:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return (" " if _is_tokens(value) else "\n").join(value)
    if value is None:
        return ""
    return str(value) if isinstance(value, str | int | float) else None


def _is_tokens(items: list[Any]) -> bool:
    return bool(items) and all(isinstance(item, str) and " " not in item for item in items)


def _whole(text: str) -> str:
    """JSON can spell half of a surrogate pair, which is not text."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _json_values(file: InputFile) -> Iterator[object]:
    """The values that follow one another in the file; of one long list, its items one by one."""
    stream = file.text()
    buffer, line = stream.read(_BLOCK_SIZE), 1
    in_list = _LIST_OF_RECORDS.match(buffer, at := _start(buffer))
    at = in_list.end() if in_list else at
    while True:
        at = gap.end() if (gap := _BETWEEN.match(buffer, at)) else at
        if in_list and buffer.startswith("]", at):
            in_list, at = None, at + 1
            continue
        try:
            decoder = _DECODER if len(buffer) <= 2 * _BLOCK_SIZE else _YIELDING_DECODER
            value, at = decoder.raw_decode(buffer, at)
        except json.JSONDecodeError as error:
            line += buffer.count("\n", 0, at)
            is_cut = error.pos > len(buffer) - _LONGEST_TOKEN or "Unterminated" in error.msg
            if len(buffer) - at > MAX_LINE:
                raise file.too_long("the JSON value", line) from None
            size = min(max(_BLOCK_SIZE, len(buffer) - at), MAX_LINE + 1 - len(buffer) + at)
            if is_cut and (more := stream.read(size)):
                buffer, at = buffer[at:] + more, 0
            elif at < len(buffer) or in_list:
                raise _invalid(file, error, line, buffer.count("\n", at, error.pos)) from error
            else:
                return
        except RecursionError:
            raise _too_deep(file) from None
        except ValueError as error:
            raise file.error("it has a number with thousands of digits.") from error
        else:
            yield value


def _invalid(file: InputFile, error: json.JSONDecodeError, start: int, later: int) -> FileError:
    cause = (
        "it breaks off" if error.pos >= len(error.doc) else error.msg.removesuffix(" starting at")
    )
    # A line that was cut short shows only on the next.
    line = start + later if later > 1 else start
    return file.error(f"it is not valid JSON ({cause}). Export it again.", line)


def _too_deep(file: InputFile) -> FileError:
    return file.error(f"its JSON is nested over {MAX_NESTING} deep, which is the limit.")
