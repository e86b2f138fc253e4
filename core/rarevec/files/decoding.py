"""Which encoding bytes are in: what chardet says, or what a label names."""

import codecs
import io
import re
from collections.abc import Callable
from typing import IO

import webencodings

# chardet knows about 90. Offered the rare ones too, it garbles more short files: with the Baltic
# cp1257, it reads a sentence's "naïve" as "naļve".
_CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1258", "cp874"),
    *("iso8859-1", "iso8859-2", "iso8859-5", "iso8859-6", "iso8859-7", "iso8859-15", "iso8859-16"),
    *("koi8-r", "koi8-u", "cp850", "cp866", "mac-roman"),
    *("big5hkscs", "cp932", "cp949", "euc_jis_2004", "gb18030"),
)
# Bytes of ASCII kept on each side of an accent. Of 8, 16, 32 and 64, the fewest that did no harm
# to Western pages of the Debian Handbook.
_CONTEXT = 32
_LONG_ASCII_RUN = re.compile(rb"(?<![\t-\x7f])[\t-\x7f]{%d,}" % (2 * _CONTEXT + 2))
# Bytes of a sample. chardet scores no more than these.
_SAMPLE_SIZE = 1 << 14
# Zero bytes, DOS's end of file and a terminal's escapes, which chardet counts as signs of binary.
_BLANK_CONTROLS = bytes.maketrans(b"\0\x1a\x1b", b"   ")
# Bytes read past a late first accent: as many as the head of a file has.
_LOOK_AHEAD = 1 << 18

_DECLARATION = re.compile(
    rb"""(?:<meta\s[^<>]*?[\s;"']charset|<meta\s+charset|<\?xml\s[^<>]*?encoding)"""
    rb"""\s*=\s*["']?([\w-]+)""",
    re.IGNORECASE,
)
_DECLARATION_REACH = 1 << 14
_COMMENT = re.compile(rb"<!--.*?(-->|\Z)", re.DOTALL)
_LABELS = {"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5"}


def detect_encoding(data: bytes) -> str | None:
    """Python's name for the encoding, or `None` if `data` is not text. ASCII is UTF-8."""
    import chardet

    return chardet.detect(
        _sample(data),
        max_bytes=_SAMPLE_SIZE,
        include_encodings=_CANDIDATES,
        compat_names=False,
        prefer_superset=True,
        no_match_encoding=None,
    )["encoding"]


def _sample(data: bytes) -> bytes:
    """The passages that tell encodings apart. Markup, numbers and English would drown them."""
    # Databases and PDF converters leave the odd zero byte in text, but not one in a thousand.
    if data.count(0) <= 1 + len(data) // 1000:
        if data.isascii():
            return b""
        data = data.translate(_BLANK_CONTROLS)
    # An even number of bytes is cut out, so that UTF-16 stays in step.
    return _LONG_ASCII_RUN.sub(
        lambda run: run[0][:_CONTEXT] + run[0][-_CONTEXT - len(run[0]) % 2 :], data
    )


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


def declared_encoding(head: bytes) -> str | None:
    """The older encoding that an HTML page declares, unless it was since saved as Unicode.

    lxml's parser would end the page, with no error, at the first character that browsers allow
    under a label such as gb2312 and the standard of that name does not.
    """
    found = _DECLARATION.search(_COMMENT.sub(b"", head[:_DECLARATION_REACH]))
    codec = codec_of_label(found[1].decode()) if found else None
    if codec is None or codec.startswith("utf"):
        return None
    return codec if head.isascii() or not (detect_encoding(head) or "").startswith("utf") else None


def codec_of_label(label: str) -> str | None:
    """Python's name for what browsers and mail programs mean by `label`."""
    found = webencodings.lookup(_LABELS.get(label.lower(), label))
    is_usable = found and found.name not in ("replacement", "x-user-defined")
    return str(found.codec_info.name) if is_usable else None
