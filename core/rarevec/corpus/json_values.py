"""The values in a JSON or JSON Lines file, one at a time, so that it need not fit in memory."""

import json
import re
from collections.abc import Iterator

from rarevec.errors import FileError
from rarevec.files.limits import MAX_LINE, MAX_NESTING
from rarevec.files.reading import InputFile, too_long

_LIST_OF_RECORDS = re.compile(r"\s*\[(?=\s*[{[])")
_BETWEEN = re.compile(r"[\s,\ufeff\x1a]*")
_BLOCK_SIZE = 1 << 18
_LONGEST_TOKEN = len("-Infinity") + len(r"\ud83d\ude00")
_DECODER = json.JSONDecoder(strict=False)
# A hook that is written in Python lets other threads run while a huge value is parsed.
_YIELDING_DECODER = json.JSONDecoder(strict=False, object_hook=lambda record: record)


def json_values(file: InputFile) -> Iterator[object]:
    """The values that follow one another in the file; of one long list, its items one by one."""
    stream = file.text()
    buffer, line = stream.read(_BLOCK_SIZE), 1
    in_list = _LIST_OF_RECORDS.match(buffer)
    at = in_list.end() if in_list else 0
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
                raise too_long(file.path, "the JSON value", line) from None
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
            raise FileError(file.path, "it has a number with thousands of digits.") from error
        else:
            yield value


def _invalid(file: InputFile, error: json.JSONDecodeError, start: int, later: int) -> FileError:
    cause = (
        "it breaks off" if error.pos >= len(error.doc) else error.msg.removesuffix(" starting at")
    )
    # A line that was cut short shows only on the next.
    line = start + later if later > 1 else start
    return FileError(file.path, f"it is not valid JSON ({cause}). Export it again.", line)


def too_deep(file: InputFile) -> FileError:
    return FileError(file.path, f"its JSON is nested over {MAX_NESTING} deep, which is the limit.")
