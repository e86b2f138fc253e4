"""Tongyici Cilin, extended (Mei et al. 1983; HIT-SCIR): a Chinese thesaurus, one group a line."""

import re
from collections.abc import Iterator

from rarevec.errors import FileError
from rarevec.files.reading import InputFile
from rarevec.lexicons.lexicon import Meaning
from rarevec.monitor import Monitor
from rarevec.text.words import simplified

# A place in the tree, then "=" for synonyms, "#" for words of one kind or "@" for a lone word.
_CODE = r"[A-L][a-z][0-9]{2}[A-Z][0-9]{2}[=#@]"
_LINE = re.compile(rf"\s*{_CODE}(.*)")


def is_cilin(head: bytes) -> bool:
    # Without its byte order mark and its zeros, a code in UTF-16 reads as one in UTF-8 does.
    opening = head[:64].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return bool(re.match(_CODE.encode(), opening))


def read_cilin(file: InputFile, monitor: Monitor) -> Iterator[Meaning]:
    for number, line in enumerate(file.lines(), 1):
        monitor.report("Reading Cilin", file.position, file.size, "bytes")
        if group := _LINE.match(line):
            yield Meaning(tuple(dict.fromkeys(simplified(group[1]).split())))
        elif line.strip(" \t\n\x1a"):
            raise FileError(
                file.path, "a line of Cilin must begin with a code such as Aa01A01=.", number
            )
