"""JSON and JSON Lines: each object is a document, however the objects are listed or wrapped.

Values are parsed one at a time, so that the file need not fit in memory.
"""

import json
import re
from collections.abc import Iterator

from rarevec.corpus.document import DocumentStream
from rarevec.corpus.readers.trees import read_trees, too_deep
from rarevec.errors import FileError
from rarevec.files.limits import MAX_LINE
from rarevec.files.paths import content_suffix
from rarevec.files.reading import InputFile

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"(\\.|[^"\\\n])*+"\s*,\s*"')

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
    return read_trees(file, "JSON", json_values(file))


def json_values(file: InputFile) -> Iterator[object]:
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
            raise too_deep(file) from None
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
