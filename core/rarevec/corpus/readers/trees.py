"""Finding the records among the values of JSON or Parquet, and the text in each record."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, TypeAlias

from rarevec.corpus.document import Document, DocumentStream
from rarevec.corpus.readers.cells import cell_text
from rarevec.corpus.readers.columns import (
    LIKELY_NAMES,
    SAMPLED,
    TEXT_NAMES,
    TITLE_NAMES,
    Columns,
    count_letters,
    plain_name,
)
from rarevec.corpus.readers.rich_text import is_tree, tree_text
from rarevec.corpus.readers.tweets import as_first_version
from rarevec.errors import FileError, counted
from rarevec.files.left_out import Extra
from rarevec.files.limits import MAX_NESTING
from rarevec.files.reading import InputFile

Record: TypeAlias = dict[str, Any]

_ENVELOPES = ("data", "results", "result", "items")
_PROSE_NAMES = frozenset({*TEXT_NAMES, *LIKELY_NAMES})
_FEWEST_WORDS = 10
"""Of a field with no usual name that is prose: a sentence."""
_REPLIES = frozenset({"comments", "replies", "answers", "children"})
# The kinds of record in which Slack, Mattermost, Discord, Teams and Skype tell of an event.
_EVENT = re.compile(
    r"(channel|group)_(join|leave|topic|purpose|name|(un)?archive)|pinned_item|tombstone"
    r"|(bot|system)_(join|leave|add|remove)\w*|GuildMemberJoin|Recipient(Add|Remove)"
    r"|ChannelPinnedMessage|systemEventMessage|ThreadActivity/\w+"
)
_MARKS_OF_EVENTS = frozenset({"subtype", "type", "messageType", "messagetype", "system"})


def read_trees(
    file: InputFile, format: str, values: Iterable[object], *, are_rows: bool = False
) -> DocumentStream:
    """A record's place is its own number, or that of its value if the `values` `are_rows`."""
    records = _placed_records(file, values, are_rows)
    first = list(islice(records, SAMPLED))
    try:
        fields = [_all_fields(record) for _, record in first]
    except RecursionError:
        raise too_deep(file) from None
    columns = Columns.choose(file, tuple(dict.fromkeys(chain.from_iterable(fields))), fields)
    return columns.stream(format, _documents(file, chain(first, records), columns))


def too_deep(file: InputFile) -> FileError:
    return file.error(f"its records are nested over {MAX_NESTING} deep, which is the limit.")


def _placed_records(
    file: InputFile, values: Iterable[object], are_rows: bool
) -> Iterator[tuple[str, Record]]:
    wanted, number = {*TEXT_NAMES, plain_name(file.options.text_column or "text")}, 0
    try:
        for row, value in enumerate(values, 1):
            for record in _records(value, wanted, 0):
                number += 1
                yield f"row {row}" if are_rows else f"record {number}", record
    except RecursionError:
        raise too_deep(file) from None


def _documents(
    file: InputFile, records: Iterator[tuple[str, Record]], columns: Columns
) -> Iterator[Document]:
    text_key, title_key = columns.text, columns.title
    is_named, is_nested = bool(file.options.text_column), "." in text_key
    around = text_key.lower()[: text_key.rfind(".") + 1]
    others = [] if is_named else [start + name for start in (around, "") for name in TEXT_NAMES]
    text_keys, textless = [text_key.lower(), *others], 0
    try:
        for place, record in records:
            text, title = record.get(text_key), record.get(title_key) if title_key else ""
            if not (isinstance(text, str) and isinstance(title, str)):
                fields = {name.lower(): value for name, value in _fields(record)}
                text = next((fields[key] for key in text_keys if key in fields), None)
                title = fields.get(title_key.lower(), "") if title_key else ""
                if text is None and isinstance(tree := record.get(text_key), dict | list):
                    text = tree_text(tree) or None
            if text is None and not (columns.is_abstract and title):
                textless += 1
                continue
            text, replies = _whole(text or ""), []
            is_event = not _MARKS_OF_EVENTS.isdisjoint(record) and _is_event(record)
            if is_event and file.leaves_out(Extra.NOTICES, text):
                continue
            if not is_named and (is_nested or not _REPLIES.isdisjoint(record)):
                replies = [cell_text(file, _whole(reply)) for reply in _replies(record, 0)]
            read_fields = partial(_all_fields, record)
            if document := columns.document(text, _whole(title), read_fields, place, replies):
                yield document
    except RecursionError:
        raise too_deep(file) from None
    if textless:
        file.warn(f"{counted(textless, 'record')} with no “{text_key}” passed over.")


