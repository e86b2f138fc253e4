"""Which encoding bytes are in: what chardet says, or what a label names."""

import codecs
import io
from collections.abc import Callable
from typing import IO

import webencodings

# chardet knows about 90. Offered the rare ones too, it garbles more short files: with the Baltic
# cp1257, it reads a sentence's "naïve" as "naļve".
_CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1258", "cp874"),
    *("iso8859-1", "iso8859-2", "iso8859-5", "iso8859-6", "iso8859-7", "iso8859-15", "iso8859-16"),
    *("koi8-r", "koi8-u", "cp866", "mac-roman"),
    *("big5hkscs", "cp932", "cp949", "euc_jis_2004", "gb18030"),
)
# Bytes read past a late first accent: as many as the head of a file has.
_LOOK_AHEAD = 1 << 18
_CONTROL_CODES = bytes([*range(9), *range(14, 32)])
_LABELS = {"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5"}


def detect_encoding(data: bytes) -> str | None:
    """Python's name for the encoding, or `None` if `data` is not text. ASCII is UTF-8."""
    if _is_utf8_text(data):
        return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    import chardet

    # chardet scores only the first 16 KB, so lines of ASCII are left out. UTF-16 and binary files
    # have no such lines, and more than the odd zero byte that databases leave in text.
    if data.count(0) <= 1 + len(data) // 1000:
        data = b"".join(line for line in data.splitlines(keepends=True) if not line.isascii())
    return chardet.detect(
        data,
        include_encodings=_CANDIDATES,
        compat_names=False,
        prefer_superset=True,
        no_match_encoding=None,
    )["encoding"]


def _is_utf8_text(data: bytes) -> bool:
    """Most files are, and chardet takes longer to say so than they take to read."""
    is_valid = len(data.decode(errors="ignore").encode()) == len(data)
    return is_valid and len(data.translate(None, _CONTROL_CODES)) == len(data)


class LateDecoded(io.RawIOBase):
    """A stream that opens with ASCII, as UTF-8. Its first other bytes go to `choose_codec`."""

    def __init__(self, stream: IO[bytes], choose_codec: Callable[[bytes], str]) -> None:
        self._stream = stream
        self._choose_codec = choose_codec
        self._decoder: codecs.IncrementalDecoder | None = None
        self._ready = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        while not (size := self._ready.readinto(buffer)):
            block = self._stream.read(_LOOK_AHEAD)
            if self._decoder is None and not block.isascii():
                block += self._stream.read(_LOOK_AHEAD)
                codec = self._choose_codec(block)
                self._decoder = codecs.getincrementaldecoder(codec)()
            is_end = not block
            if self._decoder:
                block = self._decoder.decode(block, is_end).encode()
            if is_end and not block:
                break
            self._ready = io.BytesIO(block)
        return size


def codec_of_label(label: str) -> str | None:
    """Python's name for what browsers and mail programs mean by `label`."""
    found = webencodings.lookup(_LABELS.get(label.lower(), label))
    is_usable = found and found.name not in ("replacement", "x-user-defined")
    return str(found.codec_info.name) if is_usable else None
