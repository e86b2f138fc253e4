"""Telling what a dropped file is for, from its content."""

import re
from enum import StrEnum
from pathlib import Path

from rarevec.errors import FileError
from rarevec.evaluation.pairs import read_pairs
from rarevec.monitor import Monitor
from rarevec.reading import AnyPath, ReadOptions, content_suffix, open_input
from rarevec.search.local_index import is_index
from rarevec.vectors.binary_format import is_binary
from rarevec.vectors.gensim_format import is_fasttext, is_pickle

_VECTOR_SUFFIXES = {".vec", ".bin", ".kv", ".model", ".w2v"}
_HEADER = re.compile(r"[0-9]+[ \t]+[0-9]+")
_VECTOR_ROW = re.compile(r"\S+([ \t]+(-?[0-9.]+([eE][-+]?[0-9]+)?|-?nan|-?inf)){2,}")
_LARGEST_TABLE = 1 << 22
_LONGEST_PHRASE = 4


class FileKind(StrEnum):
    CORPUS = "corpus"
    VECTORS = "vectors"
    PAIRS = "pairs"
    WORDS = "words"
    INDEX = "index"


def identify(path: AnyPath, *, options: ReadOptions | None = None) -> FileKind:
    """The likeliest use of a file or folder. Whether it is sound shows only when it is read."""
    path, quiet = Path(path), Monitor(on_warning=lambda _: None)
    if path.is_dir():
        return FileKind.INDEX if is_index(path) else FileKind.CORPUS
    with open_input(path, options or ReadOptions(), quiet) as file:
        is_model = any(test(file.head) for test in (is_binary, is_fasttext, is_pickle))
        if is_model or content_suffix(path) in _VECTOR_SUFFIXES:
            return FileKind.VECTORS
        try:
            lines = list(filter(None, map(str.strip, file.opening().splitlines())))
        except FileError:  # Not text. The corpus reader knows how to say what it is.
            lines = []
    if not lines or lines[0].startswith(("{", "<")):
        return FileKind.CORPUS
    if _HEADER.fullmatch(lines[0]) or (_VECTOR_ROW.match(lines[0]) and len(lines[0].split()) > 2):
        return FileKind.VECTORS
    if file.size <= _LARGEST_TABLE and _has_pairs(path, options, quiet):
        return FileKind.PAIRS
    is_list = all(len(line.split()) <= _LONGEST_PHRASE for line in lines)
    return FileKind.WORDS if is_list else FileKind.CORPUS


def _has_pairs(path: Path, options: ReadOptions | None, monitor: Monitor) -> bool:
    try:
        pairs = read_pairs(path, options=options, monitor=monitor)
    except FileError:
        return False
    return all(len(word.split()) <= 2 * _LONGEST_PHRASE for word in pairs.words)