def _is_event(record: Record) -> bool:
    kinds = (record.get(key) for key in _MARKS_OF_EVENTS)
    return record.get("system") is True or any(
        isinstance(kind, str) and _EVENT.fullmatch(kind) for kind in kinds
    )


def _replies(record: Record, depth: int) -> Iterator[str]:
    """The comments on a record, and those on them, in the order of the thread."""
    if depth > MAX_NESTING:
        raise RecursionError
    for key, value in record.items():
        if key in _REPLIES and _is_objects(value) and not is_tree(record, is_text_field=False):
            for reply in filter(lambda item: isinstance(item, dict), value):
                fields = _all_fields(reply)
                names = (name for name in fields if plain_name(name) in _PROSE_NAMES)
                if name := min(names, key=lambda name: name.count("."), default=None):
                    yield fields[name]
                yield from _replies(reply, depth + 1)
        elif isinstance(value, dict) and not _is_text_tree(key, value):
            yield from _replies(value, depth + 1)


def _records(value: object, wanted: set[str], depth: int) -> Iterator[Record]:
    if depth > MAX_NESTING:
        raise RecursionError
    if isinstance(value, str) and value.startswith(('{"', "[{")):  # It was encoded twice.
        with suppress(ValueError):
            value = json.loads(value)
    if isinstance(value, dict):
        value = as_first_version(value)
        if isinstance(value.get("text"), str):
            yield value
        elif is_tree(value, is_text_field=False):
            yield {"text": tree_text(value)}
        elif (inner := _wrapped(value, wanted, depth)) is None:
            yield value
        else:
            yield from _records(inner, wanted, depth + 1)
    elif isinstance(value, list) and not _is_tokens(value):
        for item in value:
            yield from _records(item, wanted, depth + 1)
    elif isinstance(value, str | list):
        yield {"text": value}


def _wrapped(value: Record, wanted: set[str], depth: int) -> object:
    """The records that `value` holds, or `None` if it is itself a record."""
    if _is_split_table(value):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    if "message" in value and any(_is_objects(value.get(key)) for key in _ENVELOPES):
        # In a web service's answer it says only that all went well.
        value = {key: item for key, item in value.items() if key != "message"}
    items = list(value.values())
    named = {key: item for key, item in value.items() if plain_name(key) in wanted}
    if any(_is_text_tree(key, item) for key, item in named.items()):
        return None
    if named and _are_columns(items, next(iter(named.values()))):
        columns = [item.values() if isinstance(item, dict) else item for item in items]
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    if any(_as_text(item) is not None for item in named.values()):
        return None
    if all(isinstance(item, dict) for item in items):  # Records by their ids.
        return items or None
    own = _all_fields(value)
    if not wanted.isdisjoint(map(plain_name, own)):
        return None
    has_prose = any(_is_prose(name, text) for name, text in own.items())
    is_described = not _PROSE_NAMES.isdisjoint(map(plain_name, own))
    lists = [
        objects
        for key, objects in _lists_of_objects(value, 0)
        if not ((is_described or has_prose) and key in _REPLIES - {"children"})
    ]
    with_text = [objects for objects in lists if _holds_text(objects, wanted, 0)]
    if is_described and depth and not with_text:
        return None
    # Objects in a list may be the records or only a record's tags: which hold more text?
    sampled = (item for objects in with_text or lists for item in objects[:SAMPLED])
    texts = (text for item in sampled if isinstance(item, dict) for _, text in _fields(item))
    has_more = sum(map(count_letters, texts)) > sum(map(count_letters, own.values()))
    return (with_text or lists) if has_more or (with_text and not (depth or has_prose)) else None


def _is_prose(name: str, text: str) -> bool:
    return text.count(" ") >= _FEWEST_WORDS and "title" not in name.lower()


def _holds_text(objects: list[object], wanted: set[str], depth: int) -> bool:
    records = [item for item in objects[:SAMPLED] if isinstance(item, dict)]
    fields = chain.from_iterable(map(_fields, records))
    if any(plain_name(name) in wanted and count_letters(text) for name, text in fields):
        return True
    inner = (found for record in records for _, found in _lists_of_objects(record, 0))
    return depth < MAX_NESTING and any(_holds_text(found, wanted, depth + 1) for found in inner)


def _is_split_table(value: Record) -> bool:
    """Whether the headings are given once, apart from the rows, as pandas can save a table."""
    rows = value.get("data")
    has_parts = isinstance(value.get("columns"), list) and isinstance(rows, list)
    return has_parts and all(isinstance(row, list) for row in value["data"])


def _is_objects(item: object) -> bool:
    return isinstance(item, list) and bool(item) and isinstance(item[0], dict)


def _is_by_ids(item: Record) -> bool:
    """Whether an object is a list of records, each under its id."""
    are_objects = len(item) > 1 and all(isinstance(inner, dict) for inner in item.values())
    return are_objects and 2 * sum(any(map(str.isdigit, key)) for key in item) > len(item)


def _are_columns(items: list[Any], texts: object) -> bool:
    """Whether `items` are columns of one length, as pandas and `datasets` save a table."""
    if isinstance(texts, dict):  # Keyed by row, unlike {"article": {"title": …, "body": …}}.
        is_even = all(isinstance(item, dict) and item.keys() == texts.keys() for item in items)
        return is_even and (len(items) > 1 or all(map(str.isdigit, texts)))
    if isinstance(texts, list) and len(items) > 1 and not _is_tokens(texts):
        return all(isinstance(item, list) and len(item) == len(texts) for item in items)
    return False


def _lists_of_objects(value: Record, depth: int) -> Iterator[tuple[str, list[object]]]:
    for key, item in value.items():
        if _is_text_tree(key, item):
            continue
        if _is_objects(item):
            yield key, item
        elif isinstance(item, dict) and _is_by_ids(item):
            yield key, list(item.values())
        elif isinstance(item, dict) and depth < MAX_NESTING:
            yield from _lists_of_objects(item, depth + 1)


def _all_fields(record: Record) -> dict[str, str]:
    return dict(_fields(record))


def _fields(record: Record, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each value that can be text, under a name such as `title` or `article.body`."""
    for key, value in record.items():
        if _is_text_tree(key, value):
            name = (
                "text" if key == record.get("type") else key
            )  # Notion's "paragraph" and the like.
            yield prefix + _whole(name), _whole(tree_text(value).strip())
        elif isinstance(value, dict):
            if prefix.count(".") < MAX_NESTING and not _is_by_ids(value):
                yield from _fields(value, f"{prefix}{_whole(key)}.")
        elif (text := _as_text(value)) is not None:
            yield prefix + _whole(key), _whole(text)


def _is_text_tree(key: str, value: object) -> bool:
    return isinstance(value, dict | list) and is_tree(value, is_text_field=_names_text(key))


@lru_cache(maxsize=1024)
def _names_text(key: str) -> bool:
    return plain_name(key) in {*_PROSE_NAMES, *TITLE_NAMES, "rich_text", "excerpt"}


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
